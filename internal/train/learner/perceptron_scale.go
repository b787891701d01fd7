package learner

import (
	"context"
	"math"

	"github.com/doccls/doccls/internal/train/problem"
)

// A scale sizes a perceptron's steps to its kernel.
//
// The constant feature must be small beside the examples, or each update shifts
// all scores by more than they differ. And since texts are nearly orthogonal, one
// update fits an example, and mistakes end long before the classes are learned.
// So the perceptron also learns from what it gets right by less than a margin.
type scale struct {
	// constant is the square of the constant feature.
	constant, margin float64
}

// scaleFor takes the examples' mean squared length. Under a budget there is no
// margin, which keeps the room for mistakes.
func scaleFor(spread float64, s problem.Settings) scale {
	if !(spread > 0) {
		return scale{constant: 1}
	}
	// A power of two adds up without rounding, on weights and on rows alike.
	spread = math.Exp2(math.Round(math.Log2(spread)))
	if s.Budget > 0 {
		return scale{constant: spread / 16}
	}
	return scale{constant: spread / 16, margin: 2 * spread}
}

// sample returns the few of n examples by which a kernel is sized up.
func sample(n int, s problem.Settings) []int {
	size := min(16, n)
	if s.Budget > 0 {
		size = min(size, max(1, s.Budget/4))
	}
	return problem.NewOrder(n, s.Seed).Next()[:size]
}

// An origin is the point μ of feature space from which a perceptron on rows sees
// the examples. It is 0, as on explicit weights, unless the kernel has a constant
// part that makes every pair alike, as a Gaussian has. The mean of a sample then
// takes that part out.
type origin struct {
	// examples are those of which μ is the mean.
	examples []int
	// dots holds ⟨μ, x⟩ for each example, and squaredNorm is ‖μ‖².
	dots        []float64
	squaredNorm float64
}

// findOrigin also returns the sample's mean of ‖x − μ‖².
func findOrigin(ctx context.Context, rows RowReader, n int, sample []int) (o origin, spread float64, err error) {
	o = origin{examples: sample, dots: make([]float64, n)}
	size, least, trace := float64(len(sample)), float32(math.MaxFloat32), 0.0
	for _, i := range sample {
		row, err := rows.Row(ctx, i)
		if err != nil {
			return o, 0, err
		}
		trace += float64(row[i])
		for j, k := range row {
			o.dots[j] += float64(k) / size
			least = min(least, k)
		}
	}
	if least <= 0 || len(sample) < 2 {
		return origin{dots: make([]float64, n)}, trace / size, nil
	}
	for _, i := range sample {
		o.squaredNorm += o.dots[i] / size
	}
	return o, trace/size - o.squaredNorm, nil
}
