package calibrate

import (
	"cmp"
	"math"
	"slices"

	"github.com/doccls/doccls/internal/model"
	"github.com/doccls/doccls/internal/train/problem"
)

// A decision is a held-out score or probability, and whether the label is true.
// It counts for one, unless it is a sample.
type decision struct {
	value float64
	count float32
	holds bool
}

// decisionsOf returns all decisions, class after class, and where each class's begin.
func decisionsOf(rows []Row, t problem.Targets) (all []decision, start []int) {
	// A class's count goes two places on, so that filling leaves its start in its own.
	start = make([]int, t.Classes+2)
	for _, row := range rows {
		for j := range row.Scores {
			start[row.Class(j)+2]++
		}
	}
	for c := range t.Classes {
		start[c+2] += start[c+1]
	}
	all = make([]decision, start[t.Classes+1])
	for i, row := range rows {
		for j, score := range row.Scores {
			c := row.Class(j)
			all[start[c+1]] = decision{score, float32(row.count(j)), t.Sign(i, int(c)) > 0}
			start[c+1]++
		}
	}
	return all, start
}

// fitCurves fits one curve to all classes together, and then each class's
// own near it, so that a rare class borrows from the rest.
//
// With calibrated probabilities, the threshold that maximises F1 is half of
// that F1, which is far steadier than the best cut in a small sample. Each class
// gets the mean of its own such threshold, which serves macro-F1, and the pooled
// one, which serves micro-F1; or, if balanced, its own.
func fitCurves(scores []Row, t problem.Targets, balanced bool) model.Calibration {
	all, start := decisionsOf(scores, t)
	scale := max(1, typicalSize(scores)/2)
	pooled := platt(all, scale, [2]float64{3, 0}, 0.5)
	calibration := model.Calibration{Curves: make([]model.Curve, t.Classes), Balanced: balanced}
	own := make([]float64, t.Classes)
	for c := range t.Classes {
		decisions := all[start[c]:start[c+1]]
		x := platt(decisions, scale, pooled, 4)
		curve := model.Curve{A: max(x[0], 0.01) / scale, B: x[1]}
		for i := range decisions {
			decisions[i].value = curve.Probability(decisions[i].value)
		}
		calibration.Curves[c], own[c] = curve, bestF1(decisions)
	}
	overall := bestF1(all)
	for c := range calibration.Curves {
		calibration.Curves[c].Threshold = (own[c] + overall) / 4
		if balanced {
			calibration.Curves[c].Threshold = own[c] / 2
		}
	}
	calibration.Optional = slices.ContainsFunc(t.Of, func(classes []int32) bool { return len(classes) == 0 })
	return calibration
}

// platt fits the slope and offset of a logistic curve to scores in units of scale.
func platt(decisions []decision, scale float64, guess [2]float64, stiffness float64) [2]float64 {
	return newton(guess, [2]float64{stiffness, stiffness}, func(x [2]float64, f *fit) {
		for _, d := range decisions {
			p, y := model.Logistic(float64(x[0]*(d.value/scale))+x[1]), 0.0
			if d.holds {
				y = 1
			}
			loss, count := -math.Log(max(1e-300, 1-math.Abs(y-p))), float64(d.count)
			f.add(float64(count*loss), count*(p-y), count*p*(1-p), [2]float64{d.value / scale, 1})
		}
	})
}

// bestF1 returns the greatest F1 that a threshold on the probabilities gives.
// One imagined right answer keeps it from 0 where there is no true label.
func bestF1(decisions []decision) float64 {
	var likely []decision
	wanted := 0
	for _, d := range decisions {
		if d.holds {
			wanted++
		}
		if d.value >= 0.01 {
			likely = append(likely, d)
		}
	}
	slices.SortStableFunc(likely, func(a, b decision) int { return cmp.Compare(b.value, a.value) })
	best, right, chosen := 2/float64(wanted+2), 0, 0
	for _, d := range likely {
		chosen += int(d.count)
		if d.holds {
			right++
			best = max(best, float64(2*right+2)/float64(wanted+chosen+2))
		}
	}
	return best
}
