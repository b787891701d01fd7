package sparsekernel

import (
	"context"
	"errors"
	"sync"

	"gonum.org/v1/gonum/mat"

	"github.com/doccls/doccls/internal/base/parallel"
	"github.com/doccls/doccls/internal/kernel/fitted"
	"github.com/doccls/doccls/internal/kernel/gram"
)

// Options bound work that grows with the square of its input, or faster. Such
// work estimates its needs first, and is refused with an error if they are
// greater. The zero value gives the defaults.
type Options struct {
	// Threads is the number of goroutines; 0 is one a core. It never changes a result.
	Threads int
	// Memory is in bytes; 0 is 1 GiB.
	Memory int64
	// MaxSteps counts inner-loop iterations; 0 is 1e12, some minutes of one core.
	MaxSteps float64
	// Progress, if not nil, is told how many rows are done, by one goroutine at a time.
	Progress func(done, total int)
}

func (o Options) limits() fitted.Limits {
	return fitted.Limits{Threads: o.Threads, Memory: o.Memory, Steps: o.MaxSteps}.Resolved()
}

// rows calls do for each of n rows, on all threads.
func (o Options) rows(ctx context.Context, n int, do func(i int) error) error {
	var mu sync.Mutex
	done := 0
	return parallel.For(ctx, o.limits().Threads, n, func(_, i int) error {
		err := do(i)
		if o.Progress != nil {
			mu.Lock()
			defer mu.Unlock()
			done++
			o.Progress(done, n)
		}
		return err
	})
}

var errNoInputs = errors.New("there are no inputs to compare")

// Gram returns the matrix of k(xs[i], xs[j]).
func Gram[T any](ctx context.Context, k Kernel[T], xs []T, opts Options) (*mat.SymDense, error) {
	n := len(xs)
	if n == 0 {
		return nil, errNoInputs
	}
	rows, _, err := gram.Square(ctx, k, xs, 8*float64(n)*float64(n), opts.limits())
	if err != nil {
		return nil, err
	}
	// A SymDense reads only the upper triangle.
	values := make([]float64, n*n)
	err = opts.rows(ctx, n, func(i int) error { return rows.Row(ctx, i, i, values[i*n+i:(i+1)*n]) })
	if err != nil {
		return nil, err
	}
	return mat.NewSymDense(n, values), nil
}

// An Index compares inputs with a fixed sample, such as test documents with
// training documents. It is safe for concurrent use.
type Index[T any] struct {
	columns *gram.Columns[T]
	opts    Options
}

// NewIndex prepares the sample. Its methods work within opts.
func NewIndex[T any](ctx context.Context, k Kernel[T], sample []T, opts Options) (*Index[T], error) {
	if len(sample) == 0 {
		return nil, errNoInputs
	}
	columns, err := gram.NewColumns(ctx, k, sample, opts.limits())
	if err != nil {
		return nil, err
	}
	return &Index[T]{columns, opts}, nil
}

// Row returns k(x, sample[j]) for each j.
func (ix *Index[T]) Row(ctx context.Context, x T) ([]float64, error) {
	row := make([]float64, ix.columns.Len())
	if err := ix.columns.Row(ctx, x, row, ix.opts.limits().Threads); err != nil {
		return nil, err
	}
	return row, nil
}

// Rows returns the matrix of k(xs[i], sample[j]).
func (ix *Index[T]) Rows(ctx context.Context, xs []T) (*mat.Dense, error) {
	if len(xs) == 0 {
		return nil, errNoInputs
	}
	if err := ix.columns.Afford(xs, ix.opts.limits()); err != nil {
		return nil, err
	}
	m := mat.NewDense(len(xs), ix.columns.Len(), nil)
	err := ix.opts.rows(ctx, len(xs), func(i int) error { return ix.columns.Row(ctx, xs[i], m.RawRowView(i), 1) })
	if err != nil {
		return nil, err
	}
	return m, nil
}
