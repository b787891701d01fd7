package linear

import (
	"context"
	"math/bits"

	"github.com/doccls/doccls/internal/base/simd"
	"github.com/doccls/doccls/internal/train/problem"
)

// perceive trains each lane's averaged perceptron over K + 1: a document whose
// score has the wrong sign, or is 0, is added to the weights. A lane stops after
// a pass with no mistake. The result is the mean of the weights after each step.
func (b *block) perceive(ctx context.Context, s problem.Settings, report func(pass int)) error {
	var mistakes, steps [simd.MaxWidth]int
	// An update after t steps is missing from t of the weights in the mean.
	missing := make([]float64, len(b.coefficients))
	running := uint32(1<<b.lanes - 1)
	order := problem.NewOrder(len(b.train), s.Seed)
	for pass := 0; running != 0 && pass < s.Epochs; pass++ {
		var erred uint32
		for n, i := range order.Next() {
			if n%batch == 0 && ctx.Err() != nil {
				return ctx.Err()
			}
			var dots, step simd.Row
			var wrong uint32
			b.dot(&dots, b.train[i], b.factorsOf(i))
			for lanes := running; lanes != 0; lanes &= lanes - 1 {
				lane := bits.TrailingZeros32(lanes)
				if y := b.sign(i, lane); y*b.score(&dots, i, lane) <= 0 {
					step[lane], wrong = float32(y), wrong|1<<lane
					missing[i*b.lanes+lane] += float64(y * float64(steps[lane]))
					mistakes[lane]++
				}
				steps[lane]++
			}
			if erred |= wrong; wrong != 0 {
				b.add(&step, i, 1)
			}
		}
		running &= erred
		report(pass)
	}
	for i := range b.train {
		var step simd.Row
		for lane := range b.lanes {
			step[lane] = float32(-missing[i*b.lanes+lane] / float64(steps[lane]))
		}
		if step != (simd.Row{}) {
			b.add(&step, i, 1)
		}
	}
	b.unconverged, b.mistakes = running, mistakes
	return nil
}
