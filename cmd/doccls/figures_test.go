package main

import (
	"math"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/doccls/doccls/internal/app/evaluate"
	"github.com/doccls/doccls/internal/app/explain"
	"github.com/doccls/doccls/internal/app/inspect"
)

func TestContributionsAndBiasAddUpToTheScoreThatClassifyGives(t *testing.T) {
	withSamples(t)
	for _, flags := range [][]string{
		nil,
		{"--kernel", "norm(words(1..2, weight=tfidf)) + 0.5*chars(3)"},
		{"--kernel", "gaussian(norm(words(1)))", "--loss", "hinge"},
		{"--learner", "perceptron"},
	} {
		trained(t, append(flags, "mail")...)
		type candidate struct{ Score float64 }
		answers := decodeLines[struct{ Top []candidate }](t, invoke(t, exitDone, "classify", "data.model", "inbox", "--top", "1", "--format", "json").stdout)
		explanations := decodeLines[explain.Explanation](t, invoke(t, exitDone, "explain", "data.model", "inbox", "--format", "json").stdout)
		if len(explanations) != 9 {
			t.Fatalf("%q: %d explanations", flags, len(explanations))
		}
		for i, e := range explanations {
			sum := e.Bias
			for _, c := range e.Contributions {
				sum += c.Value
				if len(c.Spans) > 0 && !strings.Contains(contentOf(t, e.ID)[c.Spans[0][0]:c.Spans[0][1]], strings.TrimSpace(c.Text)) {
					t.Errorf("%q: %s does not have %q at %v", flags, e.ID, c.Text, c.Spans[0])
				}
			}
			if score := answers[i].Top[0].Score; len(e.Contributions) == 0 || math.Abs(sum-e.Score) > 1e-9 || math.Abs(sum-score) > 1e-5 {
				t.Errorf("%q: %s: the parts add up to %v; explain says %v, and classify %v", flags, e.ID, sum, e.Score, score)
			}
		}
	}
}

func TestEvalAgreesWithCountingClassifysAnswers(t *testing.T) {
	withSamples(t)
	invoke(t, exitDone, "train", "recent", "-o", "weak.model")
	rows := classified(t, exitDone, "weak.model", "mail")
	right, sure, sureAndRight := 0, 0, 0
	for _, row := range rows {
		hit := 0
		if strings.Contains(row.ID, row.Label) && row.Label != "" {
			hit = 1
		}
		if right += hit; row.Confidence >= 0.5 {
			sure, sureAndRight = sure+1, sureAndRight+hit
		}
	}
	e := decodeLines[evaluate.Evaluation](t, invoke(t, exitDone, "eval", "weak.model", "mail", "--min-confidence", "0.5", "--format", "json").stdout)[0]
	want := evaluate.Answered{MinConfidence: 0.5, Documents: sure, Coverage: float64(sure) / 200, Precision: float64(sureAndRight) / float64(sure)}
	if e.Documents != 200 || e.Accuracy != float64(right)/200 || *e.Answered != want || sure == 0 || sure == 200 {
		t.Errorf("eval says %v and %+v; the answers say %d of 200 and %+v", e.Accuracy, e.Answered, right, want)
	}
}

func TestFlagsThatAutoPrintsTrainThatKernel(t *testing.T) {
	withSamples(t)
	best := decodeLines[inspect.TrainingRecord](t, invoke(t, exitDone, "train", "mail", "--auto", "-o", "auto.model", "--format", "json").stdout)[0]
	quoted := strings.Split(best.Flags, "'")
	args := slices.Concat([]string{"train", "mail", "-o", "again.model", "--format", "json", "--kernel", quoted[1]}, strings.Fields(quoted[2]))
	if again := decodeLines[inspect.TrainingRecord](t, invoke(t, exitDone, args...).stdout)[0]; again.Kernel != best.Kernel || again.Flags != best.Flags {
		t.Errorf("%s gives %s", best.Flags, again.Flags)
	}
}

func TestDemoPairHasTheSameWordsAndIsNotInTheCorpus(t *testing.T) {
	words := func(text string) []string {
		return slices.Sorted(strings.FieldsSeq(strings.NewReplacer(",", "", ".", "").Replace(strings.ToLower(text))))
	}
	if !slices.Equal(words(demoPair[0]), words(demoPair[1])) {
		t.Error("the pair's words differ")
	}
	train, _ := demoDocuments()
	for _, doc := range train {
		if slices.Equal(words(doc.Text), words(demoPair[0])) {
			t.Errorf("the corpus has %q", doc.Text)
		}
	}
	demo := decodeLines[demoResult](t, invoke(t, exitDone, "demo", "--format", "json").stdout)[0]
	if a, b := demo.Pair[0], demo.Pair[1]; a.Words != b.Words || a.NGrams != "billing" || b.NGrams != "delivery" || demo.Accuracy < 0.85 {
		t.Errorf("%+v", demo)
	}
}

func TestProgressBarWaitsAndGivesWayToText(t *testing.T) {
	var screen strings.Builder
	status, began := &statusWriter{w: &screen, columns: 80}, time.Now()
	if status.draw(began, "training", 0, 4); screen.Len() > 0 {
		t.Errorf("a bar was drawn at once: %q", &screen)
	}
	status.draw(began.Add(3*time.Second), "training", 1, 4)
	_, err := status.Write([]byte("warning\n"))
	noError(t, err)
	const bar = "training ██████░░░░░░░░░░░░░░░░░░ 1 of 4, about 9s left"
	if want := "\r\r" + bar + "\r" + strings.Repeat(" ", len([]rune(bar))) + "\rwarning\n"; screen.String() != want {
		t.Errorf("got %q, want %q", &screen, want)
	}
}
