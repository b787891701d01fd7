package linear

import (
	"context"
	"math"
	"math/bits"
	"slices"

	"github.com/doccls/doccls/internal/machine"
	"github.com/doccls/doccls/internal/simd"
)

const (
	// mostPasses ends a descent that does not converge.
	mostPasses = 1000
	// leastTolerance is what 32-bit weights can resolve.
	leastTolerance = 1e-5
)

// descend solves each lane's SVM with squared hinge loss,
//
//	minimise ½αᵀ(Q + I/2C)α − Σα over α ≥ 0, with Q_ij = y_i y_j (K_ij + 1),
//
// by dual coordinate descent with shrinking (Hsieh et al. 2008, as in
// LIBLINEAR), starting from the block's coefficients. A lane has converged
// when, in a pass over all documents, its projected gradients span at most the
// tolerance. report is told each pass's number.
func (b *block) descend(ctx context.Context, s machine.Settings, report func(pass int)) (unconverged uint32, err error) {
	ridge, tolerance := 1/(2*s.C), max(s.Tolerance, leastTolerance)
	running := uint32(1<<b.lanes - 1)
	// A document's bit is cleared in active while its α is 0 and its gradient
	// so high that α is likely to stay there.
	active := slices.Repeat([]uint32{running}, len(b.train))
	var shrunk uint32
	var ceiling, high, low [simd.MaxWidth]float64
	for lane := range ceiling {
		ceiling[lane] = math.Inf(1)
	}
	order := machine.NewOrder(len(b.train), s.Seed)
	for pass := 0; running != 0 && pass < mostPasses; pass++ {
		clear(high[:])
		clear(low[:])
		skipped := shrunk
		for n, i := range order.Next() {
			if n%batch == 0 && ctx.Err() != nil {
				return 0, ctx.Err()
			}
			lanes := active[i] & running
			if lanes == 0 {
				continue
			}
			var dots, step simd.Row
			b.dot(&dots, b.train[i], b.factorsOf(i))
			moved, curvature := false, b.diagonal[i]+1+ridge
			for ; lanes != 0; lanes &= lanes - 1 {
				lane := bits.TrailingZeros32(lanes)
				y := b.sign(i, lane)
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
				step[lane], moved = float32(y*max(-alpha, -gradient/curvature)), true
			}
			if moved {
				b.add(&step, i)
			}
		}
		var again uint32
		for lane := range b.lanes {
			ceiling[lane] = high[lane]
			if bit := uint32(1) << lane; high[lane]-low[lane] <= tolerance {
				if skipped&bit == 0 {
					running &^= bit
				}
				again, ceiling[lane] = again|bit, math.Inf(1)
			}
		}
		for i := range active {
			active[i] |= again
		}
		shrunk &^= again
		report(pass)
	}
	return running, nil
}

// outcomes describes each lane's solution. ridge is 1/2C.
func (b *block) outcomes(ridge float64, unconverged uint32) []machine.Outcome {
	// ‖w‖² sums w_f² = v_f²/s_f² over common features, and gets the single
	// features' share from their documents.
	var length [simd.MaxWidth]float64
	for p := range b.parts {
		for id, square := range b.parts[p].square[:b.parts[p].Common] {
			if square > 0 {
				inverse := 1 / float64(square)
				for lane, v := range b.weights[p][id*b.width:][:b.lanes] {
					length[lane] += float64(float64(v) * float64(v) * inverse)
				}
			}
		}
	}
	outcomes := make([]machine.Outcome, b.lanes)
	for i := range b.train {
		for lane, c := range b.coefficients[i*b.lanes:][:b.lanes] {
			if alpha := math.Abs(float64(c)); alpha != 0 {
				length[lane] += float64(alpha * alpha * b.private[i])
				outcomes[lane].Objective += float64(alpha*alpha*ridge/2) - alpha
				outcomes[lane].SupportVectors++
			}
		}
	}
	for lane := range outcomes {
		o := &outcomes[lane]
		o.Objective += (length[lane] + float64(b.bias[lane]*b.bias[lane])) / 2
		if o.Converged = unconverged>>lane&1 == 0; length[lane] > 0 {
			o.Margin = 1 / math.Sqrt(length[lane])
		}
	}
	return outcomes
}
