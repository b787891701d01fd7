// Package gram gives Gram matrices and rows of kernel values over inputs of any
// type, and refuses those that would not fit the limits.
package gram

import (
	"context"

	"github.com/doccls/doccls/internal/base/output"
	"github.com/doccls/doccls/internal/kernel/fitted"
)

// A Matrix is an exactly symmetric Gram matrix, computed on demand. It is safe
// for concurrent use.
type Matrix interface {
	Len() int
	// Row sets row[j] to the entry (i, from+j).
	Row(ctx context.Context, i, from int, row []float64) error
}

// Square returns the Gram matrix of xs, to be computed on demand, and the bytes
// that it holds. It refuses first if those and the caller's reserve do not fit.
func Square[T any](ctx context.Context, k fitted.Evaluator[T], xs []T, reserve float64, limits fitted.Limits) (Matrix, int64, error) {
	if k == nil {
		return nil, 0, fitted.ErrNoKernel
	}
	compiled := fitted.Compile(k)
	e := compiled.Estimate(xs)
	what := "the Gram matrix of " + output.Count(len(xs), "input")
	if err := limits.Afford(what, reserve+e.Bytes, e.Within(), e.Instead()); err != nil {
		return nil, 0, err
	}
	points, err := compiled.Points(ctx, xs, limits.Threads)
	if err != nil {
		return nil, 0, err
	}
	g, err := compiled.Kernel().Gram(ctx, points, limits.Threads)
	if err != nil {
		return nil, 0, err
	}
	return g, g.Size(), nil
}
