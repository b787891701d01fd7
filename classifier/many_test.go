package classifier_test

import (
	"fmt"
	"math"
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/doccls/doccls/classifier"
	"github.com/doccls/doccls/corpora"
)

// products returns documents in 40 × 40 classes, each of a maker and a kind. A
// maker's name is much the longer, so the nearest negatives all share that.
func products(seed uint64, n int) (docs []corpora.Document) {
	random := rand.New(rand.NewPCG(seed, 0))
	for i := range n {
		maker, kind := i%40, i/40%40
		text := fmt.Sprintf("maker%d of%d town%d kind%d item%d", maker, maker, maker, kind, random.IntN(500))
		docs = append(docs, corpora.Document{Text: text, Labels: []string{fmt.Sprint(maker, "/", kind)}})
	}
	return docs
}

func TestManyClassesAreLearnedRankedAndExplained(t *testing.T) {
	if testing.Short() {
		t.Skip("trains 1,600 classes")
	}
	train, test := products(1, 1600*16), products(2, 1600)
	m := mustTrain(t, train, classifier.Options{Kernel: "norm(words(1, tf=binary))"})
	if got := evaluate(t, m, test); got.Accuracy < 0.99 || got.ECE > 0.02 || m.Info().HeldOut.Accuracy < 0.99 {
		t.Errorf("want accuracy 0.99, expected and found, and ECE 0.02; %v was expected", m.Info().HeldOut.Accuracy)
	}
	for _, machine := range m.Info().Machines {
		if machine.SupportVectors > 1100 {
			t.Fatalf("%+v saw more than a shortlist", machine)
		}
	}

	doc := test[77]
	ranked := decide(t, m, doc).Top
	if len(ranked) != 1600 || ranked[0].Label != doc.Labels[0] {
		t.Fatalf("%d classes are ranked", len(ranked))
	}
	explained, err := explain(m, doc, doc.Labels[0])
	if err != nil {
		t.Fatal(err)
	}
	sum := explained.Bias
	for _, c := range explained.Contributions {
		sum += c.Value
	}
	if math.Abs(sum-ranked[0].Score) > 1e-5 || strings.HasPrefix(explained.Contributions[0].Text, "item") {
		t.Errorf("%+v does not explain %+v", explained, ranked[0])
	}
}

func TestManyLabelsReachTheirFloors(t *testing.T) {
	m := mustTrain(t, split(t, "cooking", "train"), classifier.Options{})
	got := evaluate(t, m, split(t, "cooking", "test"))
	if t.Logf("%+v", got.At[0]); got.At[0].Precision < 0.72 || got.MicroF1 < 0.56 {
		t.Error("want precision 0.72 at 1 and micro-F1 0.56")
	}
}
