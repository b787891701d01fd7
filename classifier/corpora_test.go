package classifier_test

import (
	"path/filepath"
	"slices"
	"testing"

	"github.com/doccls/doccls/classifier"
	"github.com/doccls/doccls/corpora"
	"github.com/doccls/doccls/internal/dev/testenv"
)

// split returns a part of a public corpus; docs/accuracy.md credits each.
func split(t testing.TB, corpus, part string) []corpora.Document {
	t.Helper()
	if testing.Short() {
		t.Skip("trains on a whole corpus")
	}
	paths, _ := filepath.Glob(filepath.Join(testenv.Shared(t, "corpora/"+corpus), part+".*"))
	var docs []corpora.Document
	for doc, err := range corpora.Open(paths...) {
		if err != nil {
			t.Fatal(err)
		}
		docs = append(docs, doc)
	}
	return docs
}

func evaluate(t *testing.T, m *classifier.Model, docs []corpora.Document) classifier.Metrics {
	t.Helper()
	metrics, err := m.Evaluate(t.Context(), corpora.Slice(docs), classifier.EvaluateOptions{})
	if err != nil {
		t.Fatal(err)
	}
	t.Logf("accuracy %.4f, F1 %.4f micro and %.4f macro, ECE %.4f", metrics.Accuracy, metrics.MicroF1, metrics.MacroF1, metrics.ECE)
	return metrics
}

// promised returns the precision and coverage at the threshold for 95%.
func promised(t *testing.T, m *classifier.Model, docs []corpora.Document) (precision, coverage float64) {
	t.Helper()
	threshold, err := m.Threshold(0.95)
	if err != nil {
		t.Fatal(err)
	}
	var answered, right float64
	for _, doc := range docs {
		if a := m.Classify(doc.Text); a.Confidence >= threshold.MinConfidence {
			if answered++; a.Label == doc.Labels[0] {
				right++
			}
		}
	}
	t.Logf("asked for 0.95: precision %.4f, coverage %.4f", right/answered, answered/float64(len(docs)))
	return right / answered, answered / float64(len(docs))
}

func TestDefaultsReachTheirFloorsOnPublicCorpora(t *testing.T) {
	for _, c := range []struct {
		name          string
		accuracy, ece float64
		promise       bool
	}{
		{"20news", 0.870, 0.06, false}, {"imdb", 0.918, 0.03, true}, {"c50", 0.740, 0.085, false}, {"banking77", 0.912, 0.03, true},
		{"clinc150", 0.925, 0.04, false}, {"thucnews", 0.868, 0.03, false}, {"dsl2015", 0.875, 0.04, false}, {"ohsumed", 0.705, 0.04, false},
	} {
		t.Run(c.name, func(t *testing.T) {
			m, test := mustTrain(t, split(t, c.name, "train"), classifier.Options{}), split(t, c.name, "test")
			if got := evaluate(t, m, test); got.Accuracy < c.accuracy || got.ECE > c.ece {
				t.Errorf("want accuracy %v and ECE %v", c.accuracy, c.ece)
			}
			if precision, coverage := promised(t, m, test); c.promise && (precision < 0.94 || coverage < 0.85) {
				t.Error("want precision 0.94 and coverage 0.85")
			}
		})
	}
}

// firstOf returns as many of the first documents of each class as are wanted.
func firstOf(docs []corpora.Document, wanted map[string]int) []corpora.Document {
	seen := make(map[string]int)
	return slices.DeleteFunc(docs, func(d corpora.Document) bool { seen[d.Labels[0]]++; return seen[d.Labels[0]] > wanted[d.Labels[0]] })
}

