package sparsekernel_test

import (
	"context"
	"math"
	"strings"
	"testing"

	"gonum.org/v1/gonum/mat"
	"pgregory.net/rapid"

	"github.com/doccls/doccls/corpora"
	"github.com/doccls/doccls/internal/kernel/expr"
	"github.com/doccls/doccls/internal/kernel/expr/exprtest"
	"github.com/doccls/doccls/sparsekernel"
)

type kernel = sparsekernel.Kernel[corpora.Document]

var (
	background = context.Background()
	defaults   = sparsekernel.Options{}
)

func fit(n expr.Node, docs []corpora.Document) kernel {
	return must(must(sparsekernel.Parse(n.String())).Fit(background, docs, defaults))
}

func draw(t *rapid.T) (expr.Node, []corpora.Document) {
	return exprtest.Kernel(t, rapid.IntRange(0, 3).Draw(t, "depth")), exprtest.Documents(t, rapid.IntRange(2, 12).Draw(t, "n"), 2)
}

func TestKernelsAreSymmetricAndIndexRowsEqualPairwiseValues(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		n, docs := draw(t)
		k := fit(n, docs)
		opts := sparsekernel.Options{Threads: rapid.IntRange(1, 3).Draw(t, "threads")}
		g := must(sparsekernel.Gram(background, k, docs, opts))
		index := must(sparsekernel.NewIndex(background, k, docs, opts))
		strangers := exprtest.Documents(t, 2, 1)
		rows := must(index.Rows(background, strangers))
		row := must(index.Row(background, strangers[1]))
		for j, y := range docs {
			for i, x := range docs {
				if want := must(k.Eval(x, y)); g.At(i, j) != want {
					t.Fatalf("%v: entry (%d, %d) is %v, want %v", n, i, j, g.At(i, j), want)
				}
			}
			if want := must(k.Eval(y, strangers[1])); row[j] != want || rows.At(1, j) != want {
				t.Fatalf("%v: entry %d is %v and %v, want %v", n, j, row[j], rows.At(1, j), want)
			}
		}
	})
}

func TestGramMatricesArePositiveSemidefiniteAndFactor(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		n, docs := draw(t)
		g := must(sparsekernel.Gram(background, fit(n, docs), docs, defaults))
		values := must(sparsekernel.Eigenvalues(background, g, defaults))
		greatest := values[len(values)-1]
		if values[0] < -1e-12*greatest || !sparsekernel.PositiveSemidefinite(values) {
			t.Fatalf("%v has the eigenvalues %v", n, values)
		}
		v := must(sparsekernel.Coordinates(background, g, defaults))
		var product mat.Dense
		if product.Mul(v.T(), v); !mat.EqualApprox(&product, g, 1e-10*greatest) {
			t.Fatalf("%v: VᵀV is\n%v\nwant\n%v", n, mat.Formatted(&product), mat.Formatted(g))
		}
	})
}

// On the points 1 and 2 the determinant is tanh 1 · tanh 4 − tanh² 2 < 0.
func TestSigmoidIsNotPositiveSemidefinite(t *testing.T) {
	g := must(sparsekernel.Gram(background, sparsekernel.Sigmoid(sparsekernel.Linear(), 1, 0), [][]float64{{1}, {2}}, defaults))
	values := must(sparsekernel.Eigenvalues(background, g, defaults))
	determinant := math.Tanh(1)*math.Tanh(4) - math.Tanh(2)*math.Tanh(2)
	if sparsekernel.PositiveSemidefinite(values) || math.Abs(values[0]*values[1]-determinant) > 1e-12 {
		t.Errorf("the eigenvalues are %v", values)
	}
	if _, err := sparsekernel.Coordinates(background, g, defaults); err == nil {
		t.Error("an indefinite matrix got coordinates")
	}
	if must(sparsekernel.Parse("sigmoid(linear)")).PositiveSemidefinite() {
		t.Error("the expression claims to be positive semi-definite")
	}
}

func TestNormalisedValuesAreCosines(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		n, docs := draw(t)
		raw := must(sparsekernel.Gram(background, fit(n, docs), docs, defaults))
		g := must(sparsekernel.Gram(background, fit(expr.Norm{Of: n}, docs), docs, defaults))
		for i := range docs {
			if diagonal := g.At(i, i); raw.At(i, i) > 0 && diagonal != 1 || raw.At(i, i) == 0 && diagonal != 0 {
				t.Fatalf("%v: K(x,x) = %v is normalised to %v", n, raw.At(i, i), diagonal)
			}
			for j := range docs {
				lengths := math.Sqrt(raw.At(i, i)) * math.Sqrt(raw.At(j, j))
				if c := g.At(i, j); !(math.Abs(c) <= 1) || math.Abs(c*lengths-raw.At(i, j)) > 1e-12*lengths {
					t.Fatalf("%v: %v over %v is normalised to %v", n, raw.At(i, j), lengths, c)
				}
			}
		}
	})
}

