package classifier_test

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"math"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"gonum.org/v1/gonum/mat"
	"gonum.org/v1/gonum/stat"

	"github.com/doccls/doccls/classifier"
	"github.com/doccls/doccls/corpora"
	"github.com/doccls/doccls/internal/dev/testenv"
	"github.com/doccls/doccls/internal/model"
	"github.com/doccls/doccls/internal/train/metrics"
)

// rated returns documents whose target is what their five words are worth, plus
// the first number of their vector, plus noise of deviation 0.5.
func rated(seed uint64, n int) []corpora.Document {
	random, docs := rand.New(rand.NewPCG(seed, 0)), make([]corpora.Document, n)
	for i := range docs {
		vector := []corpora.Component{{Index: 1, Value: random.NormFloat64()}, {Index: 2, Value: random.NormFloat64()}}
		target, text := 10+vector[0].Value+random.NormFloat64()/2, ""
		for range 5 {
			word := random.IntN(20)
			target, text = target+float64(word%5-2)/2, text+fmt.Sprintf("w%c ", 'a'+word)
		}
		docs[i] = corpora.Document{ID: fmt.Sprint(i), Text: text, Vector: vector, Target: &target}
	}
	return docs
}

// retarget returns docs with other targets.
func retarget(docs []corpora.Document, target func(i int, old float64) float64) []corpora.Document {
	docs = slices.Clone(docs)
	for i := range docs {
		docs[i].Target = new(target(i, *docs[i].Target))
	}
	return docs
}

func ridge(kernel string) classifier.Options {
	return classifier.Options{Learner: classifier.Ridge, Kernel: kernel}
}

func estimate(t *testing.T, m *classifier.Model, doc corpora.Document) classifier.Estimate {
	t.Helper()
	a := decide(t, m, doc)
	if a.Estimate == nil {
		t.Fatalf("got %+v", a)
	}
	return *a.Estimate
}

func valueMetrics(t *testing.T, m *classifier.Model, docs []corpora.Document) metrics.Values {
	t.Helper()
	got, err := m.Evaluate(t.Context(), corpora.Slice(docs), classifier.EvaluateOptions{Threads: 1})
	if err != nil {
		t.Fatal(err)
	}
	return *got.Values
}

func sharedWords(x, y corpora.Document) (pairs float64) {
	for word := range strings.FieldsSeq(x.Text) {
		pairs += float64(strings.Count(y.Text, word))
	}
	return pairs
}

// The value is ȳ + Σβᵢ(k(xᵢ,x) + 1), where (K + 1 + I/2C)β = y − ȳ.
func TestRidgeEqualsTheClosedForm(t *testing.T) {
	const n, c = 12, 0.5
	train, test := rated(1, n), rated(2, 20)
	cosine := func(x, y corpora.Document) float64 {
		return sharedWords(x, y) / math.Sqrt(sharedWords(x, x)*sharedWords(y, y))
	}
	for kernel, k := range map[string]func(x, y corpora.Document) float64{
		"words(1)":                          sharedWords,
		"norm(words(1))":                    cosine,
		"gaussian(norm(words(1)), sigma=1)": func(x, y corpora.Document) float64 { return math.Exp(cosine(x, y) - 1) },
		"linear + norm(words(1))": func(x, y corpora.Document) float64 {
			return x.Vector[0].Value*y.Vector[0].Value + x.Vector[1].Value*y.Vector[1].Value + cosine(x, y)
		},
	} {
		system, targets := mat.NewDense(n, n, nil), make([]float64, n)
		for i, x := range train {
			for j, y := range train {
				system.Set(i, j, k(x, y)+1)
			}
			system.Set(i, i, k(x, x)+1+1/(2*c))
			targets[i] = *x.Target
		}
		mean := stat.Mean(targets, nil)
		for i := range targets {
			targets[i] -= mean
		}
		var beta mat.VecDense
		if err := beta.SolveVec(system, mat.NewVecDense(n, targets)); err != nil {
			t.Fatal(err)
		}
		opts := ridge(kernel)
		opts.C, opts.Tolerance = c, 1e-9
		m := mustTrain(t, train, opts)
		worst := 0.0
		for _, x := range test {
			want := mean
			for i, y := range train {
				want += beta.AtVec(i) * (k(x, y) + 1)
			}
			worst = max(worst, math.Abs(estimate(t, m, x).Value-want))
		}
		t.Logf("%s: off by at most %.1e", kernel, worst)
		if worst > 1e-6 || !m.Info().Machines[0].Converged {
			t.Errorf("%s: off by %g, with %+v", kernel, worst, m.Info().Machines)
		}
	}
}

