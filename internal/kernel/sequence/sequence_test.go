package sequence

import (
	"context"
	"errors"
	"math"
	"math/big"
	"slices"
	"testing"

	"pgregory.net/rapid"
)

func symbols(t *rapid.T, most int, choices ...uint64) []uint64 {
	return rapid.SliceOfN(rapid.SampledFrom(choices), 0, most).Draw(t, "symbols")
}

// subsequences lists the features by trying every set of positions.
func subsequences(s []uint64, k int, decay float64) map[string]float64 {
	features := map[string]float64{}
	for set := range 1 << len(s) {
		var u []byte
		var at []int
		for i := range s {
			if set>>i&1 == 1 {
				u, at = append(u, byte(s[i])), append(at, i)
			}
		}
		if len(u) == k {
			features[string(u)] += math.Pow(decay, float64(at[k-1]-at[0]+1))
		}
	}
	return features
}

func TestSubsequenceEqualsExplicitInnerProduct(t *testing.T) {
	var table Table
	rapid.Check(t, func(t *rapid.T) {
		k := Subsequence{rapid.IntRange(1, 10).Draw(t, "k"), rapid.Float64Range(0.05, 1).Draw(t, "decay")}
		a, b := symbols(t, 4, 1, 2, 3), symbols(t, 4, 1, 2, 4)
		middle := symbols(t, 5, 1, 2) // shared, so that long subsequences match too
		a, b = slices.Concat(a, middle, middle[:len(middle)/2]), slices.Concat(middle, b, middle[:len(middle)/2])
		var want float64
		others := subsequences(b, k.K, k.Decay)
		for u, v := range subsequences(a, k.K, k.Decay) {
			want += v * others[u]
		}
		x, y := k.Prepare(a), k.Prepare(b)
		got, _ := k.Scaled(context.Background(), x, y, &table)
		if back, _ := k.Scaled(context.Background(), y, x, &table); back != got {
			t.Fatalf("%v one way and %v the other", got, back)
		}
		if got *= k.Factor(x) * k.Factor(y); !(math.Abs(got-want) <= 1e-12*want) {
			t.Fatalf("got %v, want %v", got, want)
		}
	})
}

// With no decay, n equal symbols have the one feature C(n, k).
func TestSubsequenceOfOneSymbolIsASquaredBinomial(t *testing.T) {
	for _, c := range [][2]int{{12, 6}, {12, 9}, {40, 13}, {300, 64}} {
		k := Subsequence{K: c[1], Decay: 1}
		x := k.Prepare(make([]uint64, c[0]))
		scaled, _ := k.Scaled(t.Context(), x, x, new(Table))
		want, _ := new(big.Int).Binomial(int64(c[0]), int64(c[1])).Float64()
		if got := math.Sqrt(scaled) * k.Factor(x); !(math.Abs(got/want-1) < 1e-12) {
			t.Errorf("C(%d, %d) came out as %v, want %v", c[0], c[1], got, want)
		}
	}
}

// neighbours lists the features by trying every k-gram over the alphabet.
func neighbours(s []uint64, k, m, letters int) []float64 {
	features := make([]float64, int(math.Pow(float64(letters), float64(k))))
	for u := range features {
		for i := 0; i+k <= len(s); i++ {
			distance, rest := 0, u
			for _, letter := range s[i : i+k] {
				if letter != uint64(rest%letters) {
					distance++
				}
				rest /= letters
			}
			if distance <= m && !slices.Contains(s[i:i+k], Foreign) {
				features[u]++
			}
		}
	}
	return features
}

func TestMismatchEqualsExplicitInnerProduct(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		letters, k := rapid.IntRange(1, 4).Draw(t, "letters"), rapid.IntRange(1, 6).Draw(t, "k")
		m := rapid.IntRange(0, k).Draw(t, "m")
		alphabet := slices.Repeat([]uint64{0, 1, 2, 3}[:letters], 8)
		draw := func() []uint64 {
			return rapid.SliceOfN(rapid.SampledFrom(append(alphabet, Foreign)), k-1, 16).Draw(t, "symbols")
		}
		x, y := draw(), draw()
		var want, masked float64
		others := neighbours(y, k, m, letters)
		for u, v := range neighbours(x, k, m, letters) {
			want += v * others[u]
		}
		kernel := NewMismatch(k, m, letters)
		for i, w := range kernel.Weights {
			masked += w * kernel.Masked(x, i).Dot(kernel.Masked(y, i))
		}
		if direct, _ := kernel.Direct(context.Background(), x, y); direct != want || masked != want {
			t.Fatalf("direct %v and masked %v, want %v", direct, masked, want)
		}
	})
}

func TestMixIsPinned(t *testing.T) {
	// The value is from the same arithmetic in Python.
	if got := Mix(Mix(1, 'a'), Foreign); got != 0xc7e0633e6ad5c8d9 {
		t.Errorf("got %#x; saved mismatch models depend on this hash", got)
	}
}

func TestLongComparisonsStopWithTheirContext(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	long := make([]uint64, 200_000)
	k := Subsequence{3, 0.5}
	x := k.Prepare(long)
	if _, err := k.Scaled(ctx, x, x, new(Table)); !errors.Is(err, context.Canceled) {
		t.Errorf("subsequence: %v", err)
	}
	if _, err := NewMismatch(20, 5, 4).Direct(ctx, long, long); !errors.Is(err, context.Canceled) {
		t.Errorf("mismatch: %v", err)
	}
}