// combine builds n from its bases with the generic algebra.
func combine(n expr.Node, field string, docs []corpora.Document) kernel {
	if f, ok := n.(expr.Field); ok {
		field = f.Name
	}
	var of []kernel
	for _, o := range expr.Operands(n) {
		of = append(of, combine(o, field, docs))
	}
	switch n := n.(type) {
	case expr.Field:
		return of[0]
	case expr.Sum:
		return sparsekernel.Sum(of...)
	case expr.Product:
		return sparsekernel.Product(of...)
	case expr.Scale:
		return sparsekernel.Scale(n.Weight, of[0])
	case expr.Power:
		return sparsekernel.Power(of[0], n.Degree)
	case expr.Norm:
		return sparsekernel.Normalize(of[0])
	case expr.Intersection:
		if field == "" { // under a field the operand is composed, which hides its counts
			return sparsekernel.Intersection(of[0])
		}
	case expr.Poly:
		return sparsekernel.Polynomial(of[0], n.Degree, n.C)
	case expr.Gaussian:
		return sparsekernel.Gaussian(of[0], n.Sigma)
	case expr.Laplacian:
		return sparsekernel.Laplacian(of[0], n.Alpha)
	case expr.Exp:
		return sparsekernel.Exp(of[0])
	case expr.Series:
		return sparsekernel.Series(of[0], n.Coefficients...)
	case expr.Sigmoid:
		return sparsekernel.Sigmoid(of[0], n.A, n.B)
	}
	if field == "" {
		return fit(n, docs)
	}
	view := func(d corpora.Document) corpora.Document {
		text, _ := d.Field(field)
		return corpora.Document{Text: text, Labels: d.Labels}
	}
	var views []corpora.Document
	for _, d := range docs {
		views = append(views, view(d))
	}
	return sparsekernel.Compose(fit(n, views), view)
}

func TestExpressionsEqualTheGenericAlgebra(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		n, docs := draw(t)
		if rapid.Bool().Draw(t, "sigmoid") {
			n = expr.Sigmoid{Of: n, A: 0.01, B: 0.5}
		}
		got, want := must(fit(n, docs).Eval(docs[0], docs[1])), must(combine(n, "", docs).Eval(docs[0], docs[1]))
		if math.Abs(got-want) > 1e-9*max(1, math.Abs(want)) {
			t.Fatalf("%v is %v, want %v", n, got, want)
		}
	})
}

func TestSpectrumEqualsExplicitInnerProduct(t *testing.T) {
	counts := func(words []string, n int) map[string]float64 {
		m := map[string]float64{}
		for i := 0; i+n <= len(words); i++ {
			m[strings.Join(words[i:i+n], " ")]++
		}
		return m
	}
	words := rapid.SliceOfN(rapid.SampledFrom([]string{"a", "b", "ab", "été"}), 0, 30)
	rapid.Check(t, func(t *rapid.T) {
		x, y := words.Draw(t, "x"), words.Draw(t, "y")
		var want float64
		for n, weight := range []float64{1: 1, 2: 1, 3: 0.5} {
			others := counts(y, n)
			for gram, count := range counts(x, n) {
				want += weight * count * others[gram]
			}
		}
		if got := must(value("words(1..2) + 0.5*words(3)", strings.Join(x, " "), strings.Join(y, "\n"))); got != want {
			t.Fatalf("got %v, want %v", got, want)
		}
	})
}

func TestSeriesAndPowersFollowTheirFormulas(t *testing.T) {
	x, y := []float64{1, 2}, []float64{-3, 0.5} // ⟨x,y⟩ = −2
	linear := sparsekernel.Linear()
	for want, k := range map[float64]sparsekernel.Kernel[[]float64]{
		1 - 2*2 + 0.5*-8: sparsekernel.Series(linear, 1, 2, 0, 0.5),
		-32:              sparsekernel.Power(linear, 5),
		1:                sparsekernel.Power(linear, 0),
		math.Tanh(-0.75): sparsekernel.Sigmoid(linear, 0.5, 0.25),
	} {
		if got := must(k.Eval(x, y)); got != want {
			t.Errorf("got %v, want %v", got, want)
		}
	}
}
