package fitted_test

import (
	"context"
	"errors"
	"math"
	"slices"
	"testing"

	"pgregory.net/rapid"

	"github.com/doccls/doccls/corpora"
	"github.com/doccls/doccls/internal/base/setting"
	"github.com/doccls/doccls/internal/base/wire"
	"github.com/doccls/doccls/internal/kernel/expr"
	"github.com/doccls/doccls/internal/kernel/expr/exprtest"
	"github.com/doccls/doccls/internal/kernel/fitted"
)

var background = context.Background()

func must[T any](v T, err error) T {
	if err != nil {
		panic(err)
	}
	return v
}

func fit(n expr.Node, docs []corpora.Document, limits fitted.Limits) *fitted.Gram {
	_, classes := fitted.Classes(docs)
	k, points, err := must(fitted.Plan(background, n, docs, limits)).Fit(background, classes)
	return must(must(k, err).Gram(background, must(points()), 1))
}

func row(c *fitted.Collection, doc corpora.Document) []float64 {
	values := make([]float64, c.Len())
	must(c.Query(must(c.Point(background, doc))).Row(background, 0, values))
	return values
}

func TestGramRowsSubsetsAndDecodedCollectionsEqualPairValues(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		n, docs := exprtest.Kernel(t, rapid.IntRange(0, 3).Draw(t, "depth")), exprtest.Documents(t, 6, 2)
		g := fit(n, docs, fitted.Limits{})
		i, from := rapid.IntRange(0, 5).Draw(t, "row"), rapid.IntRange(0, 5).Draw(t, "from")
		var want []float64
		for _, doc := range docs {
			want = append(want, must(g.Kernel().Eval(docs[i], doc)))
		}
		got := make([]float64, 6-from)
		err := g.Row(background, i, from, got)
		if err != nil || !slices.Equal(got, want[from:]) {
			t.Fatalf("%v: got %v, %v; want %v", n, got, err, want[from:])
		}

		var w wire.Writer
		g.Subset([]int{1, 4}, rapid.Bool().Draw(t, "prune")).Encode(&w)
		r := wire.NewReader(w.Bytes)
		loaded := must(fitted.Decode(r, n, 2), r.Err())
		if got := row(loaded, docs[i]); !slices.Equal(got, []float64{want[1], want[4]}) {
			t.Fatalf("%v: the subset gives %v of %v", n, got, want)
		}
	})
}

func TestVectorKeepsTheLengthOfUnknownFeaturesUnderAFunction(t *testing.T) {
	g := fit(must(expr.Parse("gaussian(words(1))")), []corpora.Document{{Text: "cat"}}, fitted.Limits{})
	got := must(g.Vector(corpora.Document{Text: "cat cat dog rat"}))
	if want := []corpora.Component{{Index: 1, Value: 2}, {Index: 2, Value: math.Sqrt2}}; !slices.Equal(got, want) {
		t.Errorf("got %v, want %v", got, want)
	}
}

func TestALongTextIsRefusedByTheLimitOfItsOwnKernel(t *testing.T) {
	strict := must(fitted.New(must(expr.Parse("subsequence(2)")), fitted.Limits{Steps: 100}))
	combined := fitted.Combine(func(of []expr.Node) expr.Node { return expr.Norm{Of: of[0]} }, []fitted.Evaluator[corpora.Document]{strict})
	short, long := corpora.Document{Text: "cat"}, corpora.Document{Text: "the cat sat on the mat"}
	for _, k := range []fitted.Evaluator[corpora.Document]{strict, combined} {
		must(k.Eval(short, short))
		_, err := k.Eval(short, long)
		if e, ok := errors.AsType[*setting.Error](err); !ok || !slices.Contains(e.Settings, setting.MaxSteps) {
			t.Errorf("got %v", err)
		}
	}
}
