package sparsekernel_test

import (
	"errors"
	"math"
	"reflect"
	"strings"
	"sync/atomic"
	"testing"

	"pgregory.net/rapid"

	"github.com/doccls/doccls/corpora"
	"github.com/doccls/doccls/internal/dev/testenv"
	"github.com/doccls/doccls/internal/kernel/expr"
	"github.com/doccls/doccls/internal/kernel/expr/exprtest"
	"github.com/doccls/doccls/internal/kernel/fitted"
	"github.com/doccls/doccls/sparsekernel"
)

func TestCombinatorsBuildTheParsersTreeAndItsValues(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		n, docs := draw(t)
		if len(expr.Fields(n)) > 0 { // no combinator names a field
			return
		}
		k := combine(n, "", docs)
		if got := fitted.Compile(k).Kernel().Expression(); !reflect.DeepEqual(got, n) {
			t.Fatalf("got %v, want %v", got, n)
		}
		got, want := must(sparsekernel.Gram(background, k, docs, defaults)), must(sparsekernel.Gram(background, fit(n, docs), docs, defaults))
		if !reflect.DeepEqual(got, want) {
			t.Fatalf("%v: got %v, want %v", n, got, want)
		}
	})
}

func TestAMixWithACallersKernelKeepsItsIndexAndFollowsTheFormula(t *testing.T) {
	lengths := sparsekernel.Func[corpora.Document](func(x, y corpora.Document) float64 { return float64(len(x.Text) * len(y.Text)) })
	rapid.Check(t, func(t *rapid.T) {
		docs := exprtest.Documents(t, 5, 2)
		words, other := fit(must(expr.Parse("words(1, idf=1)")), docs), fit(exprtest.Kernel(t, 1), docs)
		k := sparsekernel.Normalize(sparsekernel.Sum(words, lengths, sparsekernel.Product(lengths, other)))
		sum := func(x, y corpora.Document) float64 {
			return must(words.Eval(x, y)) + lengths(x, y)*(1+must(other.Eval(x, y)))
		}
		g, index := must(sparsekernel.Gram(background, k, docs, defaults)), must(sparsekernel.NewIndex(background, k, docs, defaults))
		x, row := docs[0], must(index.Row(background, docs[0]))
		for j, y := range docs {
			want := sum(x, y) / math.Sqrt(max(sum(x, x)*sum(y, y), 1e-300))
			if got := must(k.Eval(x, y)); math.Abs(got-want) > 1e-12 || g.At(0, j) != got || row[j] != got {
				t.Fatalf("entry %d is %v, %v and %v, want %v", j, got, g.At(0, j), row[j], want)
			}
		}
		compiled := fitted.Compile(sparsekernel.Sum(lengths, words))
		if must(compiled.Kernel().Collect(background, must(compiled.Points(background, docs, 1)), 1)).Features() == 0 {
			t.Fatal("the words are not indexed")
		}
	})
}

func TestACallersKernelIsAskedOnlyForTheValuesThatAreNeeded(t *testing.T) {
	var calls atomic.Int64
	counted := sparsekernel.Func[int](func(x, y int) float64 { calls.Add(1); return float64(x * y) })
	must(sparsekernel.Gram(t.Context(), sparsekernel.Gaussian(sparsekernel.Normalize(counted), 1), make([]int, 10), defaults))
	if want := int64(10*11/2 + 10); calls.Load() != want {
		t.Errorf("it was called %d times, want %d", calls.Load(), want)
	}
	// exp(K(x,x)) overflows, but nothing asks for it.
	if got, err := sparsekernel.Exp(counted).Eval(1000, 0); got != 1 || err != nil {
		t.Errorf("got %v, %v", got, err)
	}
}

func TestAnOverflowDoesNotHideBehindAFunction(t *testing.T) {
	apart := sparsekernel.Func[int](func(x, y int) float64 { return float64(1000 * (x - y) * (x - y)) })
	k := sparsekernel.Sigmoid(sparsekernel.Exp(apart), 1, 0)
	_, pair := k.Eval(0, 1)
	_, matrix := sparsekernel.Gram(t.Context(), k, []int{0, 1}, defaults)
	if !errors.Is(pair, sparsekernel.ErrNotFinite) || !errors.Is(matrix, sparsekernel.ErrNotFinite) {
		t.Errorf("got %v and %v", pair, matrix)
	}
}

func TestACallersErrorNamesTheInputs(t *testing.T) {
	_, err := sparsekernel.Gram(t.Context(), sparsekernel.Normalize(sparsekernel.Linear()), [][]float64{{1}, {1, 2}}, defaults)
	if err == nil || !strings.Contains(err.Error(), "inputs 0 and 1: the vectors have different lengths") {
		t.Errorf("got %v", err)
	}
}

func TestEmptySumsAndProductsAreTheirIdentities(t *testing.T) {
	sum, product := must(sparsekernel.Sum[int]().Eval(1, 2)), must(sparsekernel.Product[int]().Eval(1, 2))
	if sum != 0 || product != 1 {
		t.Errorf("got %v and %v", sum, product)
	}
}

// BenchmarkGram computes one matrix of 2,000 reviews, from an expression and from the combinators.
func BenchmarkGram(b *testing.B) {
	var docs []corpora.Document
	for doc, err := range corpora.Open(testenv.Shared(b, "corpora/imdb/train.jsonl.gz")) {
		docs = append(docs, must(doc, err))
		if len(docs) == 2000 {
			break
		}
	}
	parse := func(source string) kernel { return fit(must(expr.Parse(source)), docs) }
	words, chars := parse("words(1..3, weight=tfidf)"), parse("chars(4)")
	sum := sparsekernel.Sum(sparsekernel.Normalize(words), sparsekernel.Scale(0.5, sparsekernel.Normalize(chars)))
	for _, c := range []struct {
		name string
		k    kernel
	}{
		{"norm/parsed", parse("norm(words(1..3, weight=tfidf))")},
		{"norm/combinators", sparsekernel.Normalize(words)},
		{"gaussian/parsed", parse("gaussian(norm(words(1..3, weight=tfidf)) + 0.5*norm(chars(4)))")},
		{"gaussian/combinators", sparsekernel.Gaussian(sum, 1)},
	} {
		b.Run(c.name, func(b *testing.B) {
			for b.Loop() {
				must(sparsekernel.Gram(b.Context(), c.k, docs, sparsekernel.Options{Threads: 1}))
			}
		})
	}
}
