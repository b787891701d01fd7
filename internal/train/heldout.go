package train

import (
	"cmp"
	"math"
	"slices"

	"github.com/doccls/doccls/internal/model"
	"github.com/doccls/doccls/internal/train/problem"
)

// MostAnswers is the most that a HeldOut keeps.
const MostAnswers = 10_000

// Assess calibrates on held-out scores, and records the answers, at most limit
// of them. known says which documents had evidence. A document may have no
// class in t even where t.Multi is false: its label is one that was not trained.
func Assess(scores [][]float64, known []bool, t problem.Targets, limit int) (model.Calibration, model.HeldOut) {
	var answered []int
	var theirs [][]float64
	for i, s := range scores {
		if known[i] {
			answered, theirs = append(answered, i), append(theirs, s)
		}
	}
	calibration := Calibrate(theirs, t.Subset(answered))
	h, p := model.HeldOut{Documents: len(scores)}, make([]float64, t.Classes)
	answers := make([]float32, len(scores))
	for _, i := range answered {
		calibration.Probabilities(scores[i], p)
		chosen, best := calibration.Chosen(p), model.Best(p)
		if slices.Sort(chosen); slices.Equal(chosen, t.Of[i]) {
			h.Right++
		}
		answers[i] = float32(p[best] * t.Sign(i, best))
	}
	slices.SortStableFunc(answers, func(a, b float32) int { return cmp.Compare(math.Abs(float64(b)), math.Abs(float64(a))) })
	for i, n := 0, min(limit, len(answers)); i < n; i++ {
		h.Answers = append(h.Answers, answers[i*len(answers)/n])
	}
	return calibration, h
}
