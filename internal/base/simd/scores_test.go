package simd

import (
	"math"
	"slices"
	"testing"

	"pgregory.net/rapid"
)

func TestExponentialsAreThoseOfPackageMath(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		x := rapid.SliceOfN(rapid.OneOf(rapid.Float64Range(-9, 3), rapid.Float64Range(-800, 3), rapid.Just(math.Inf(-1))), 0, 40).Draw(t, "x")
		scale := rapid.Float64Range(0.1, 9).Draw(t, "scale")
		var sums [quad]float64
		want, sum := make([]float64, len(x)), 0.0
		exponentialsPlain(&sums, want, x, 3, scale)
		for i, v := range x {
			exact := math.Exp(scale * (v - 3))
			if sum += exact; !(math.Abs(want[i]-exact) <= 0x1p-51*exact+0x1p-1022) {
				t.Fatalf("exp(%v) is %v, not %v", scale*(v-3), exact, want[i])
			}
		}
		atEachLevel(func(name string) {
			got := slices.Clone(x)
			total := Exponentials(got, got, 3, scale)
			if !slices.Equal(got, want) || total != (sums[0]+sums[1])+(sums[2]+sums[3]) || math.Abs(total-sum) > 1e-14*sum+1e-300 {
				t.Fatalf("%s: got %v in all of %v, want %v of %v", name, total, got, sum, want)
			}
		})
	})
}

func TestScoreLoopsGiveTheBitsOfPlainGo(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		values := rapid.SliceOfN(rapid.SampledFrom([]float64{math.Inf(-1), -2, 0, 0.1, 3, math.NaN()}), 0, 20).Draw(t, "values")
		x := rapid.SliceOfN(rapid.Float32Range(-9, 9), len(values), 30).Draw(t, "x")
		want := slices.Clone(values)
		addScaledPlain(want, 0.3, x)
		atEachLevel(func(name string) {
			got := slices.Clone(values)
			AddScaled(got, 0.3, x)
			if slices.Compare(got, want) != 0 || Greatest(values) != greatestPlain(values) {
				t.Fatalf("%s: sums %v, want %v; the greatest at %d", name, got, want, Greatest(values))
			}
		})
	})
}