func TestRegressionFindsTheSignalAtAnyScaleOfKernel(t *testing.T) {
	if testing.Short() {
		t.Skip("searches C for five kernels")
	}
	train, test := rated(1, 220), rated(2, 1000)
	kernels := []string{"linear + words(1)", "poly(linear + words(1), degree=1, c=0)", "100*(linear + words(1))", "1e-3*(linear + words(1))", ""}
	for _, kernel := range kernels {
		opts := ridge(kernel)
		opts.Schema.Vector = "v"
		m := mustTrain(t, train, opts)
		// The noise is 0.5, and the default kernel is normalised, which these targets are not.
		most := map[bool]float64{false: 0.55, true: 0.9}[kernel == ""]
		if got := valueMetrics(t, m, test); got.RMSE > most || got.Coverage < 0.85 || got.Coverage > 0.95 {
			t.Errorf("%q with C = %v: got %+v", kernel, m.Info().C, got)
		}
		e, err := explain(m, test[0], "")
		if want := estimate(t, m, test[0]).Value; err != nil || math.Abs(e.Score-want) > 1e-4 {
			t.Errorf("%q: the explanation adds up to %v, want %v: %v", kernel, e.Score, want, err)
		}
	}
}

func TestRegressionIsTheSameAtAnyThreadCount(t *testing.T) {
	docs := rated(1, 200)
	for _, kernel := range []string{"", "gaussian(norm(words(1)), sigma=1)"} {
		one, three := ridge(kernel), ridge(kernel)
		one.Threads, three.Threads = 1, 3
		if !bytes.Equal(bytesOf(t, mustTrain(t, docs, one)), bytesOf(t, mustTrain(t, docs, three))) {
			t.Errorf("%q: the model depends on the threads", kernel)
		}
	}
}

func TestRegressionFollowsTheUnitsOfItsTargets(t *testing.T) {
	train, doc := rated(1, 60), rated(2, 1)[0]
	want := estimate(t, mustTrain(t, train, ridge("words(1)")), doc)
	for _, units := range [][2]float64{{1e30, 0}, {1e-30, 0}, {1, 1e9}} {
		scale, offset := units[0], units[1]
		scaled := retarget(train, func(_ int, x float64) float64 { return offset + scale*x })
		got := estimate(t, mustTrain(t, scaled, ridge("words(1)")), doc)
		if math.Abs((got.Value-offset)/scale-want.Value) > 1e-3 || math.Abs((got.High-offset)/scale-want.High) > 1e-3 {
			t.Errorf("in %v: got %+v, and in plain units %+v", units, got, want)
		}
	}
}

func TestTargetsThatTheTextCannotTellGiveAboutTheirMean(t *testing.T) {
	for _, n := range []int{2, 3, 10, 60, 200} {
		for seed := range uint64(2) {
			random := rand.New(rand.NewPCG(seed, 1))
			docs := retarget(rated(seed, n), func(int, float64) float64 { return random.NormFloat64() })
			m := mustTrain(t, docs, ridge(""))
			g := m.Info().Regression
			test := retarget(rated(9, 100), func(int, float64) float64 { return g.Mean })
			if got := valueMetrics(t, m, test); got.RMSE > 0.6*g.Deviation || g.HeldOut.Documents != n {
				t.Errorf("%d documents, seed %d: got %+v from %+v", n, seed, got, g)
			}
		}
	}
}

func TestATableSortedByTargetIsJudgedAsAShuffledOne(t *testing.T) {
	docs := rated(1, 300)
	want := mustTrain(t, docs, ridge("words(1)")).Info().Regression.HeldOut.RMSE
	slices.SortFunc(docs, func(a, b corpora.Document) int { return int(math.Copysign(1, *a.Target-*b.Target)) })
	if got := mustTrain(t, docs, ridge("words(1)")).Info().Regression.HeldOut.RMSE; math.Abs(got/want-1) > 0.05 {
		t.Errorf("the held-out RMSE is %v, and shuffled %v", got, want)
	}
}

func TestCalibratingRefitsOnlyTheInterval(t *testing.T) {
	old := mustTrain(t, rated(1, 100), ridge("linear + words(1)"))
	noisier := func(i int, x float64) float64 { return x + float64(i%7-3) }
	doc := rated(2, 1)[0]
	before := estimate(t, old, doc)
	m, err := old.Calibrate(t.Context(), corpora.Slice(retarget(rated(3, 500), noisier)), classifier.Options{})
	if err != nil {
		t.Fatal(err)
	}
	if got := valueMetrics(t, m, retarget(rated(4, 1000), noisier)).Coverage; got < 0.87 || got > 0.93 {
		t.Errorf("the interval holds %v", got)
	}
	if estimate(t, m, doc).Value != before.Value || estimate(t, old, doc) != before {
		t.Error("the value has changed, or the old model")
	}
}

