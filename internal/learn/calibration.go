package learn

import (
	"cmp"
	"math"
	"slices"

	"github.com/doccls/doccls/internal/machine"
)

// A Calibration turns scores, one for each class, into probabilities.
//
// With one label a document they are softmax(β·scores), where
// ln β = Sharpness + Slope·(the best score, within ±1). The order of the classes
// never changes, and a document that no machine claims gets a flatter answer.
//
// With several labels, each class has a Curve of its own.
type Calibration struct {
	Sharpness, Slope float64
	Curves           []Curve
	// Optional says that a document may have no label at all.
	Optional bool
}

// A Curve gives a label the probability 1/(1 + exp(−(A·score + B))), and
// chooses it from the Threshold up.
type Curve struct{ A, B, Threshold float64 }

// ClassScores turns the machines' scores at the start of scores into one for
// each class: a lone machine speaks for class 0 and against class 1.
func ClassScores(scores []float64, machines int) {
	if machines == 1 {
		scores[1] = -scores[0]
	}
}

// Probabilities writes each class's probability to p.
func (c Calibration) Probabilities(scores, p []float64) {
	if c.Curves == nil {
		c.softmax(scores, p)
		return
	}
	for i, curve := range c.Curves {
		p[i] = logistic(float64(curve.A*scores[i]) + curve.B)
	}
}

// softmax returns β, and the best score within ±1.
func (c Calibration) softmax(scores, p []float64) (beta, level float64) {
	best, sum := scores[Best(scores)], 0.0
	level = min(max(best, -1), 1)
	beta = math.Exp(c.Sharpness + float64(c.Slope*level))
	for i, s := range scores {
		p[i] = math.Exp(beta * (s - best))
		sum += p[i]
	}
	for i := range scores {
		p[i] /= sum
	}
	return beta, level
}

// Best returns the position of the first greatest value.
func Best(values []float64) int {
	best := 0
	for i, v := range values {
		if v > values[best] {
			best = i
		}
	}
	return best
}

// Chosen returns the classes of the answer, the most probable first.
func (c Calibration) Chosen(p []float64) []int32 {
	var chosen []int32
	for i, curve := range c.Curves {
		if p[i] >= curve.Threshold {
			chosen = append(chosen, int32(i))
		}
	}
	if best := int32(Best(p)); (len(chosen) > 0 || !c.Optional) && !slices.Contains(chosen, best) {
		chosen = append(chosen, best)
	}
	slices.SortFunc(chosen, func(a, b int32) int { return cmp.Or(cmp.Compare(p[b], p[a]), cmp.Compare(a, b)) })
	return chosen
}

func logistic(x float64) float64 { return 1 / (1 + math.Exp(-x)) }

// Calibrate fits a calibration to the scores of documents that the machines did
// not see, whose classes are t. With few documents it stays near a cautious guess.
func Calibrate(scores [][]float64, t machine.Targets) Calibration {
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
			beta, level := Calibration{Sharpness: x[0], Slope: x[1]}.softmax(s, p)
			var mean, expected, square float64
			for c, v := range s {
				mean, expected, square = mean+v/float64(len(s)), expected+float64(p[c]*v), square+float64(p[c]*v*v)
			}
			target, best := float64((1-doubt)*s[t.Of[i][0]])+float64(doubt*mean), Best(s)
			if t.Classes == 2 {
				level = 0 // the best score is then just half the gap
			}
			f.add(float64(beta*(s[best]-target))-math.Log(p[best]), beta*(expected-target), beta*beta*max(0, square-float64(expected*expected)), [2]float64{1, level})
		}
	})
	return Calibration{Sharpness: x[0], Slope: x[1]}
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
