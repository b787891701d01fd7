package expr_test

import (
	"errors"
	"math"
	"reflect"
	"strings"
	"testing"

	"github.com/doccls/doccls/internal/app/flags"

	"pgregory.net/rapid"

	"github.com/doccls/doccls/internal/kernel/expr"
	"github.com/doccls/doccls/internal/kernel/expr/exprtest"
)

func parse(t *testing.T, s string) expr.Node {
	t.Helper()
	n, err := expr.Parse(s)
	if err != nil {
		t.Fatal(err)
	}
	return n
}

func TestPrintingThenParsingGivesAnEqualExpression(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		n := exprtest.Kernel(t, 5)
		if rapid.Bool().Draw(t, "sigmoid") {
			n = expr.Sigmoid{Of: n, A: rapid.Float64Range(0, 1e300).Draw(t, "a")}
		}
		if back, err := expr.Parse(n.String()); err != nil || !reflect.DeepEqual(back, n) {
			t.Fatalf("%v came back as %v, %v", n, back, err)
		}
	})
}

func TestSpellingsPrintInOneForm(t *testing.T) {
	for _, c := range [][2]string{
		{" words ( n = 1 .. 3 ) ", "words(1..3)"},
		{"words(2..2, tf=log, idf=1)", "words(2, weight=tfidf)"},
		{"chars(2..5, weight=binary, idf=.5, inword=true)", "chars(2..5, inword=true, tf=binary, idf=0.5)"},
		{"poly(linear())", "poly(linear, degree=2, c=1)"},
		{"poly(c=0, kernel=linear, degree=3)", "poly(linear, degree=3, c=0)"},
		{"gaussian(linear, 2)", "gaussian(linear, sigma=2)"},
		{"(sigmoid(linear))", "sigmoid(linear, a=1, b=0)"},
		{"linear*2*linear^2*1.5 + linear", "3*linear * linear^2 + linear"},
		{"((linear+linear))^2", "(linear + linear)^2"},
		{"series(linear, 1, a1=2e-1)", "series(linear, 1, 0.2)"},
		{"field(subject, subsequence(2, unit='words'))", `field("subject", subsequence(2, decay=0.5, unit=words))`},
		{"mismatch(3, 1, acgt)", `mismatch(3, 1, alphabet="acgt")`},
	} {
		if got := parse(t, c[0]).String(); got != c[1] {
			t.Errorf("%s prints as %s, want %s", c[0], got, c[1])
		}
	}
}

func TestErrorsPointAtTheColumnAndSayWhatToDo(t *testing.T) {
	for _, c := range []struct {
		source string
		column int
		says   string
	}{
		{"", 1, "expected a kernel"},
		{"norm(wrods(3))", 6, "did you mean words?"},
		{"rbf(linear)", 1, "did you mean gaussian?"},
		{"gaussian(linear, sigm=1)", 18, "did you mean sigma?"},
		{"gaussian(linear, gamma=1)", 18, "1/√(2·gamma)"},
		{"gaussian(linear, sigma=0)", 24, "greater than 0"},
		{"words(1, weight=tfdf)", 17, "did you mean tfidf?"},
		{"words(1, weight=tfidf, idf=2)", 28, "already set"},
		{"words(1-3)", 8, "two dots"},
		{"words(1,3)", 9, "two dots"},
		{"words(3..1)", 10, "from 3 to 64"},
		{"words(0)", 7, "from 1 to 64"},
		{"words", 1, "as in words(1..3"},
		{"words(1, inword=true)", 1, "applies to chars"},
		{"norm(words(3)", 5, "never closed"},
		{"words(3))", 9, "closes nothing"},
		{"-1*words(1)", 1, "K(x,x) negative"},
		{"words(1) - words(2)", 10, "K(x,x) negative"},
		{"words(1) + -0.5*words(2)", 12, "K(x,x) negative"},
		{"poly(linear, c=-1)", 16, "positive semi-definite"},
		{"series(linear, 1, -1)", 19, "positive semi-definite"},
		{"series(linear)", 1, "needs its argument a0"},
		{"linear^0.5", 8, "whole number"},
		{"linear + 1", 10, "poly(K, degree=1, c=1)"},
		{"2 words(1)", 3, "put *"},
		{"linear/2", 7, "no division"},
		{"1e999*linear", 1, "too large"},
		{"subsequence(2, decay=1.5)", 22, "at most 1"},
		{"mismatch(2, 3)", 13, "from 0 to 2"},
		{"norm(sigmoid(linear))", 6, "outermost"},
		{"sigmoid(sigmoid(linear))", 9, "outermost"},
		{`field("é", linear)`, 12, "numeric row"},
		{`field("a, words(1))`, 7, "never closed"},
		{"poly(linear, 2, degree=3)", 17, "twice"},
		{"norm(linear, 2)", 14, "too many"},
	} {
		_, err := expr.Parse(c.source)
		if e, ok := errors.AsType[*expr.Error](err); !ok || e.Column != c.column || !strings.Contains(e.Problem.Error(), c.says) {
			t.Errorf("%s: got %v, want column %d and %q", c.source, err, c.column, c.says)
		}
	}
}

