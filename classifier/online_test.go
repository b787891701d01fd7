package classifier_test

import (
	"math"
	"math/rand/v2"
	"testing"

	"pgregory.net/rapid"

	"github.com/doccls/doccls/classifier"
	"github.com/doccls/doccls/corpora"
	"github.com/doccls/doccls/internal/dev/testenv"
	"github.com/doccls/doccls/sparsekernel"
)

func TestOnlineEqualsAveragedExplicitWeights(t *testing.T) {
	type class struct {
		label       string
		w, b        float64
		sumW, sumB  float64
		stepsPassed float64
	}
	rapid.Check(t, func(t *rapid.T) {
		online, _ := classifier.NewOnline(sparsekernel.Linear(), 0)
		var classes []*class
		seen := map[string]bool{}
		for range rapid.IntRange(1, 40).Draw(t, "steps") {
			x, label := float64(rapid.IntRange(-4, 4).Draw(t, "x")), rapid.SampledFrom([]string{"a", "b", "c"}).Draw(t, "label")
			if !seen[label] {
				seen[label], classes = true, append(classes, &class{label: label})
			}
			want := false
			for _, c := range classes {
				y := map[bool]float64{true: 1, false: -1}[c.label == label]
				if y*(c.w*x+c.b) <= 0 {
					c.w, c.b, want = c.w+y*x, c.b+y, true
				}
				c.sumW, c.sumB, c.stepsPassed = c.sumW+c.w, c.sumB+c.b, c.stepsPassed+1
			}
			if got, err := online.Learn([]float64{x}, label); got != want || err != nil {
				t.Fatalf("mistake is %v, %v; want %v", got, err, want)
			}
		}
		best, scores := math.Inf(-1), map[string]float64{}
		for _, c := range classes {
			scores[c.label] = (c.sumW*1.5 + c.sumB) / c.stepsPassed
			best = max(best, scores[c.label])
		}
		if label, got, _ := online.Predict([]float64{1.5}); math.Abs(got-best) > 1e-9 || math.Abs(scores[label]-best) > 1e-9 {
			t.Fatalf("got %s by %v, want the best of %v", label, got, scores)
		}
	})
}

func TestOnlineKeepsItsBudgetAndFollowsDrift(t *testing.T) {
	online, _ := classifier.NewOnline(sparsekernel.Gaussian(sparsekernel.Linear(), 0.3), 6)
	for step := range 200 {
		side := step % 2
		if _, err := online.Learn([]float64{float64(step/40*2 + side)}, []string{"even", "odd"}[side]); err != nil || online.Stored() > 6 {
			t.Fatalf("step %d: %d stored, %v", step, online.Stored(), err)
		}
	}
	for x, want := range map[float64]string{8: "even", 9: "odd"} {
		if got, _, _ := online.Predict([]float64{x}); got != want || online.Stored() != 6 {
			t.Errorf("%v is %s, with %d stored", x, got, online.Stored())
		}
	}
}

// Texts are far less alike than the constant in K + 1, so a budget that upsets
// the bias gives every text the same answer, and half of them are right.
func TestBudgetedPerceptronsStillLearnText(t *testing.T) {
	if testing.Short() {
		t.Skip("reads a corpus")
	}
	var docs []corpora.Document
	for doc, err := range corpora.Open(testenv.Shared(t, "corpora/imdb/train.jsonl.gz")) {
		if err != nil {
			t.Fatal(err)
		}
		docs = append(docs, doc)
	}
	rand.New(rand.NewPCG(1, 2)).Shuffle(len(docs), func(i, j int) { docs[i], docs[j] = docs[j], docs[i] })
	train, held := docs[:2500], docs[2500:3000]
	expression, _ := sparsekernel.Parse("norm(words(1, weight=tfidf))")
	k, err := expression.Fit(t.Context(), train, sparsekernel.Options{})
	if err != nil {
		t.Fatal(err)
	}
	online, _ := classifier.NewOnline(k, 400)
	var labels []string
	for _, doc := range train {
		labels = append(labels, doc.Labels[0])
		if _, err := online.Learn(doc, doc.Labels[0]); err != nil {
			t.Fatal(err)
		}
	}
	batch, err := classifier.TrainKernel(t.Context(), k, train, labels, classifier.Options{Learner: classifier.Perceptron, Budget: 400})
	if err != nil {
		t.Fatal(err)
	}
	for name, predict := range map[string]func(corpora.Document) (string, float64, error){"online": online.Predict, "batch": batch.Predict} {
		right := 0
		for _, doc := range held {
			if label, _, _ := predict(doc); label == doc.Labels[0] {
				right++
			}
		}
		if right < len(held)*2/3 {
			t.Errorf("%s: %d of %d right", name, right, len(held))
		}
	}
}

func TestOnlineIsUnchangedByAnError(t *testing.T) {
	online, _ := classifier.NewOnline(sparsekernel.Linear(), 0)
	if _, err := online.Learn([]float64{math.NaN()}, "a"); err == nil || online.Stored() != 0 {
		t.Errorf("NaN was learned: %v", err)
	}
	if _, _, err := online.Predict([]float64{1}); err == nil {
		t.Error("it answers before it has learned")
	}
}
