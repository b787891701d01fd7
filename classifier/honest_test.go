package classifier_test

import (
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/doccls/doccls/classifier"
	"github.com/doccls/doccls/corpora"
	"github.com/doccls/doccls/internal/dev/testenv"
)

// noisy returns documents of two classes whose labels are right three times in four,
// so that only a copy can be answered better than that.
func noisy(n int) []corpora.Document {
	docs := synthetic(1, n, 2, false)
	for i := range docs {
		docs[i].Text += fmt.Sprintf(" case%d of customer%d in town%d", i, i, i)
		if i%8 < 2 {
			docs[i].Labels = []string{fmt.Sprint("class", 1-i%2)}
		}
	}
	return docs
}

func expected(t *testing.T, docs []corpora.Document, opts classifier.Options) classifier.HeldOut {
	t.Helper()
	return mustTrain(t, docs, opts).Info().HeldOut
}

func TestCopiesAndRepliesDoNotRaiseTheExpectedAccuracy(t *testing.T) {
	alone := expected(t, noisy(400), classifier.Options{}).Accuracy
	for name, reply := range map[string]func(string) string{
		"prefix": func(text string) string { return "Re: " + text },
		"quotation": func(text string) string {
			return "Any news on this, please?\r\n\r\n> " + strings.ReplaceAll(strings.ToUpper(text), " ", "\r\n> ")
		},
	} {
		docs := noisy(400)
		for _, doc := range noisy(400) {
			doc.Text = reply(doc.Text)
			docs = append(docs, doc)
		}
		slices.Reverse(docs[400:])
		if got := expected(t, docs, classifier.Options{}).Accuracy; got > alone+0.04 {
			t.Errorf("%s: expects %.3f, and %.3f without the replies", name, got, alone)
		}
	}
}

func TestLettersFromOneFormAreStillHeldOut(t *testing.T) {
	var docs []corpora.Document
	for i := range 24 {
		form := []string{"Your monthly statement of account is enclosed, with a balance of", "The results of your recent blood test show a level of"}[i%2]
		docs = append(docs, corpora.Document{Text: fmt.Sprint(form, " ", i), Labels: []string{fmt.Sprint(i % 2)}})
	}
	if got := expected(t, docs, classifier.Options{}); got.Documents != len(docs) || got.Accuracy != 1 {
		t.Errorf("got %+v", got)
	}
}

func TestAGroupStaysOnOneSide(t *testing.T) {
	var docs []corpora.Document
	random := rand.New(rand.NewPCG(1, 1))
	for i := range 600 {
		author := random.IntN(100)
		docs = append(docs, corpora.Document{
			Text: fmt.Sprintf("a%d n%d", author, i), Labels: []string{fmt.Sprint(author % 2)},
			Fields: []corpora.Field{{Name: "Author", Text: fmt.Sprint(author)}},
		})
	}
	for _, memory := range []int64{0, 400 << 10} { // in memory, and from disk
		leaky := expected(t, docs, classifier.Options{Kernel: "words(1)", Memory: memory}).Accuracy
		honest := expected(t, docs, classifier.Options{Kernel: "words(1)", Memory: memory, Schema: corpora.Schema{Group: "author"}}).Accuracy
		if leaky < 0.8 || honest > 0.65 {
			t.Errorf("memory %d: expects %.2f by documents and %.2f by authors", memory, leaky, honest)
		}
	}
	if _, err := classifier.Train(t.Context(), corpora.Slice(docs), classifier.Options{Schema: corpora.Schema{Group: "thread"}}); err == nil || !strings.Contains(err.Error(), `"thread"`) {
		t.Errorf("got %v for a column that no document has", err)
	}
}

// dated gives the documents a day each. With drift, the latest fifth swap their labels.
func dated(drift bool) []corpora.Document {
	docs := synthetic(1, 300, 2, false)
	for i := range docs {
		day := i * 7 % len(docs) // not in the order of the documents
		docs[i].Fields = []corpora.Field{{Name: "opened", Text: fmt.Sprintf("%d-%02d-01", 2000+day/12, 1+day%12)}}
		if drift && day >= 240 {
			docs[i].Labels = []string{fmt.Sprint("class", 1-i%2)}
		}
	}
	return docs
}

