package support_test

import (
	"bytes"
	"context"
	"fmt"
	"math/rand/v2"
	"reflect"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/doccls/doccls/corpora"
	"github.com/doccls/doccls/internal/kernel/expr"
	"github.com/doccls/doccls/internal/kernel/fitted"
	"github.com/doccls/doccls/internal/model/support"
)

// checkStored stores n documents of up to so many words, and two machines over them.
func checkStored(t rapid.TB, kernel string, n, words int, seed uint64) {
	ctx, node, random := context.Background(), must(expr.Parse(kernel)), rand.New(rand.NewPCG(seed, 1))
	docs, keys, machines := make([]corpora.Document, n), make([]string, n), make([]support.Machine, 2)
	for i := range docs {
		var text strings.Builder
		for range words * min(1, (i+1)%5) { // every fifth is empty
			fmt.Fprintf(&text, "w%d ", random.IntN(1+random.IntN(n*words)))
		}
		docs[i], keys[i] = corpora.Document{Text: text.String(), Labels: []string{"ab"[i%2:]}}, strings.Repeat("k", i%18)
		f := &machines[min(1, i%3)]
		f.Support, f.Coefficients = append(f.Support, int32(i)), append(f.Coefficients, random.NormFloat64())
	}
	_, classes := fitted.Classes(docs)
	k, points, err := must(fitted.Plan(ctx, node, docs, fitted.Limits{})).Fit(ctx, classes)
	built := support.NewModel(machines, must(must(k, err).Collect(ctx, must(points()), 1)), keys)
	loaded, err := support.Decode(built.Bytes(), node, 2)
	if err != nil {
		t.Fatal(err)
	}
	if !reflect.DeepEqual(loaded.Machines(), machines) || !slices.Equal(loaded.SupportVectors(), keys) || !bytes.Equal(loaded.Bytes(), built.Bytes()) {
		t.Fatal("the machines, the keys or the bytes changed")
	}
	got, want := make([]float64, 2), make([]float64, 2)
	for _, doc := range []corpora.Document{docs[n-1], {Text: "w0 w1 unheard"}} {
		must(built.Score(ctx, doc, want))
		must(loaded.Score(ctx, doc, got))
		if !slices.Equal(got, want) {
			t.Fatalf("the scores are %v, and were %v", got, want)
		}
	}
}

func TestSupportVectorsSurviveStoringAtEachSize(t *testing.T) {
	kernels := []string{"gaussian(norm(words(1..2, weight=tfidf)))", "words(1, contrast=0.5, min_df=2)^2", "norm(subsequence(1, unit=words))"}
	edgy := func(most int) *rapid.Generator[int] {
		return rapid.Custom(func(t *rapid.T) int {
			return max(1, 1<<rapid.IntRange(0, most).Draw(t, "power")+rapid.IntRange(-1, 1).Draw(t, "offset"))
		})
	}
	rapid.Check(t, func(t *rapid.T) {
		n, words := edgy(8).Draw(t, "documents"), edgy(3).Draw(t, "words")
		if rapid.Bool().Draw(t, "few and long") {
			n, words = words, n
		}
		checkStored(t, rapid.SampledFrom(kernels).Draw(t, "kernel"), n, words, rapid.Uint64().Draw(t, "seed"))
	})
	if !testing.Short() {
		checkStored(t, kernels[0], 1<<16+1, 2, 1)
		checkStored(t, kernels[0], 2, 1<<16+1, 1)
	}
}
