package calibrate

import (
	"math"
	"slices"

	"github.com/doccls/doccls/internal/model"
	"github.com/doccls/doccls/internal/train/problem"
)

// Fit fits a calibration to the scores of documents that the machines did not
// see, whose classes are t. With few documents it stays near a cautious guess.
func Fit(scores []Row, t problem.Targets) model.Calibration {
	if t.Multi {
		return fitCurves(scores, t, false)
	}
	// As in Platt scaling, the target gives the other classes a little, so that
	// a handful of right answers does not justify certainty.
	doubt, room := 1/float64(len(scores)+2), make([]float64, t.Classes)
	// The guess is in terms of the scores' own scale, which a kernel without a norm can set anywhere.
	guess := [2]float64{math.Log(3 / max(1, typicalSize(scores))), 0}
	x := newton(guess, [2]float64{0.5, 4}, func(x [2]float64, f *fit) {
		for i, row := range scores {
			if len(t.Of[i]) == 0 {
				continue
			}
			s, p := row.Scores, room[:len(row.Scores)]
			beta, level := row.softmax(model.Calibration{Sharpness: x[0], Slope: x[1]}, p)
			var mean, expected, square float64
			for j, v := range s {
				total := float64(row.count(j) * v)
				mean, expected, square = mean+total/float64(t.Classes), expected+float64(p[j]*total), square+float64(p[j]*total*v)
			}
			target, best := float64((1-doubt)*s[row.Place(t.Of[i][0])])+float64(doubt*mean), model.Best(s)
			if t.Classes == 2 {
				level = 0 // the best score is then just half the gap
			}
			f.add(float64(beta*(s[best]-target))-math.Log(p[best]), beta*(expected-target), beta*beta*max(0, square-float64(expected*expected)), [2]float64{1, level})
		}
	})
	return model.Calibration{Sharpness: x[0], Slope: x[1]}
}

// typicalSize returns the median of the documents' largest absolute score.
func typicalSize(scores []Row) float64 {
	sizes := make([]float64, len(scores)+1)
	for i, row := range scores {
		sizes[i] = max(slices.Max(row.Scores), -slices.Min(row.Scores))
	}
	slices.Sort(sizes)
	return sizes[len(sizes)/2]
}
