package gram

import (
	"context"
	"fmt"

	"github.com/doccls/doccls/internal/base/output"
	"github.com/doccls/doccls/internal/base/parallel"
	"github.com/doccls/doccls/internal/kernel/fitted"
)

// Columns are inputs that others are compared with. They are safe for
// concurrent use.
type Columns[T any] struct {
	kernel     fitted.Over[T]
	collection *fitted.Collection
	estimate   fitted.Estimate
}

// NewColumns prepares xs.
func NewColumns[T any](ctx context.Context, k fitted.Evaluator[T], xs []T, limits fitted.Limits) (*Columns[T], error) {
	if k == nil {
		return nil, fitted.ErrNoKernel
	}
	c := &Columns[T]{kernel: fitted.Compile(k)}
	c.estimate = c.kernel.Estimate(xs)
	if err := limits.Afford("the index of "+output.Count(len(xs), "document"), c.estimate.Bytes, 0, "use fewer documents"); err != nil {
		return nil, err
	}
	points, err := c.kernel.Points(ctx, xs, limits.Threads)
	if err != nil {
		return nil, err
	}
	c.collection, err = c.kernel.Kernel().Collect(ctx, points, limits.Threads)
	return c, err
}

// Len returns the number of columns.
func (c *Columns[T]) Len() int { return c.collection.Len() }

// Afford returns an error if the rows of xs, all held at once, do not fit the limits.
func (c *Columns[T]) Afford(xs []T, limits fitted.Limits) error {
	what := fmt.Sprintf("a kernel matrix of %s by %s", output.Thousands(len(xs)), output.Thousands(c.Len()))
	bytes := 8 * float64(len(xs)) * float64(c.Len())
	return limits.Afford(what, bytes+c.estimate.Bytes, c.kernel.Estimate(xs).Against(c.estimate), c.estimate.Instead())
}

// Row sets row[j] to the kernel's value on x and column j.
func (c *Columns[T]) Row(ctx context.Context, x T, row []float64, threads int) error {
	p, err := c.kernel.PointAgainst(ctx, x, c.collection)
	if err != nil {
		return err
	}
	q, n := c.collection.Query(p), c.Len()
	parts := min(threads, n)
	return parallel.For(ctx, parts, parts, func(_, part int) error {
		from, to := part*n/parts, (part+1)*n/parts
		_, err := q.Row(ctx, from, row[from:to])
		return err
	})
}
