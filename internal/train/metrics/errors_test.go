package metrics

import (
	"math"
	"testing"
)

// The values are those of SciPy's pearsonr and spearmanr.
func TestErrorsEqualSciPysWithTies(t *testing.T) {
	got := ErrorsOf([]float64{1, 2, 2, 3, 5, 8}, []float64{2, 1, 4, 4, 4, 7})
	for i, pair := range [][2]float64{{got.RMSE, math.Sqrt(1.5)}, {got.MAE, 7.0 / 6}, {got.Pearson, 0.8603518023928335}, {got.Spearman, 0.8008534347238067}} {
		if math.Abs(pair[0]-pair[1]) > 1e-12 {
			t.Errorf("figure %d is %v, want %v", i, pair[0], pair[1])
		}
	}
	if flat := ErrorsOf([]float64{1, 2, 3}, []float64{0.1, 0.1, 0.1}); flat.Pearson != 0 || flat.Spearman != 0 {
		t.Errorf("constant values give %+v", flat)
	}
}
