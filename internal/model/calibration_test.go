package model

import (
	"cmp"
	"slices"
	"testing"

	"pgregory.net/rapid"
)

func TestTopIsTheStartOfAStableSort(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		values := rapid.SliceOf(rapid.SampledFrom([]float64{-2, -1, 0, 0.5, 3})).Draw(t, "values")
		k := rapid.IntRange(1, len(values)+2).Draw(t, "k")
		order := make([]int32, len(values))
		for i := range order {
			order[i] = int32(i)
		}
		slices.SortStableFunc(order, func(a, b int32) int { return cmp.Compare(values[b], values[a]) })
		if got, want := Top(values, k), order[:min(k, len(order))]; !slices.Equal(got, want) {
			t.Fatalf("got %v, want %v", got, want)
		}
	})
}
