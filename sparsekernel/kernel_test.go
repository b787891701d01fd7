package sparsekernel_test

import (
	"context"
	"errors"
	"math"
	"strings"
	"testing"

	"github.com/doccls/doccls/corpora"
	"github.com/doccls/doccls/sparsekernel"
)

func must[T any](v T, err error) T {
	if err != nil {
		panic(err)
	}
	return v
}

func value(expression, a, b string) (float64, error) {
	k, err := must(sparsekernel.Parse(expression)).Kernel()
	if err != nil {
		return 0, err
	}
	return k.Eval(corpora.Document{Text: a}, corpora.Document{Text: b})
}

// The values come from listing the features explicitly.
func TestReferenceValues(t *testing.T) {
	const (
		a, b            = "the cat sat on the mat and the cat sat down", "a dog and the cat sat on the rug"
		science, wisdom = "science is organized knowledge", "wisdom is organized life"
	)
	for _, c := range []struct {
		kernel, x, y    string
		want, tolerance float64
	}{
		{"words(3)", a, b, 5, 0},
		{"words(3)", a, a, 11, 0},
		{"words(3)", b, b, 7, 0},
		{"words(1..3)", a, b, 24, 0},
		{"norm(words(3))", a, b, 0.5698028822981898, 1e-15},
		{"poly(norm(words(3)), degree=2, c=1)", a, b, 2.4642810892717044, 1e-15},
		{"gaussian(words(3), sigma=2)", a, b, 0.36787944117144233, 1e-15},
		{"laplacian(words(3), alpha=0.5)", a, b, 0.2431167344342142, 1e-15},
		{"chars(3)", "statistics", "computation", 2, 0},
		{"chars(2)", "banana", "ananas", 8, 0},
		{"subsequence(2, decay=0.5)", "cat", "car", 0.0625, 0},
		{"norm(subsequence(2, decay=0.5))", "cat", "car", 4.0 / 9, 1e-15},
		{"norm(subsequence(1, decay=0.5))", science, wisdom, 0.848679, 1e-6},
		{"norm(subsequence(2, decay=0.5))", science, wisdom, 0.579814, 1e-6},
		{"norm(subsequence(3, decay=0.5))", science, wisdom, 0.478455, 1e-6},
		{"norm(subsequence(4, decay=0.5))", science, wisdom, 0.438871, 1e-6},
		{"norm(subsequence(5, decay=0.5))", science, wisdom, 0.405745, 1e-6},
		{"subsequence(2, unit=words)", "The big cat", "the cat", 0.03125, 0},
		{`mismatch(3, 1, alphabet="acgt")`, "acgtacgt", "aggtacct", 64, 0},
		{`mismatch(3, 1, alphabet="ACGT")`, "ACGTACGT", "aggtacct", 64, 0},
	} {
		if got, err := value(c.kernel, c.x, c.y); err != nil || math.Abs(got-c.want) > c.tolerance {
			t.Errorf("%s on %q and %q is %v, %v; want %v", c.kernel, c.x, c.y, got, err, c.want)
		}
	}
}

func TestExtremeValuesAreRightOrAnError(t *testing.T) {
	// The features of a…a and of a…ab are (C(n,k), 0) and (C(n,k), C(n,k−1)).
	const n = 500
	run := strings.Repeat("a", n)
	if got, err := value("norm(subsequence(64, decay=1)^2)", run, run+"b"); err != nil || math.Abs(got-1/(1+64.0*64/((n-63)*(n-63)))) > 1e-12 {
		t.Errorf("past overflow: got %v, %v", got, err)
	}
	if _, err := value("subsequence(64, decay=1)^2", run, "a"); !errors.Is(err, sparsekernel.ErrNotFinite) {
		t.Errorf("overflow gave %v", err)
	}
	// As the decay goes to 0, only contiguous subsequences count.
	got := must(value("norm(subsequence(3, decay=1e-100))", "statistics", "computation"))
	if want := must(value("norm(chars(3))", "statistics", "computation")); math.Abs(got-want) > 1e-12 {
		t.Errorf("past underflow: got %v, want %v", got, want)
	}
	for _, kernel := range []string{"subsequence(3, decay=1e-100)", "exp(chars(1))", "norm(exp(chars(1)))", "gaussian(chars(1)^200)"} {
		if got, err := value(kernel, run[:100], "aaa"); err == nil || !strings.Contains(err.Error(), "norm") {
			t.Errorf("%s gave %v, %v", kernel, got, err)
		}
	}
	if got := must(value("norm(1e-200*chars(1))", "aab", "ab")); math.Abs(got-3/math.Sqrt(10)) > 1e-12 {
		t.Errorf("a tiny weight under norm gave %v", got)
	}
}