func TestRegressionRefusesWithTheCause(t *testing.T) {
	docs := rated(1, 40)
	times := func(factor float64) []corpora.Document {
		return retarget(docs, func(_ int, x float64) float64 { return factor * x })
	}
	for want, c := range map[string]struct {
		docs []corpora.Document
		opts classifier.Options
	}{
		"every target is 0":        {times(0), ridge("")},
		"too large":                {times(1e200), ridge("")},
		"too small":                {times(1e-200), ridge("")},
		"must be finite":           {times(math.NaN()), ridge("")},
		"has no target":            {synthetic(1, 4, 2, false), ridge("")},
		"has a target and no":      {docs, classifier.Options{}},
		"no classes to balance":    {docs, classifier.Options{Learner: classifier.Ridge, Balanced: true}},
		"does not train from disk": {docs, classifier.Options{Learner: classifier.Ridge, Memory: 1000}},
		"linear reads a vector":    {synthetic(1, 4, 2, false), classifier.Options{Kernel: "linear + words(1)"}},
	} {
		_, err := classifier.Train(t.Context(), corpora.Slice(c.docs), c.opts)
		if err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
	m := mustTrain(t, docs, ridge("words(1)"))
	for i, err := range []error{
		failure(explain(m, docs[0], "a")), failure(m.Threshold(0.9)),
		failure(m.Decider(classifier.Policy{Top: 2})),
		failure(classifier.Suggest(t.Context(), m, corpora.Slice(docs), classifier.SuggestOptions{})),
	} {
		if !errors.Is(err, model.ErrNoClasses) {
			t.Errorf("call %d: got %v", i, err)
		}
	}
}

// These files stand for what users have stored. They are never written again.
func TestStoredRegressionsGiveTheirRecordedEstimates(t *testing.T) {
	doc := corpora.Document{Text: "wa wb we we", Vector: []corpora.Component{{Index: 1, Value: 0.5}, {Index: 2, Value: -1}}}
	for name, want := range map[string][2]float64{"weights": {10.724249, 13.784663}, "support": {10.919769, 14.077388}} {
		file, err := os.ReadFile(filepath.Join("testdata", "regression1", name+".model"))
		if err != nil {
			t.Fatal(err)
		}
		m, err := classifier.Load(file)
		if err != nil {
			t.Fatal(err)
		}
		if got := estimate(t, m, doc); math.Abs(got.Value-want[0]) > 1e-6 || math.Abs(got.High-want[1]) > 1e-6 {
			t.Errorf("%s: got %+v, want %v", name, got, want)
		}
		if e := m.Expected(); e.Target != "stars" || e.Vector != "embedding" || e.VectorLength != 2 {
			t.Errorf("%s expects %+v", name, e)
		}
		// This is what a release that does not know the section sees.
		unknown := bytes.Replace(file[:len(file)-8], []byte("REGR"), []byte("NEXT"), 1)
		if _, err := classifier.Load(sealed(unknown)); err == nil || !strings.Contains(err.Error(), "newer doccls") {
			t.Errorf("%s: got %v", name, err)
		}
	}
}

func TestEmoBankIsPredictedAsWellAsByScikitLearn(t *testing.T) {
	if testing.Short() {
		t.Skip("trains on a whole corpus")
	}
	schema := corpora.Schema{Target: "target"}
	reader, dir := corpora.Reader{Schema: &schema}, testenv.Shared(t, "corpora/emobank")
	m, err := classifier.Train(t.Context(), reader.Open(filepath.Join(dir, "train.jsonl.gz")), classifier.Options{Schema: schema})
	if err != nil {
		t.Fatal(err)
	}
	all, err := m.Evaluate(t.Context(), reader.Open(filepath.Join(dir, "test.jsonl.gz")), classifier.EvaluateOptions{})
	if got := all.Values; err != nil || got.Pearson < 0.565 || got.RMSE > 0.285 || got.Coverage < 0.87 || got.Coverage > 0.93 {
		t.Errorf("got %+v, %v", got, err)
	}
}

func ExampleEstimate() {
	var reviews []corpora.Document
	for i, text := range []string{"awful food", "awful service", "fine food", "fine service", "great food", "great service"} {
		reviews = append(reviews, corpora.Document{Text: text, Target: new(float64(1 + i/2*2))})
	}
	model, err := classifier.Train(context.Background(), corpora.Slice(reviews), classifier.Options{Learner: classifier.Ridge, Kernel: "words(1)", C: 100})
	if err != nil {
		fmt.Println(err)
		return
	}
	fmt.Printf("%.1f stars\n", model.Classify("great coffee").Estimate.Value)
	// Output: 5.0 stars
}
