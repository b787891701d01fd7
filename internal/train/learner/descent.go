package learner

import (
	"context"
	"math"
	"math/bits"
	"slices"

	"github.com/doccls/doccls/internal/base/simd"
)

const (
	// MostPasses ends a descent that does not converge.
	MostPasses = 1000
	// leastTolerance is what 32-bit weights can resolve.
	leastTolerance = 1e-5
	// leastGain is the share of the objective by which a pass must improve it,
	// where there is no tolerance. Gains shrink geometrically, and held-out
	// accuracy has stopped changing well before they are this small.
	leastGain = 0.01
	// leastLeft is the share that the passes to come must promise together, if
	// their gains go on shrinking at the last rate.
	leastLeft = 0.006
	// stride is how many documents a solver takes between looks at its context.
	stride = 32
)

// A Descent is coordinate descent on the dual
//
//	minimise ½αᵀ(Q + ρI)α − Σα over α ≥ 0, with Q_ij = y_i y_j (K_ij + 1).
//
// With real targets it is that of [ridge]: y is 1, α has no bound, and each counts
// in the last sum times its target.
//
// A pass is a Sweep over each block of documents, and then Settle.
type Descent struct {
	// Ridge is ρ.
	Ridge float64
	// Follow is the share of a step that the bias takes; see [Follow].
	Follow float64
}

// coordinateStep returns the change to one α that lowers the objective most, and
// leaves it at least floor.
func coordinateStep(alpha, floor, gradient, curvature float64) float64 {
	return max(floor-alpha, -gradient/curvature)
}

// RidgeOf returns the ρ of a document with the sign y, where positive ones have
// the given weight.
func (d Descent) RidgeOf(y, positiveWeight float64) float64 {
	if y > 0 {
		return d.Ridge / positiveWeight
	}
	return d.Ridge
}

// ridges returns ρ by lane, for a negative document and a positive one.
func (d Descent) ridges(b *Block) (ridges [simd.MaxWidth][2]float64) {
	for lane, weight := range b.PositiveWeight[:b.Lanes] {
		ridges[lane] = [2]float64{d.RidgeOf(-1, weight), d.RidgeOf(1, weight)}
	}
	return ridges
}

// Follow returns the share of a step that the bias should take, given ΣK(x,x)
// over the documents.
//
// The bias is Σβ. Were it to follow each step in full, it would take half of
// every correction from a normalised document and undo it at the next one. So
// it follows a share that is small beside a document's own curvature, but enough
// for the documents together to move it, and after each pass it moves that share
// closer to Σβ. This is the proximal point method on the bias: the solution is
// the same, and it takes about half as many passes.
func Follow(trace float64, documents int, ridge float64) float64 {
	n := float64(max(1, documents))
	return min(1, (trace/n+ridge)*max(0.02, 30/n))
}

// Sweep gives each listed document in turn its best α in the running lanes, and
// adds what it saw to each lane's sums.
func (d Descent) Sweep(ctx context.Context, b *Block, docs []int, running []bool, sums []Sums) error {
	return d.sweep(ctx, b, docs, running, sums, nil)
}

func (d Descent) sweep(ctx context.Context, b *Block, docs []int, running []bool, sums []Sums, shrinker *shrinker) error {
	var all uint32
	for lane, runs := range running {
		all |= simd.One[uint32](runs) << lane
	}
	if all == 0 {
		return nil
	}
	ridges, floor := d.ridges(b), leastAlpha(b.Values)
	var dots, step simd.Row
	for n, i := range docs {
		if n%stride == 0 && ctx.Err() != nil {
			return ctx.Err()
		}
		b.prefetch(docs[n:])
		lanes := all & shrinker.activeLanes(docs[n:])
		if lanes == 0 {
			continue
		}
		b.Vectors.Dot(&dots, i)
		moved := false
		for ; lanes != 0; lanes &= lanes - 1 {
			lane := bits.TrailingZeros32(lanes)
			y, target := b.goal(i, lane)
			ridge := ridges[lane][b.Positive[i]>>lane&1]
			alpha := y * float64(b.Coefficients[i*b.Lanes+lane])
			gradient := float64(y*b.score(&dots, i, lane)) - target + float64(alpha*ridge)
			if alpha == floor && gradient >= 0 {
				shrinker.consider(i, lane, gradient)
				continue
			}
			curvature := b.Diagonal[i] + d.Follow + ridge
			change := coordinateStep(alpha, floor, gradient, curvature)
			sum := &sums[lane]
			sum.High, sum.Low = max(sum.High, gradient), min(sum.Low, gradient)
			sum.Followed = max(sum.Followed, -change*curvature)
			sum.Gain -= float64(change * (gradient + float64(change*curvature/2)))
			sum.Mass += float64(target * (alpha + change))
			step[lane], moved = float32(y*change), true
		}
		if moved {
			b.Move(&step, i, d.Follow)
			clear(step[:])
		}
	}
	return nil
}

// Measure sets the Mass, Squares and Support of each lane's sums from all of
// the block's coefficients.
func (d Descent) Measure(b *Block, sums []Sums) {
	for lane := range b.Lanes {
		sums[lane].Mass, sums[lane].Squares, sums[lane].Support = 0, 0, 0
	}
	ridges := d.ridges(b)
	for i, positive := range b.Positive {
		for lane, beta := range b.Coefficients[i*b.Lanes:][:b.Lanes] {
			y, target := b.goal(i, lane)
			sums[lane].Count(y*float64(beta), target, ridges[lane][positive>>lane&1])
		}
	}
}

// Settle ends a pass over all documents. It stops each machine that has
// converged, moves the others' bias towards their total, and reports whether
// any still runs.
//
// A machine has converged when its projected gradients span at most the
// tolerance; with a tolerance of 0, when it has stalled.
func (d Descent) Settle(sums []Sums, bias, total []float64, tolerance float64, running []bool) bool {
	return d.settle(sums, bias, total, tolerance, running, nil)
}

func (d Descent) settle(sums []Sums, bias, total []float64, tolerance float64, running []bool, shrinker *shrinker) bool {
	for m, sum := range sums {
		if !running[m] {
			continue
		}
		lag := float64(d.Follow * (total[m] - bias[m]))
		converged := max(sum.High-sum.Low, math.Abs(lag)) <= max(tolerance, leastTolerance)
		if first := m - m%simd.Lanes; tolerance == 0 {
			running[m] = !stalled(sums[first:min(first+simd.Lanes, len(sums))])
		} else {
			running[m] = !shrinker.confirm(m, converged, sum.High)
		}
		if running[m] {
			bias[m] += lag
		}
	}
	return slices.Contains(running, true)
}

// stalled reports whether the last pass gained too little or left too little to gain, on
// average over the machines of one SIMD vector. A pass costs as much for one of them as
// for all, so they stop together. At the solution the objective is −½Σα.
func stalled(sums []Sums) bool {
	var machines, gain, before float64
	for _, sum := range sums {
		if sum.Mass > 0 {
			machines, gain, before = machines+1, gain+2*sum.Gain/sum.Mass, before+2*sum.Before/sum.Mass
		}
	}
	// The gains to come are a geometric series, with the sum gain²/(before − gain).
	return gain <= leastGain*machines || gain*gain <= leastLeft*machines*(before-gain)
}
