package classifier_test

import (
	"math"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/doccls/doccls/classifier"
	"github.com/doccls/doccls/corpora"
	"github.com/doccls/doccls/internal/kernel/expr"
	"github.com/doccls/doccls/internal/kernel/expr/exprtest"
	"github.com/doccls/doccls/ngram"
	"github.com/doccls/doccls/sparsekernel"
)

// The widest band between 0 and 2 on a line has w = 1 and b = −1, so α is ½ at both ends.
func TestKernelSVMFindsTheWidestMargin(t *testing.T) {
	m, err := classifier.TrainKernel(t.Context(), sparsekernel.Linear(), [][]float64{{-3}, {0}, {2}, {7}},
		[]string{"low", "low", "high", "high"}, classifier.Options{Loss: classifier.Hinge, Tolerance: 1e-9})
	if err != nil {
		t.Fatal(err)
	}
	got := m.Machines[0]
	if !got.Converged || math.Abs(got.Margin-1) > 1e-6 || math.Abs(got.Objective+0.5) > 1e-6 || !slices.Equal(m.SupportVectors, []int{1, 2}) {
		t.Errorf("got %+v on %v", got, m.SupportVectors)
	}
	if label, score, _ := m.Predict([]float64{-1}); label != "low" || math.Abs(score-2) > 1e-6 {
		t.Errorf("−1 is %s by %v", label, score)
	}
}

// Train takes these kernels to explicit weights, and TrainKernel to kernel rows.
func TestExplicitAndKernelPathsAgree(t *testing.T) {
	ctx := t.Context()
	rapid.Check(t, func(t *rapid.T) {
		explicit := rapid.Custom(func(t *rapid.T) expr.Node { return exprtest.Kernel(t, rapid.IntRange(0, 1).Draw(t, "depth")) }).
			Filter(func(n expr.Node) bool { _, ok := expr.Explicit(n); return ok })
		node := expr.Sum{Terms: []expr.Node{expr.Norm{Of: expr.Spectrum{Spec: ngram.Spec{Min: 1, Max: 1}}}, expr.Norm{Of: explicit.Draw(t, "kernel")}}}
		docs := exprtest.Documents(t, rapid.IntRange(6, 20).Draw(t, "n"), rapid.IntRange(2, 3).Draw(t, "classes"))
		opts := classifier.Options{Kernel: node.String(), Tolerance: 1e-5}
		weights, err := classifier.Train(ctx, corpora.Slice(docs), opts)
		if err != nil {
			t.Fatal(err)
		}
		expression, _ := sparsekernel.Parse(opts.Kernel)
		k, err := expression.Fit(ctx, docs, sparsekernel.Options{})
		if err != nil {
			t.Fatal(err)
		}
		var labels []string
		for _, d := range docs {
			labels = append(labels, d.Labels[0])
		}
		opts.Kernel = ""
		rows, err := classifier.TrainKernel(ctx, k, docs, labels, opts)
		if err != nil {
			t.Fatal(err)
		}
		for c, want := range rows.Machines {
			if got := weights.Info().Machines[c]; math.Abs(got.Objective/want.Objective-1) > 1e-4 || math.Abs(1/got.Margin-1/want.Margin) > 1e-2 && want.Margin < 100 {
				t.Fatalf("%v: on weights %+v, on rows %+v", node, got, want)
			}
		}
		stranger := exprtest.Documents(t, 1, 1)[0]
		stranger.Text += " cat unseen"
		label, want, _ := rows.Predict(stranger)
		ranked := decide(t, weights, stranger).Top
		at := slices.IndexFunc(ranked, func(c classifier.Candidate) bool { return c.Label == label })
		if at < 0 || math.Abs(ranked[at].Score-want) > 1e-3 {
			t.Fatalf("%v: on weights %+v; on rows %s by %v", node, ranked, label, want)
		}
	})
}

// Counts are whole numbers, so both paths are exact and make the same mistakes.
func TestPerceptronIsTheSameOnWeightsAndOnRows(t *testing.T) {
	ctx := t.Context()
	rapid.Check(t, func(t *rapid.T) {
		docs := exprtest.Documents(t, rapid.IntRange(6, 20).Draw(t, "n"), rapid.IntRange(2, 3).Draw(t, "classes"))
		docs[1].Text = "" // so that rows have no constant part to take out
		var models []*classifier.Model
		for _, kernel := range []string{"words(1..2)", "words(1..2)^1"} {
			m, err := classifier.Train(ctx, corpora.Slice(docs), classifier.Options{Kernel: kernel, Learner: classifier.Perceptron})
			if err != nil {
				t.Fatal(err)
			}
			models = append(models, m)
		}
		for c, want := range models[1].Info().Machines {
			if got := models[0].Info().Machines[c]; got.Mistakes != want.Mistakes || got.Converged != want.Converged {
				t.Fatalf("on weights %+v, on rows %+v", got, want)
			}
		}
		weights := decide(t, models[0], docs[0]).Top
		rows := decide(t, models[1], docs[0]).Top
		if math.Abs(weights[0].Score-rows[0].Score) > 1e-3 {
			t.Fatalf("on weights %+v, on rows %+v", weights, rows)
		}
	})
}

// A wide Gaussian is nearly constant, and its limit is the kernel inside it.
func TestPerceptronLearnsAsWellUnderAGaussianOfItsKernel(t *testing.T) {
	train, test := synthetic(1, 300, 12, false), synthetic(2, 300, 12, false)
	right := func(kernel string) (n int) {
		m := mustTrain(t, train, classifier.Options{Kernel: kernel, Learner: classifier.Perceptron})
		for _, doc := range test {
			if m.Classify(doc.Text).Label == doc.Labels[0] {
				n++
			}
		}
		return n
	}
	const inner = "norm(words(1..2, idf=1))"
	want := right(inner)
	for _, sigma := range []string{"1", "3", "10"} {
		if got := right("gaussian(" + inner + ", sigma=" + sigma + ")"); got < want-6 || got < 270 {
			t.Errorf("sigma=%s: %d of 300 right, and %d without the Gaussian", sigma, got, want)
		}
	}
}

func TestTrainKernelRefusesWhatItCannotUse(t *testing.T) {
	xs, two := [][]float64{{0}, {1}}, []string{"a", "b"}
	for says, c := range map[string]struct {
		k      sparsekernel.Kernel[[]float64]
		labels []string
		opts   classifier.Options
	}{
		"two classes":   {sparsekernel.Linear(), []string{"a", "a"}, classifier.Options{}},
		"but 3 labels":  {sparsekernel.Linear(), []string{"a", "b", "c"}, classifier.Options{}},
		"are for Train": {sparsekernel.Linear(), two, classifier.Options{Kernel: "linear"}},
		"at least 0":    {sparsekernel.Scale(-1, sparsekernel.Linear()), two, classifier.Options{}},
		"nil":           {nil, two, classifier.Options{}},
	} {
		if _, err := classifier.TrainKernel(t.Context(), c.k, xs, c.labels, c.opts); err == nil || !strings.Contains(err.Error(), says) {
			t.Errorf("got %v, want %q", err, says)
		}
	}
}
