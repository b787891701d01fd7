package metrics

import (
	"math"
	"testing"
)

// The interval's ends are the two p with (share − p)² = z² p(1 − p)/n.
func TestWilsonSolvesTheScoreEquation(t *testing.T) {
	for _, c := range []struct{ right, n int }{{81, 263}, {0, 20}, {29, 29}, {1, 2}} {
		share := float64(c.right) / float64(c.n)
		got := Wilson(share, c.n)
		for _, p := range []float64{got.Low, got.High} {
			if gap := (share-p)*(share-p) - 1.959964*1.959964*p*(1-p)/float64(c.n); math.Abs(gap) > 1e-7 || got.Low >= got.High {
				t.Errorf("%d of %d: %v is off by %g", c.right, c.n, got, gap)
			}
		}
	}
}
