package model

import (
	"cmp"
	"math"
	"slices"
	"sort"

	"gonum.org/v1/gonum/floats"

	"github.com/doccls/doccls/internal/base/simd"
)

// A Calibration turns scores, one for each class, into probabilities.
//
// With one label a document they are softmax(β·scores), where
// ln β = Sharpness + Slope·(the best score, within ±1). The order of the classes
// never changes, and a document that no machine claims gets a flatter answer.
// Offsets, if there are any, are added to the scores first.
//
// With several labels, each class has a Curve of its own.
type Calibration struct {
	Sharpness, Slope float64
	Curves           []Curve
	// Optional says that a document may have no label at all.
	Optional bool
	// Balanced says that the Offsets, or the thresholds of the Curves, aim at macro-F1.
	Balanced bool
	Offsets  []float64
}

// A Curve gives a label the probability 1/(1 + exp(−(A·score + B))), and
// chooses it from the Threshold up.
type Curve struct{ A, B, Threshold float64 }

// Probability returns that of the label, given its score.
func (c Curve) Probability(score float64) float64 { return Logistic(float64(c.A*score) + c.B) }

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
		c.Softmax(c.Shift(scores, p), p)
		return
	}
	for i, curve := range c.Curves {
		p[i] = curve.Probability(scores[i])
	}
}

// Shift returns the scores plus the offsets, which it writes to room if there are any.
func (c Calibration) Shift(scores, room []float64) []float64 {
	if c.Offsets == nil {
		return scores
	}
	for i, offset := range c.Offsets {
		room[i] = scores[i] + offset
	}
	return room
}

// Softmax writes the probabilities of exclusive classes to p, and returns β, and the best score within ±1.
func (c Calibration) Softmax(scores, p []float64) (beta, level float64) {
	best := scores[Best(scores)]
	level = min(max(best, -1), 1)
	beta = math.Exp(c.Sharpness + float64(c.Slope*level))
	floats.Scale(1/simd.Exponentials(p, scores, best, beta), p[:len(scores)])
	return beta, level
}

// Best returns the position of the first greatest value.
func Best(values []float64) int { return simd.Greatest(values) }

// Top returns the positions of the k greatest values, the greatest first and
// equals in their order. k is at least 1.
func Top(values []float64, k int) []int32 {
	top := make([]int32, 0, min(k, len(values)))
	var least float64
	for i, v := range values {
		if len(top) == k {
			if !(v > least) {
				continue
			}
			top = top[:k-1]
		}
		at := sort.Search(len(top), func(j int) bool { return values[top[j]] < v })
		top = slices.Insert(top, at, int32(i))
		least = values[top[len(top)-1]]
	}
	return top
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

// Logistic returns 1/(1 + exp(−x)).
func Logistic(x float64) float64 { return 1 / (1 + math.Exp(-x)) }
