package parallel

import (
	"context"
	"sync/atomic"
)

// Meet calls do for each item of the runs that [Split] gave, on a goroutine for
// each run. Even runs ascend from their start and odd ones descend from their
// end, and each such pair stops where it meets. So the two end together however
// fast each is, and yet each knows beforehand where its output begins.
//
// It returns early only when ctx ends, with ctx's error.
func Meet(ctx context.Context, bounds []int, do func(run, item int)) error {
	runs := len(bounds) - 1
	taken := make([]atomic.Int64, (runs+1)/2)
	return For(ctx, runs, runs, func(_, run int) error {
		from, to := bounds[run&^1], bounds[min(run&^1+2, runs)]
		item, step := Start(run, from, to)
		for ; ctx.Err() == nil && int(taken[run/2].Add(1)) <= to-from; item += step {
			do(run, item)
		}
		return nil
	})
}

// Start returns the number in [from, to) with which a run of [Meet] would begin,
// and the step to the next.
func Start(run, from, to int) (first, step int) {
	if run%2 == 0 {
		return from, 1
	}
	return to - 1, -1
}
