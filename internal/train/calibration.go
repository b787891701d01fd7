package train

import (
	"math"
	"slices"

	"github.com/doccls/doccls/internal/model"
	"github.com/doccls/doccls/internal/train/problem"
)

// Calibrate fits a calibration to the scores of documents that the machines did
// not see, whose classes are t. With few documents it stays near a cautious guess.
func Calibrate(scores [][]float64, t problem.Targets) model.Calibration {
	if t.Multi {
		return calibrateEach(scores, t)
	}
	// As in Platt scaling, the target gives the other classes a little, so that
	// a handful of right answers does not justify certainty.
	doubt, p := 1/float64(len(scores)+2), make([]float64, t.Classes)
	// The guess is in terms of the scores' own scale, which a kernel without a norm can set anywhere.
	guess := [2]float64{math.Log(3 / max(1, typicalSize(scores))), 0}
	x := newton(guess, [2]float64{0.5, 4}, func(x [2]float64, f *fit) {
		for i, s := range scores {
			if len(t.Of[i]) == 0 {
				continue
			}
			beta, level := model.Calibration{Sharpness: x[0], Slope: x[1]}.Softmax(s, p)
			var mean, expected, square float64
			for c, v := range s {
				mean, expected, square = mean+v/float64(len(s)), expected+float64(p[c]*v), square+float64(p[c]*v*v)
			}
			target, best := float64((1-doubt)*s[t.Of[i][0]])+float64(doubt*mean), model.Best(s)
			if t.Classes == 2 {
				level = 0 // the best score is then just half the gap
			}
			f.add(float64(beta*(s[best]-target))-math.Log(p[best]), beta*(expected-target), beta*beta*max(0, square-float64(expected*expected)), [2]float64{1, level})
		}
	})
	return model.Calibration{Sharpness: x[0], Slope: x[1]}
}

// typicalSize returns the median of the documents' largest absolute score.
func typicalSize(scores [][]float64) float64 {
	sizes := make([]float64, len(scores)+1)
	for i, s := range scores {
		sizes[i] = max(slices.Max(s), -slices.Min(s))
	}
	slices.Sort(sizes)
	return sizes[len(sizes)/2]
}

// A fit sums a loss, its gradient and its Gauss–Newton curvature in two parameters.
type fit struct {
	loss      float64
	gradient  [2]float64
	curvature [3]float64
}

// add counts a term that depends on the parameters through their product with u.
func (f *fit) add(loss, slope, curvature float64, u [2]float64) {
	f.loss += loss
	f.gradient[0] += float64(slope * u[0])
	f.gradient[1] += float64(slope * u[1])
	f.curvature[0] += float64(curvature * u[0] * u[0])
	f.curvature[1] += float64(curvature * u[0] * u[1])
	f.curvature[2] += float64(curvature * u[1] * u[1])
}

// newton minimises a loss plus ½ Σ stiffness·(x − guess)².
func newton(guess, stiffness [2]float64, loss func(x [2]float64, f *fit)) [2]float64 {
	at := func(x [2]float64) (f fit) {
		loss(x, &f)
		for i, u := range [2][2]float64{{1, 0}, {0, 1}} {
			d := x[i] - guess[i]
			f.add(stiffness[i]*d*d/2, stiffness[i]*d, stiffness[i], u)
		}
		return f
	}
	x, f, reach := guess, at(guess), 1.0
	for range 50 {
		g, h := f.gradient, f.curvature
		determinant := float64(h[0]*h[2]) - float64(h[1]*h[1])
		step := [2]float64{(float64(h[2]*g[0]) - float64(h[1]*g[1])) / determinant, (float64(h[0]*g[1]) - float64(h[1]*g[0])) / determinant}
		size := max(math.Abs(step[0]), math.Abs(step[1]))
		if !(min(size, reach) > 2e-3) {
			break
		}
		share := min(1, reach/size)
		next := [2]float64{x[0] - float64(share*step[0]), x[1] - float64(share*step[1])}
		if there := at(next); there.loss <= f.loss {
			x, f = next, there
		} else {
			reach = share * size / 2
		}
	}
	return x
}