func TestBalancedModelsReachTheirFloors(t *testing.T) {
	opts := classifier.Options{Balanced: true}
	if evaluate(t, mustTrain(t, split(t, "ohsumed", "train"), opts), split(t, "ohsumed", "test")).MacroF1 < 0.64 {
		t.Error("ohsumed: want macro-F1 0.64")
	}
	m := mustTrain(t, firstOf(split(t, "imdb", "train"), map[string]int{"neg": 4900, "pos": 100}), opts)
	pos := evaluate(t, m, firstOf(split(t, "imdb", "test"), map[string]int{"neg": 12500, "pos": 255})).Classes[1]
	if t.Logf("%+v", pos); pos.F1 < 0.2 {
		t.Error("imdb: want F1 0.2")
	}
}

func TestTheEstimateOnFewDocumentsHardlyMovesWithTheSeed(t *testing.T) {
	docs := firstOf(split(t, "20news", "train"), map[string]int{
		"alt.atheism": 8, "comp.graphics": 8, "misc.forsale": 8, "rec.autos": 8, "sci.med": 8, "talk.politics.guns": 8,
	})
	var estimates []float64
	for seed := range uint64(10) {
		estimates = append(estimates, mustTrain(t, docs, classifier.Options{Seed: seed}).Info().HeldOut.Accuracy)
	}
	if t.Logf("%.3f", estimates); slices.Max(estimates)-slices.Min(estimates) > 0.1 {
		t.Error("want a range of at most 10 points")
	}
}

func TestSeveralLabelsReachTheirFloors(t *testing.T) {
	m := mustTrain(t, split(t, "goemotions", "train"), classifier.Options{})
	if got := evaluate(t, m, split(t, "goemotions", "test")); got.MicroF1 < 0.55 || got.MacroF1 < 0.46 {
		t.Error("want micro-F1 0.55 and macro-F1 0.46")
	}
}

func TestFiveDocumentsAClassMatchThePeer(t *testing.T) {
	for name, floor := range map[string]float64{"20news": 0.387, "c50": 0.517, "banking77": 0.613} {
		t.Run(name, func(t *testing.T) {
			seen := make(map[string]int)
			few := slices.DeleteFunc(split(t, name, "train"), func(d corpora.Document) bool { seen[d.Labels[0]]++; return seen[d.Labels[0]] > 5 })
			if evaluate(t, mustTrain(t, few, classifier.Options{}), split(t, name, "test")).Accuracy < floor {
				t.Errorf("want %v", floor)
			}
		})
	}
}

// Sure guesses are far apart, so the solver sets most of them aside. A machine's bias must not drift meanwhile.
func TestNoClassSwallowsItsNeighboursWhereTheDataIsEasy(t *testing.T) {
	few, pile := firstFive(split(t, "20news", "train"))
	m := mustTrain(t, few, classifier.Options{Unlabelled: corpora.Slice(pile)})
	if got := evaluate(t, m, split(t, "20news", "test")).Accuracy; got < 0.71 {
		t.Errorf("%.3f are right, want 0.71", got)
	}
}

func TestRecentDocumentsRestoreThePromiseUnderDrift(t *testing.T) {
	var halves [2][]corpora.Document
	for i, doc := range split(t, "20news", "test") {
		halves[i%2] = append(halves[i%2], doc)
	}
	recent := corpora.Slice(halves[0])
	if precision, _ := promised(t, mustTrain(t, split(t, "20news", "train"), classifier.Options{Validate: recent}), halves[1]); precision < 0.94 {
		t.Error("want precision 0.94")
	}
}

func TestConfidenceRejectsRequestsThatFitNoClass(t *testing.T) {
	m := mustTrain(t, split(t, "clinc150", "train"), classifier.Options{})
	confidences := func(part string) (all []float64) {
		for _, doc := range split(t, "clinc150", part) {
			all = append(all, m.Classify(doc.Text).Confidence)
		}
		slices.Sort(all)
		return all
	}
	inside, outside := confidences("test"), confidences("out-of-scope")
	below, _ := slices.BinarySearch(outside, inside[len(inside)/10])
	rejected := float64(below) / float64(len(outside))
	if t.Logf("keeping 90%% rejects %.3f", rejected); rejected < 0.85 {
		t.Error("want 0.85")
	}
}