func TestKernelsThatNeedFittingSayWhy(t *testing.T) {
	for kernel, why := range map[string]string{
		"words(1, weight=tfidf)": "idf", "norm(chars(2, contrast=1))": "labels", "words(1, min_df=2)": "min_df", "mismatch(3, 1)": "alphabet",
	} {
		if _, err := value(kernel, "a", "b"); err == nil || !strings.Contains(err.Error(), "needs fitting") || !strings.Contains(err.Error(), why) {
			t.Errorf("%s: %v", kernel, err)
		}
	}
}

func TestFitLearnsIDFAndAlphabet(t *testing.T) {
	docs := []corpora.Document{{Text: "ac gt"}, {Text: "ac"}, {Text: "ac"}}
	k := must(must(sparsekernel.Parse("words(1, idf=1)")).Fit(t.Context(), docs, sparsekernel.Options{}))
	if got, want := must(k.Eval(docs[0], docs[0])), 1+math.Pow(math.Log(4.0/2)+1, 2); math.Abs(got-want) > 1e-12 {
		t.Errorf("got %v, want %v", got, want)
	}
	// Over five letters, a 2-gram has 1 + 2·4 neighbours.
	k = must(must(sparsekernel.Parse("mismatch(2, 1)")).Fit(t.Context(), docs, sparsekernel.Options{}))
	if got := must(k.Eval(docs[1], docs[2])); got != 9 {
		t.Errorf("got %v, want 9", got)
	}
}

func TestBadArgumentsGiveErrorsNotPanics(t *testing.T) {
	linear := sparsekernel.Linear()
	for name, k := range map[string]sparsekernel.Kernel[[]float64]{
		"negative weight": sparsekernel.Normalize(sparsekernel.Scale(-1, linear)),
		"negative degree": sparsekernel.Power(linear, -1),
		"negative c":      sparsekernel.Polynomial(linear, 2, -1),
		"negative term":   sparsekernel.Series(linear, 1, -1),
		"zero sigma":      sparsekernel.Gaussian(linear, 0),
		"NaN alpha":       sparsekernel.Laplacian(linear, math.NaN()),
		"negative a":      sparsekernel.Sigmoid(linear, -1, 0),
		"nil operand":     sparsekernel.Sum(linear, nil),
		"nil map":         sparsekernel.Compose[[]float64](linear, nil),
		"overflow":        sparsekernel.Exp(sparsekernel.Scale(1e3, linear)),
		"nil":             nil,
	} {
		if _, err := sparsekernel.Gram(t.Context(), k, [][]float64{{1}, {2}}, sparsekernel.Options{}); err == nil {
			t.Errorf("%s gave no error", name)
		}
	}
	_, lengths := linear.Eval([]float64{1}, nil)
	_, zero := sparsekernel.Expression{}.Kernel()
	_, empty := sparsekernel.Gram(t.Context(), linear, nil, sparsekernel.Options{})
	_, none := sparsekernel.Eigenvalues(t.Context(), nil, sparsekernel.Options{})
	unsorted := corpora.Document{Vector: []corpora.Component{{Index: 2, Value: 1}, {Index: 1, Value: 1}}}
	_, order := must(must(sparsekernel.Parse("linear")).Kernel()).Eval(unsorted, unsorted)
	for i, err := range []error{lengths, zero, empty, none, order} {
		if err == nil {
			t.Errorf("case %d gave no error", i)
		}
	}
}

func TestQuadraticWorkIsRefusedBeforeItStarts(t *testing.T) {
	never := sparsekernel.Func[int](func(int, int) float64 { t.Error("the kernel was called"); return 0 })
	many := make([]int, 100_000)
	_, square := sparsekernel.Gram(t.Context(), never, many, sparsekernel.Options{})
	_, rows := must(sparsekernel.NewIndex(t.Context(), never, many, sparsekernel.Options{})).Rows(t.Context(), many)
	_, long := value("subsequence(3)", strings.Repeat("long ", 200_000), "short")
	small := must(sparsekernel.Gram(t.Context(), sparsekernel.Linear(), make([][]float64, 100), sparsekernel.Options{}))
	_, eigen := sparsekernel.Eigenvalues(t.Context(), small, sparsekernel.Options{MaxSteps: 1e5})
	for err, says := range map[error]string{square: "80 GB", rows: "Options.Memory", long: "Options.MaxSteps", eigen: "Options.MaxSteps"} {
		if err == nil || !strings.Contains(strings.Replace(err.Error(), "80.0", "80", 1), says) {
			t.Errorf("got %v, want %s", err, says)
		}
	}
}

func TestGramStopsWithItsContext(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	k := sparsekernel.Func[int](func(int, int) float64 { cancel(); return 0 })
	if _, err := sparsekernel.Gram(ctx, k, make([]int, 100), sparsekernel.Options{}); !errors.Is(err, context.Canceled) {
		t.Errorf("got %v", err)
	}
}
