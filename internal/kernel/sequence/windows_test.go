package sequence

import (
	"context"
	"errors"
	"math/rand/v2"
	"testing"
)

func randomDNA(seed uint64, n int) []uint64 {
	r, symbols := rand.New(rand.NewPCG(seed, 0)), make([]uint64, n)
	for i := range symbols {
		symbols[i] = uint64("acgt"[r.IntN(4)])
	}
	return symbols
}

// These are long enough to be compared in several pieces.
func TestLongWindowComparisonsEqualTheDirectSumAndCanBeStopped(t *testing.T) {
	k, symbols := NewGapped(11, 4, false), randomDNA(1, 300_000)
	symbols[1000] = Foreign
	x, y := k.Prepare(symbols), k.Prepare(randomDNA(2, 240))
	want, _ := k.Direct(t.Context(), x.Symbols, y.Symbols)
	for _, pair := range [][2]*String{{x, y}, {y, x}} {
		if got, err := k.Compare(t.Context(), pair[0], pair[1], nil); got != want || err != nil {
			t.Errorf("got %v, %v; want %v", got, err, want)
		}
	}
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	if _, err := k.Compare(ctx, x, x, nil); !errors.Is(err, context.Canceled) {
		t.Errorf("got %v", err)
	}
}

func BenchmarkGapped(b *testing.B) {
	k := NewGapped(11, 4, true)
	x, y := k.Prepare(randomDNA(1, 100)), k.Prepare(randomDNA(2, 100))
	b.Run("vectors", func(b *testing.B) {
		for b.Loop() {
			_, _ = k.Compare(b.Context(), x, y, nil)
		}
	})
	b.Run("direct", func(b *testing.B) {
		for b.Loop() {
			_, _ = k.Direct(b.Context(), x.Symbols, y.strands)
		}
	})
}
