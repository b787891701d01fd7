package linear

import (
	"context"
	"math"
	"math/bits"
	"slices"

	"github.com/doccls/doccls/internal/base/simd"
	"github.com/doccls/doccls/internal/model"
	"github.com/doccls/doccls/internal/train/problem"
)

const (
	// mostPasses ends a descent that does not converge.
	mostPasses = 1000
	// leastTolerance is what 32-bit weights can resolve.
	leastTolerance = 1e-5
	// leastGain is the share of the objective by which a pass must improve it,
	// where there is no tolerance. Gains shrink geometrically, and held-out
	// accuracy has stopped changing well before they are this small.
	leastGain = 0.01
)

// descend solves each lane's SVM with squared hinge loss,
//
//	minimise ½αᵀ(Q + I/2C)α − Σα over α ≥ 0, with Q_ij = y_i y_j (K_ij + 1),
//
// by dual coordinate descent with shrinking (Hsieh et al. 2008, as in
// LIBLINEAR), starting from the block's coefficients. A lane has converged
// when, in a pass over all documents, its projected gradients span at most the
// tolerance; with a tolerance of 0, when it has stalled.
// report is told each pass's number.
//
// The bias is Σαy. Were it to follow each step in full, it would take half of
// every correction from a normalised document and undo it at the next one. So
// it follows only a share of the way, and after each pass moves that share
// closer to Σαy. This is the proximal point method on the bias: the solution is
// the same, and it takes about half as many passes.
func (b *block) descend(ctx context.Context, s problem.Settings, report func(pass int)) error {
	perC, tolerance := 1/s.C, max(s.Tolerance, leastTolerance)
	running := uint32(1<<b.lanes - 1)
	// A document's bit is cleared in active while its α is 0 and its gradient
	// so high that α is likely to stay there.
	active := slices.Repeat([]uint32{running}, len(b.train))
	var shrunk uint32
	var ceiling, high, low, gain, mass [simd.MaxWidth]float64
	for lane := range ceiling {
		ceiling[lane] = math.Inf(1)
	}
	order, follow := problem.NewOrder(len(b.train), s.Seed), b.follow(perC/2)
	for pass := 0; running != 0 && pass < mostPasses; pass++ {
		clear(high[:])
		clear(low[:])
		clear(gain[:])
		clear(mass[:])
		skipped := shrunk
		docs := order.Next()
		for n, i := range docs {
			b.prefetch(docs[n:])
			simd.Prefetch(active[docs[min(n+1, len(docs)-1)]:][:1])
			if n%batch == 0 && ctx.Err() != nil {
				return ctx.Err()
			}
			lanes := active[i] & running
			if lanes == 0 {
				continue
			}
			var dots, step simd.Row
			b.dot(&dots, b.train[i], b.factorsOf(i))
			moved := false
			for ; lanes != 0; lanes &= lanes - 1 {
				lane := bits.TrailingZeros32(lanes)
				y, ridge := b.sign(i, lane), b.ridge(i, lane, perC)
				alpha := y * float64(b.coefficients[i*b.lanes+lane])
				gradient := float64(y*b.score(&dots, i, lane)) - 1 + float64(alpha*ridge)
				if alpha == 0 && gradient >= 0 {
					if gradient > ceiling[lane] {
						active[i] &^= 1 << lane
						shrunk |= 1 << lane
					}
					continue
				}
				high[lane], low[lane] = max(high[lane], gradient), min(low[lane], gradient)
				curvature := b.diagonal[i] + follow + ridge
				change := max(-alpha, -gradient/curvature)
				gain[lane] -= float64(change * (gradient + float64(change*curvature/2)))
				mass[lane] += alpha + change
				step[lane], moved = float32(y*change), true
			}
			if moved {
				b.add(&step, i, follow)
			}
		}
		var again uint32
		var stopped bool
		for lane := range b.lanes {
			bit, lag := uint32(1)<<lane, float64(follow*(b.total[lane]-b.bias[lane]))
			ceiling[lane] = high[lane]
			if s.Tolerance == 0 {
				if lane%simd.Lanes == 0 {
					stopped = stalled(gain[lane:b.lanes], mass[lane:b.lanes])
				}
				if ceiling[lane] = math.Inf(1); stopped {
					running &^= bit
				}
			} else if max(high[lane]-low[lane], math.Abs(lag)) <= tolerance {
				if skipped&bit == 0 {
					running &^= bit
				}
				again, ceiling[lane] = again|bit, math.Inf(1)
			}
			if running&bit != 0 {
				b.bias[lane] += lag
			}
		}
		for i := range active {
			active[i] |= again
		}
		shrunk &^= again
		report(pass)
	}
	b.perC, b.unconverged = perC, running
	return nil
}

// stalled reports whether the last pass gained too little, on average over the
// machines of the first vector. A pass costs as much for one of them as for
// all, so they stop together. mass is Σα, and at the solution the objective is −½Σα.
func stalled(gain, mass []float64) bool {
	excess := 0.0
	for m := range min(simd.Lanes, len(gain)) {
		if mass[m] > 0 {
			excess += 2*gain[m]/mass[m] - leastGain
		}
	}
	return excess <= 0
}

// outcomes describes each lane's solution, given its ‖w‖² over the common
// features. The single features' share comes from their documents.
func (b *block) outcomes(learner model.Learner, length [simd.MaxWidth]float64) []model.Outcome {
	outcomes := make([]model.Outcome, b.lanes)
	for i := range b.train {
		for lane, c := range b.coefficients[i*b.lanes:][:b.lanes] {
			if alpha := math.Abs(float64(c)); alpha != 0 {
				length[lane] += float64(alpha * alpha * b.private[i])
				outcomes[lane].Objective += float64(alpha*alpha*b.ridge(i, lane, b.perC)/2) - alpha
				outcomes[lane].SupportVectors++
			}
		}
	}
	for lane := range outcomes {
		o := &outcomes[lane]
		o.Objective += (length[lane] + float64(b.total[lane]*b.total[lane])) / 2
		if learner == model.Perceptron {
			o.Objective, o.Mistakes = 0, b.mistakes[lane]
		}
		if o.Converged = b.unconverged>>lane&1 == 0; length[lane] > 0 {
			o.Margin = 1 / math.Sqrt(length[lane])
		}
	}
	return outcomes
}
