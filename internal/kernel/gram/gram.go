// Package gram gives rows of kernel values for any kernel: from the inverted
// index where the kernel came from an expression, and otherwise pair by pair.
package gram

import (
	"context"
	"errors"
	"fmt"

	"github.com/doccls/doccls/corpora"
	"github.com/doccls/doccls/internal/base/output"
	"github.com/doccls/doccls/internal/kernel/fitted"
)

// A Kernel is sparsekernel's.
type Kernel[T any] interface {
	Eval(x, y T) (float64, error)
}

// A Matrix is an exactly symmetric Gram matrix, computed on demand. It is safe
// for concurrent use.
type Matrix interface {
	Len() int
	// Row sets row[j] to the entry (i, from+j).
	Row(ctx context.Context, i, from int, row []float64) error
}

// ErrNoKernel reports a nil kernel.
var ErrNoKernel = errors.New("the kernel is nil")

// indexed returns k and xs as an expression's kernel and its documents, if they are.
func indexed[T any](k Kernel[T], xs []T) (*fitted.Kernel, []corpora.Document, bool) {
	kernel, ok := any(k).(*fitted.Kernel)
	docs, _ := any(xs).([]corpora.Document)
	return kernel, docs, ok
}

// Square returns the Gram matrix of xs, to be computed on demand, and the bytes
// that it holds. It refuses first if those and the caller's reserve do not fit.
func Square[T any](ctx context.Context, k Kernel[T], xs []T, reserve float64, limits fitted.Limits) (Matrix, int64, error) {
	what := "the Gram matrix of " + output.Count(len(xs), "input")
	kernel, docs, ok := indexed(k, xs)
	switch {
	case k == nil:
		return nil, 0, ErrNoKernel
	case !ok:
		return pairs[T]{k, xs}, 0, limits.Afford(what, reserve, 0, "use fewer inputs")
	}
	e := kernel.Estimate(docs)
	if err := limits.Afford(what, reserve+e.Bytes, e.Within(), e.Instead()); err != nil {
		return nil, 0, err
	}
	points, err := kernel.Points(ctx, docs, limits.Threads)
	if err != nil {
		return nil, 0, err
	}
	g, err := kernel.Gram(ctx, points, limits.Threads)
	if err != nil {
		return nil, 0, err
	}
	return g, g.Size(), nil
}

type pairs[T any] struct {
	kernel Kernel[T]
	xs     []T
}

func (p pairs[T]) Len() int { return len(p.xs) }

func (p pairs[T]) Row(ctx context.Context, i, from int, row []float64) (err error) {
	for j := range row {
		// One order for each pair keeps the matrix symmetric whatever the kernel's rounding.
		a, b := min(i, from+j), max(i, from+j)
		if row[j], err = eval(ctx, p.kernel, p.xs[a], p.xs[b]); err != nil {
			return fmt.Errorf("inputs %d and %d: %w", a, b, err)
		}
	}
	return nil
}

func eval[T any](ctx context.Context, k Kernel[T], x, y T) (float64, error) {
	v, err := k.Eval(x, y)
	switch {
	case err != nil:
		return 0, err
	case !fitted.Finite(v):
		return 0, fitted.ErrNotFinite
	}
	return v, ctx.Err()
}
