package gram

import (
	"context"
	"fmt"
	"slices"

	"github.com/doccls/doccls/internal/base/output"
	"github.com/doccls/doccls/internal/base/parallel"
	"github.com/doccls/doccls/internal/kernel/fitted"
)

// Columns are inputs that others are compared with. They are safe for
// concurrent use.
type Columns[T any] struct {
	kernel Kernel[T]
	n      int
	// They are kept as they came, or else in a collection.
	xs         []T
	collection *fitted.Collection
	estimate   fitted.Estimate
}

// NewColumns prepares xs.
func NewColumns[T any](ctx context.Context, k Kernel[T], xs []T, limits fitted.Limits) (*Columns[T], error) {
	c := &Columns[T]{kernel: k, n: len(xs)}
	kernel, docs, ok := indexed(k, xs)
	switch {
	case k == nil:
		return nil, ErrNoKernel
	case !ok:
		c.xs = slices.Clone(xs)
		return c, nil
	}
	c.estimate = kernel.Estimate(docs)
	if err := limits.Afford("the index of "+output.Count(len(xs), "document"), c.estimate.Bytes, 0, "use fewer documents"); err != nil {
		return nil, err
	}
	points, err := kernel.Points(ctx, docs, limits.Threads)
	if err != nil {
		return nil, err
	}
	c.collection, err = kernel.Collect(ctx, points, limits.Threads)
	return c, err
}

// Len returns the number of columns.
func (c *Columns[T]) Len() int { return c.n }

// Afford returns an error if the rows of xs, all held at once, do not fit the limits.
func (c *Columns[T]) Afford(xs []T, limits fitted.Limits) error {
	what := fmt.Sprintf("a kernel matrix of %s by %s", output.Thousands(len(xs)), output.Thousands(c.n))
	bytes := 8 * float64(len(xs)) * float64(c.n)
	if kernel, docs, ok := indexed(c.kernel, xs); ok {
		return limits.Afford(what, bytes+c.estimate.Bytes, kernel.Estimate(docs).Against(c.estimate), c.estimate.Instead())
	}
	return limits.Afford(what, bytes, 0, "ask for fewer rows at a time")
}

// Row sets row[j] to the kernel's value on x and column j.
func (c *Columns[T]) Row(ctx context.Context, x T, row []float64, threads int) error {
	fill := func(from int, row []float64) (err error) {
		for j := 0; j < len(row) && err == nil; j++ {
			row[j], err = eval(ctx, c.kernel, x, c.xs[from+j])
		}
		return err
	}
	parts := min(threads, c.n)
	if _, docs, ok := indexed(c.kernel, []T{x}); ok {
		p, err := c.collection.Point(ctx, docs[0])
		if err != nil {
			return err
		}
		q := c.collection.Query(p)
		fill = func(from int, row []float64) error {
			_, err := q.Row(ctx, from, row)
			return err
		}
	}
	return parallel.For(ctx, parts, parts, func(_, part int) error {
		from, to := part*c.n/parts, (part+1)*c.n/parts
		return fill(from, row[from:to])
	})
}

// An Item is one input made ready to be compared many times.
type Item[T any] struct {
	x     T
	point *fitted.Point
}

// Prepare returns x as an Item of k.
func Prepare[T any](ctx context.Context, k Kernel[T], x T) (item Item[T], err error) {
	if k == nil {
		return item, ErrNoKernel
	}
	if kernel, docs, ok := indexed(k, []T{x}); ok {
		item.point, err = kernel.Point(ctx, docs[0])
		return item, err
	}
	return Item[T]{x: x}, nil
}

// Compare returns k's value on two of its items.
func Compare[T any](ctx context.Context, k Kernel[T], a, b Item[T]) (float64, error) {
	if kernel, ok := any(k).(*fitted.Kernel); ok {
		return kernel.Pair(ctx, a.point, b.point)
	}
	return eval(ctx, k, a.x, b.x)
}
