package calibrate

import (
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/doccls/doccls/internal/model"
	"github.com/doccls/doccls/internal/train/problem"
)

func rowsOf(scores [][]float64) (rows []Row) {
	for _, s := range scores {
		rows = append(rows, Row{Scores: s})
	}
	return rows
}

func TestCalibrationRecoversTheTemperatureThatDrewTheLabels(t *testing.T) {
	for _, classes := range []int{2, 6} {
		random, truth := rand.New(rand.NewPCG(1, 2)), model.Calibration{Sharpness: math.Log(7)}
		scores, targets, p := slices.Collect(slices.Chunk(make([]float64, 5000*classes), classes)), problem.Targets{Classes: classes}, make([]float64, classes)
		for _, row := range scores {
			for c := range row {
				row[c] = random.NormFloat64() / 3
			}
			truth.Probabilities(row, p)
			c, u := 0, random.Float64()
			for ; c < classes-1 && u > p[c]; c++ {
				u -= p[c]
			}
			targets.Of = append(targets.Of, []int32{int32(c)})
		}
		if got := Fit(rowsOf(scores), targets); math.Abs(got.Sharpness-truth.Sharpness) > 0.1 || math.Abs(got.Slope) > 0.2 {
			t.Errorf("%d classes: got %+v, want %+v", classes, got, truth)
		}
	}
}

func TestAFewRightAnswersPromiseLittle(t *testing.T) {
	scores, targets := [][]float64{{1, -1}, {-1, 1}, {1, -1}}, problem.Targets{Classes: 2, Of: [][]int32{{0}, {1}, {0}}}
	m := &model.Classes{Labels: []string{"a", "b"}, Counts: []int{2, 1}}
	Assess(m, Answers{rowsOf(scores), []bool{true, true, true}, nil, targets}, Goal{Keep: 100})
	calibration, held := m.Calibration, m.HeldOut
	p := make([]float64, 2)
	calibration.Probabilities(scores[0], p)
	if _, _, ok := held.Threshold(0.9, 0); ok || p[0] > 0.97 || held.Right != 3 {
		t.Errorf("three documents give confidence %v and a threshold: %v", p[0], ok)
	}
}
