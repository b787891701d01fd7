package calibrate

import (
	"cmp"
	"math"
	"slices"

	"github.com/doccls/doccls/internal/model"
	"github.com/doccls/doccls/internal/train/problem"
)

// A decision is a held-out score or probability, and whether the label is true.
type decision struct {
	value float64
	holds bool
}

// fitCurves fits one curve to all classes together, and then each class's
// own near it, so that a rare class borrows from the rest.
//
// With calibrated probabilities, the threshold that maximises F1 is half of
// that F1, which is far steadier than the best cut in a small sample. Each class
// gets the mean of its own such threshold, which serves macro-F1, and the pooled
// one, which serves micro-F1; or, if balanced, its own.
func fitCurves(scores [][]float64, t problem.Targets, balanced bool) model.Calibration {
	n := len(scores)
	all := make([]decision, 0, n*t.Classes)
	for c := range t.Classes {
		for i, s := range scores {
			all = append(all, decision{s[c], t.Sign(i, c) > 0})
		}
	}
	scale := max(1, typicalSize(scores)/2)
	pooled := platt(all, scale, [2]float64{3, 0}, 0.5)
	calibration := model.Calibration{Curves: make([]model.Curve, t.Classes), Balanced: balanced}
	own := make([]float64, t.Classes)
	for c := range t.Classes {
		decisions := all[c*n:][:n]
		x := platt(decisions, scale, pooled, 4)
		curve := model.Curve{A: max(x[0], 0.01) / scale, B: x[1]}
		for i := range decisions {
			decisions[i].value = model.Logistic(float64(curve.A*decisions[i].value) + curve.B)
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
			f.add(-math.Log(max(1e-300, 1-math.Abs(y-p))), p-y, p*(1-p), [2]float64{d.value / scale, 1})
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
	best, right := 2/float64(wanted+2), 0
	for i, d := range likely {
		if d.holds {
			right++
			best = max(best, float64(2*right+2)/float64(wanted+i+3))
		}
	}
	return best
}