func TestTheLatestDocumentsDecideWhereTheyDoClearlyWorse(t *testing.T) {
	steady, drifting := expected(t, dated(false), classifier.Options{}), expected(t, dated(true), classifier.Options{})
	if l := steady.Latest; l == nil || l.Column != "opened" || l.Worse || l.Documents != 60 || steady.Documents != 300 {
		t.Errorf("without drift: got %+v and %+v", steady, l)
	}
	if l := drifting.Latest; l == nil || !l.Worse || drifting.Documents != 60 || drifting.Accuracy > 0.1 || l.OthersError > 0.4 {
		t.Errorf("with drift: got %+v and %+v", drifting, l)
	}
}

func TestAModelKnowsWhatItWasTrainedOn(t *testing.T) {
	docs := noisy(300)
	m, old, fresh := mustTrain(t, docs[:200], classifier.Options{}), docs[100:200], docs[200:]
	for i := range old {
		old[i].Text = strings.ReplaceAll(strings.ToUpper(old[i].Text), "\n", "\r\n") + "\n"
	}
	mixed, want := evaluate(t, m, docs[100:]), evaluate(t, m, fresh)
	if mixed.TrainedOn != 0.5 || mixed.Fresh.Documents != 100 || mixed.Fresh.Accuracy != want.Accuracy || want.TrainedOn != 0 || want.Fresh != nil {
		t.Errorf("got %v and %+v; alone %v", mixed.TrainedOn, mixed.Fresh, want.TrainedOn)
	}
	if _, err := m.Calibrate(t.Context(), corpora.Slice(docs[100:]), classifier.Options{}); err == nil || !strings.Contains(err.Error(), "50.0%") {
		t.Errorf("calibrating on half old documents: %v", err)
	}
	few, err := m.Calibrate(t.Context(), corpora.Slice(docs[195:]), classifier.Options{})
	if err != nil || few.Info().HeldOut.Documents != 100 || len(few.Warnings()) != 1 {
		t.Errorf("calibrating on five old documents among new ones: %v, %v", err, few.Warnings())
	}
}

func TestTheExpectedAccuracyIsNearTheTruthOnPublicCorpora(t *testing.T) {
	near := func(name string, m *classifier.Model, test []corpora.Document, within float64) {
		got, truth := m.Info().HeldOut.Accuracy, evaluate(t, m, test).Accuracy
		if t.Logf("%s: expects %.3f", name, got); math.Abs(got-truth) > within {
			t.Errorf("%s: want it within %v", name, within)
		}
	}
	for _, name := range []string{"banking77", "clinc150", "imdb"} {
		near(name, mustTrain(t, split(t, name, "train"), classifier.Options{}), split(t, name, "test"), 0.04)
	}
	var tickets []corpora.Document
	for i, doc := range split(t, "banking77", "train") {
		if i%10 == 0 {
			tickets = append(tickets, doc, corpora.Document{Text: "Re: " + doc.Text, Labels: doc.Labels})
		}
	}
	near("replies", mustTrain(t, tickets, classifier.Options{}), split(t, "banking77", "test"), 0.06)

	var issues []corpora.Document
	schema, dir := corpora.Schema{Text: []string{"title", "body"}}, testenv.Shared(t, "corpora/nlbse24")
	for doc, err := range (corpora.Reader{Schema: &schema}).Open(dir+"/train.csv.gz", dir+"/test.csv.gz") {
		if err != nil {
			t.Fatal(err)
		}
		issues = append(issues, doc)
	}
	created := func(doc corpora.Document) string { text, _ := doc.Field("created_at"); return text }
	slices.SortStableFunc(issues, func(a, b corpora.Document) int { return strings.Compare(created(a), created(b)) })
	near("dated issues", mustTrain(t, issues[:2400], classifier.Options{Schema: schema}), issues[2400:], 0.06)
}
