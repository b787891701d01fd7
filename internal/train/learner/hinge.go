package learner

import (
	"context"
	"math"
	"slices"

	"github.com/doccls/doccls/internal/model/support"
)

// hinge is LIBSVM's problem. Its constraint Σβ = 0 ties the examples together,
// so it has no solver on explicit weights.
var hinge = Method{
	Learner: "svm", Loss: "hinge", Title: "SVM",
	TakesC: true, RowTolerance: libsvmTolerance,
	SolveRows: eachMachine(smo), RowState: machineState,
}

// leastCurvature stands in where a pair's is not positive, as with duplicates
// or an indefinite kernel. The step then runs to a bound.
const leastCurvature = 1e-12

// smo solves the dual of the SVM with hinge loss and a free bias,
//
//	minimise ½βᵀKβ − yᵀβ  subject to  Σβ = 0,  0 ≤ βy ≤ C,
//
// by sequential minimal optimisation. Each step moves weight from one example
// to another; the pair is chosen by its second-order gain, as in LIBSVM.
func smo(ctx context.Context, p *rowProblem) (support.Machine, error) {
	n := len(p.y)
	s := &pairs{rowProblem: p, slope: slices.Clone(p.y)}
	s.beta, s.rise, s.fall = make([]float64, n), make([]float64, n), make([]float64, n)
	for i := range n {
		s.set(i, 0)
	}
	s.activate()
	for step := range p.steps() {
		gap, err := s.step(ctx)
		switch {
		case err != nil:
			return support.Machine{}, err
		case gap < p.tolerance && len(s.active) == n:
			return s.machine(true), nil
		case gap < p.tolerance:
			s.activate()
		case (step+1)%min(n, 1000) == 0:
			s.shrink()
			p.closing(gap)
		}
	}
	return s.machine(false), nil
}

// pairs is the state of smo.
type pairs struct {
	*rowProblem
	beta []float64
	// slope is y − Kβ, the negative gradient. Rows come whole, so it is kept
	// for shrunk examples too and never needs rebuilding.
	slope []float64
	// rise and fall are 0 where β may move that way and otherwise −∞, so that
	// the scans need no branch that is hard to predict.
	rise, fall []float64
	active     []int32
}

func (s *pairs) bounds(i int) (low, high float64) { return min(0, s.c*s.y[i]), max(0, s.c*s.y[i]) }

func (s *pairs) set(i int, beta float64) {
	low, high := s.bounds(i)
	s.beta[i], s.rise[i], s.fall[i] = min(max(beta, low), high), 0, 0
	if beta >= high {
		s.rise[i] = math.Inf(-1)
	}
	if beta <= low {
		s.fall[i] = math.Inf(-1)
	}
}

func (s *pairs) activate() {
	s.active = s.active[:0]
	for i := range s.y {
		s.active = append(s.active, int32(i))
	}
}

// extremes returns the greatest slope of an active example that may rise and
// the least of one that may fall. At the optimum the first is not the greater.
func (s *pairs) extremes() (high, low float64) {
	high, low = math.Inf(-1), math.Inf(1)
	for _, k := range s.active {
		high, low = max(high, s.slope[k]+s.rise[k]), min(low, s.slope[k]-s.fall[k])
	}
	return high, low
}

// shrink sets aside the examples that sit at a bound and are in no violating pair.
func (s *pairs) shrink() {
	high, low := s.extremes()
	s.active = slices.DeleteFunc(s.active, func(k int32) bool {
		return s.rise[k] != 0 && s.slope[k] > high || s.fall[k] != 0 && s.slope[k] < low
	})
}

// step returns the greatest violation among the active examples and, unless
// that is within the tolerance, improves the best pair.
func (s *pairs) step(ctx context.Context) (gap float64, err error) {
	slope := s.slope
	rise, fall, diagonal := s.rise[:len(slope)], s.fall[:len(slope)], s.diagonal[:len(slope)]
	i, high := -1, math.Inf(-1)
	for _, k := range s.active {
		if v := slope[k] + rise[k]; v > high {
			i, high = int(k), v
		}
	}
	if i < 0 {
		return 0, nil
	}
	ki, err := s.rows.Row(ctx, i)
	if err != nil {
		return 0, err
	}
	ki = ki[:len(slope)]
	j, gain, length := -1, 0.0, 0.0
	for _, k := range s.active {
		d := high - slope[k] + fall[k]
		if d > gap {
			gap = d
		}
		curvature := diagonal[i] + diagonal[k] - float64(2*float64(ki[k]))
		if curvature <= 0 {
			curvature = leastCurvature
		}
		if square := d * math.Abs(d); square > gain*curvature {
			j, gain, length = int(k), square/curvature, d/curvature
		}
	}
	if j < 0 || gap < s.tolerance {
		return 0, nil
	}
	kj, err := s.rows.Row(ctx, j)
	if err != nil {
		return 0, err
	}
	_, ceiling := s.bounds(i)
	floor, _ := s.bounds(j)
	above, below := ceiling-s.beta[i], s.beta[j]-floor
	length = min(length, above, below)
	// A step that reaches a bound lands on it exactly.
	if length < above {
		ceiling = s.beta[i] + length
	}
	if length < below {
		floor = s.beta[j] - length
	}
	s.set(i, ceiling)
	s.set(j, floor)
	kj = kj[:len(slope)]
	for k := range slope {
		slope[k] -= float64(length * (float64(ki[k]) - float64(kj[k])))
	}
	return gap, nil
}

func (s *pairs) machine(converged bool) support.Machine {
	var sums Sums
	var squaredNorm, freeSlopes, free float64
	for i, b := range s.beta {
		squaredNorm += float64(b * (s.y[i] - s.slope[i]))
		sums.Count(math.Abs(b), 1, 0)
		if s.rise[i] == 0 && s.fall[i] == 0 {
			freeSlopes, free = freeSlopes+s.slope[i], free+1
		}
	}
	// An example between its bounds lies on the margin, so its slope is the bias.
	s.activate()
	high, low := s.extremes()
	bias := (high + low) / 2
	switch {
	case free > 0:
		bias = freeSlopes / free
	case math.IsInf(high, 0): // no positive example
		bias = low
	case math.IsInf(low, 0):
		bias = high
	}
	return newMachine(s.beta, bias, sums.Outcome(squaredNorm, 0, converged))
}
