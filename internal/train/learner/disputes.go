package learner

import (
	"context"
	"slices"

	"github.com/doccls/doccls/internal/train/problem"
)

// settleDisputes sweeps the block's disputed documents alone until they agree.
//
// Equal documents with different labels undo each other's steps, so a descent
// that has converged on all the rest leaves their score with whichever came
// last. That would be a confident answer where the labels say nothing.
func (d Descent) settleDisputes(ctx context.Context, b *Block, seed uint64) error {
	// The sweeps together take at most about the steps of two passes, or leastSteps.
	const tolerance, leastSteps = 0.01, 50_000
	if len(b.Disputed) == 0 {
		return nil
	}
	order, docs := problem.NewOrder(len(b.Disputed), seed), make([]int, len(b.Disputed))
	sums, running := make([]Sums, b.Lanes), slices.Repeat([]bool{true}, b.Lanes)
	for range min(MostPasses, max(leastSteps, 2*len(b.Diagonal))/len(docs)) {
		for i, at := range order.Next() {
			docs[i] = b.Disputed[at]
		}
		clear(sums)
		if err := d.Sweep(ctx, b, docs, running, sums); err != nil {
			return err
		}
		for lane, sum := range sums {
			running[lane] = running[lane] && sum.High-sum.Low > tolerance
		}
		if !slices.Contains(running, true) {
			break
		}
	}
	return nil
}
