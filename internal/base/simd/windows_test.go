package simd

import (
	"testing"

	"pgregory.net/rapid"
)

func TestWeighEqualsTheSumOverAllPairsOfWindows(t *testing.T) {
	letters := rapid.SliceOfN(rapid.SampledFrom([]byte{0, 0, 0, 'a', 255}), 0, 130)
	rapid.Check(t, func(t *rapid.T) {
		window := rapid.IntRange(1, 64).Draw(t, "window")
		x := append(letters.Draw(t, "x"), make([]byte, window-1)...)
		runs := append(rapid.SliceOfN(letters, 0, 3).Draw(t, "runs"), x)
		weights := DistanceWeights(rapid.SliceOfN(rapid.Uint16(), 16, 16).Draw(t, "weights"))
		var want uint64
		for _, run := range runs {
			for j := 0; j+window <= len(run); j++ {
				for i := 0; i+window <= len(x); i++ {
					distance := 0
					for k := range window {
						distance += One[int](x[i+k] != run[j+k])
					}
					if distance < len(weights) {
						want += uint64(weights[distance])
					}
				}
			}
		}
		atEachLevel(func(name string) {
			if got := NewRing(runs, window).Weigh(x, &weights); got != want {
				t.Fatalf("%s gives %d, want %d", name, got, want)
			}
		})
	})
}