func TestErrorShowsACaretAndNoControlCode(t *testing.T) {
	_, err := expr.Parse("linear +\t\x1b")
	if want := "\n  linear +  \n           ^"; !strings.HasSuffix(err.Error(), want) || strings.Contains(err.Error(), "\x1b") {
		t.Errorf("got %q", err)
	}
}

func TestDepthIsLimitedUnlessLifted(t *testing.T) {
	nested := func(n int) string { return strings.Repeat("norm(", n) + "linear" + strings.Repeat(")", n) }
	parse(t, nested(64))
	for _, s := range []string{nested(65), strings.Repeat("(", 1e6)} {
		if _, err := expr.Parse(s); err == nil || !strings.Contains(flags.Message(err), "--max-kernel-depth") {
			t.Errorf("got %v", err)
		}
	}
	if _, err := expr.ParseDepth(nested(65), 65); err != nil {
		t.Error(err)
	}
}

func TestDimensionsCountTheFeatures(t *testing.T) {
	sizes := expr.Sizes{Words: 100_000, Chars: 27, Coordinates: 2}
	for source, want := range map[string]float64{
		"words(3)":                        1e15,
		"norm(chars(1..2)) + 2*linear":    27 + 27*27 + 2,
		"linear^2":                        3,  // x², xy, y²
		"poly(linear, degree=2, c=1)":     6,  // C(2+2, 2)
		"poly(linear, degree=5, c=1)":     21, // C(2+5, 5)
		"series(linear, 1, 0, 1)":         4,
		"linear * chars(1)":               54,
		"subsequence(3)":                  27 * 27 * 27,
		`mismatch(5, 1, alphabet="acgt")`: 1024,
		"gaussian(linear) + linear":       math.Inf(1),
	} {
		got := math.Pow(10, expr.Dimensions(parse(t, source), sizes))
		if got != want && !(math.Abs(got/want-1) < 1e-12) {
			t.Errorf("%s has %v dimensions, want %v", source, got, want)
		}
	}
}

func TestExplicitFormScalesEachLeaf(t *testing.T) {
	form, ok := expr.Explicit(parse(t, `norm(4*words(1) + 9*norm(field("f", chars(2)))) + norm(linear)`))
	if !ok || len(form.Leaves) != 3 || form.Leaves[1].(expr.Grams).Field != "f" || form.Leaves[2] != (expr.Linear{}) {
		t.Fatalf("got %+v", form)
	}
	// The outer norm divides by √(4·4 + 9) = 5, the inner by √100.
	scales := make([]float64, 3)
	form.Scales([]float64{4, 100, 0}, scales)
	for l, want := range []float64{2.0 / 5, 3.0 / 10 / 5, 0} {
		if math.Abs(scales[l]-want) > 1e-15 {
			t.Errorf("scale %d is %v, want %v", l, scales[l], want)
		}
	}
	for _, source := range []string{"linear^2", "norm(words(1) * words(2))", "words(1) + subsequence(2)"} {
		if _, ok := expr.Explicit(parse(t, source)); ok {
			t.Errorf("%s has no explicit form", source)
		}
	}
}

func FuzzParse(f *testing.F) {
	f.Add(`sigmoid(2*field("s\n", norm(words(1..3, weight=tfidf, min_df=2)))^2 + series(linear, 1, a1=.5e1), b=1)`)
	f.Add(`poly(mismatch(5, 1, 'acgt') * (subsequence(k=2, unit=words) + exp(chars(2, inword=true))), 3, 0)`)
	f.Fuzz(func(t *testing.T, source string) {
		n, err := expr.Parse(source)
		if err != nil {
			if lines := strings.Count(err.Error(), "\n"); lines != 2 {
				t.Fatalf("the error has %d line breaks: %v", lines, err)
			}
			return
		}
		if back, err := expr.Parse(n.String()); err != nil || !reflect.DeepEqual(back, n) {
			t.Fatalf("%v came back as %v, %v", n, back, err)
		}
	})
}
