package experiment_test

import (
	"encoding/csv"
	"fmt"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/doccls/doccls/classifier"
	"github.com/doccls/doccls/corpora"
)

// byAuthor makes a table in which only the author gives the label away.
func byAuthor() string {
	var table strings.Builder
	for i := range 400 {
		author := i % 40
		fmt.Fprintf(&table, `{"text": "by%d n%d all", "label": "class%d", "author": %d}`+"\n", author, i, author%2, author)
	}
	return table.String()
}

func TestGroupedSplitsDoNotRewardKnowingTheAuthor(t *testing.T) {
	path := setUp(t, byAuthor(), "")
	write(t, path, "kernel: words(1)\ndata: [{name: a, train: train.jsonl}, {name: b, train: train.jsonl, group_column: Author}]")
	sets := must(run(t.Context(), path, t.TempDir())).DataSets
	if d := sets[0]; d.Ranking[0].Accuracy < 0.95 || d.Winner.Accuracy < 0.95 {
		t.Errorf("ungrouped: %v on validation and %v on test", d.Ranking[0].Accuracy, d.Winner.Accuracy)
	}
	if d := sets[1]; d.Ranking[0].Accuracy > 0.6 || d.Winner.Accuracy > 0.6 {
		t.Errorf("grouped: %v on validation and %v on test", d.Ranking[0].Accuracy, d.Winner.Accuracy)
	}
	for settings, want := range map[string]string{
		"group_column: writer}":                          `no training document has a value for "writer"; the first has "text", "label", "author"`,
		"group_column: author}\nvalidation: {folds: 41}": `40 groups by "author" cannot make 41 folds`,
		"validation: absent.jsonl}":                      "absent.jsonl does not exist",
	} {
		write(t, path, "data: {train: train.jsonl, test: test.jsonl, "+settings)
		if _, err := run(t.Context(), path, t.TempDir()); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
}

func TestAGivenValidationSplitRanksByTheMetricAndIsNotTrainedOn(t *testing.T) {
	path, dir := setUp(t, rows(41, 1, false), ""), t.TempDir()
	valid := filepath.Join(filepath.Dir(path), "valid.jsonl")
	write(t, valid, rows(22, 7, false))
	write(t, path, `data: {train: train.jsonl, validation: valid.jsonl, test: test.jsonl}
kernel: ["norm(chars(1))", "norm(words(1))"]
metric: roc_auc`)
	d := must(run(t.Context(), path, dir)).DataSets[0]
	if first := d.Trials[0]; first.TrainDocuments != 41 || first.HeldDocuments != 22 || d.Validation.Documents != 22 {
		t.Errorf("got %+v", first)
	}
	if d.Winner.Kernel != "norm(words(1))" || *d.Ranking[0].ROCAUC <= *d.Ranking[1].ROCAUC {
		t.Errorf("got %+v", d.Ranking)
	}
	if b := d.Baseline; b.Label != "class0" || b.Validation.Accuracy != 6.0/22 || b.Test.Accuracy != 0.25 {
		t.Errorf("got %+v", b)
	}

	model := must(classifier.LoadFile(filepath.Join(dir, d.Winner.Model)))
	answers := must(csv.NewReader(strings.NewReader(contents(dir)["answers.csv"])).ReadAll())[1:]
	if model.Info().Documents != 41 || len(answers) != 40 {
		t.Fatalf("%d documents were trained on, and %d answered", model.Info().Documents, len(answers))
	}
	for doc, err := range corpora.Open(filepath.Join(filepath.Dir(path), "test.jsonl")) {
		a := model.Classify(must(doc, err).Text)
		want := []string{doc.ID, doc.Labels[0], a.Label, fmt.Sprint(a.Confidence), fmt.Sprint(a.Label == doc.Labels[0]), ""}
		if !slices.Equal(answers[0], want) {
			t.Errorf("got %q, want %q", answers[0], want)
		}
		answers = answers[1:]
	}

	write(t, valid, rows(22, 8, false))
	if _, err := run(t.Context(), path, dir); err == nil || !strings.Contains(err.Error(), "other validation documents") {
		t.Errorf("a run resumed on another validation split: %v", err)
	}
}
