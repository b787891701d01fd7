package fitted

import (
	"context"
	"errors"

	"github.com/doccls/doccls/internal/base/parallel"
	"github.com/doccls/doccls/internal/document"
	"github.com/doccls/doccls/internal/kernel/expr"
)

// An Evaluator is a kernel of any origin. It is sparsekernel.Kernel.
type Evaluator[T any] interface {
	Eval(x, y T) (float64, error)
}

// ErrNoKernel reports a nil kernel.
var ErrNoKernel = errors.New("the kernel is nil")

// Over is a compiled kernel over inputs of the type T. Only if that is
// document.Document can it have bases.
type Over[T any] struct{ kernel *Kernel }

// Compile returns k as it is if it is compiled already. Any other kernel becomes
// a tree of one leaf, which is computed pair by pair.
func Compile[T any](k Evaluator[T]) Over[T] {
	switch k := any(k).(type) {
	case Over[T]:
		return k
	case *Kernel:
		return Over[T]{k}
	}
	leaf := compile(expr.Custom{}, nil, 0)
	leaf.combined = true
	leaf.custom[0] = func(x, y *Point) (float64, error) {
		if k == nil {
			return 0, ErrNoKernel
		}
		// These fail only where T is an interface and the input nil, which is then the result.
		a, _ := x.input.(T)
		b, _ := y.input.(T)
		return k.Eval(a, b)
	}
	return Over[T]{leaf}
}

// Combine returns the kernel of the node that build puts over the operands' trees,
// each once and in order. They keep what they have learned, and their limits.
func Combine[T any](build func(operands []expr.Node) expr.Node, operands []Evaluator[T]) Over[T] {
	var nodes []expr.Node
	var all Kernel
	for _, operand := range operands {
		k := Compile(operand).kernel
		nodes = append(nodes, k.node)
		all.sparse = append(all.sparse, k.sparse...)
		all.pairwise = append(all.pairwise, k.pairwise...)
		all.custom = append(all.custom, k.custom...)
		all.alphabets = append(all.alphabets, k.alphabets...)
	}
	nextAlphabet := func(string) []rune {
		alphabet := all.alphabets[0]
		all.alphabets = all.alphabets[1:]
		return alphabet
	}
	// Leaves are numbered from left to right, so the operands' own fit in their places.
	k := compile(build(nodes), nextAlphabet, 0)
	k.sparse, k.pairwise, k.custom, k.combined = all.sparse, all.pairwise, all.custom, true
	return Over[T]{k}
}

// Kernel returns what compares and collects the points.
func (o Over[T]) Kernel() *Kernel { return o.kernel }

// Estimate is Kernel.Estimate. The cost of custom kernels is unknown, and counts as 0.
func (o Over[T]) Estimate(xs []T) Estimate {
	docs, _ := any(xs).([]document.Document)
	return o.kernel.Estimate(docs)
}

// Point prepares an input.
func (o Over[T]) Point(ctx context.Context, x T) (*Point, error) { return o.PointAgainst(ctx, x, nil) }

// PointAgainst is Point for an input whose whole row is wanted. It first
// refuses one for which that would take too many steps.
func (o Over[T]) PointAgainst(ctx context.Context, x T, c *Collection) (*Point, error) {
	doc, _ := any(x).(document.Document)
	p, err := o.kernel.count(ctx, doc)
	if err == nil && c != nil {
		err = c.affordRow(&p)
	}
	if err != nil {
		return nil, err
	}
	if len(o.kernel.custom) > 0 {
		p.input = x
	}
	return &p, o.kernel.finish(ctx, &p)
}

// Points prepares many inputs.
func (o Over[T]) Points(ctx context.Context, xs []T, threads int) ([]Point, error) {
	points := make([]Point, len(xs))
	return points, parallel.For(ctx, threads, len(xs), func(_, i int) error {
		p, err := o.Point(ctx, xs[i])
		if err != nil {
			return named(xs[i], err)
		}
		points[i] = *p
		return nil
	})
}

// Eval returns the kernel's value on two inputs.
func (o Over[T]) Eval(x, y T) (float64, error) {
	ctx := context.Background()
	a, err := o.Point(ctx, x)
	if err != nil {
		return 0, named(x, err)
	}
	b, err := o.Point(ctx, y)
	if err != nil {
		return 0, named(y, err)
	}
	return o.kernel.Pair(ctx, a, b)
}
