package sparsekernel

import (
	"fmt"

	"github.com/doccls/doccls/internal/kernel/fitted"
)

// A Kernel is a symmetric measure of likeness, usually an inner product in some
// feature space. Eval is called from several goroutines at once.
//
// The functions that build kernels return no error, so that they nest. A kernel
// built from a bad argument, such as a negative weight, reports it from Eval.
type Kernel[T any] interface {
	Eval(x, y T) (float64, error)
}

// ErrNotFinite reports a kernel value beyond the range of float64.
var ErrNotFinite = fitted.ErrNotFinite

// A Func is a function used as a Kernel.
type Func[T any] func(x, y T) float64

// Eval returns f(x, y), or ErrNotFinite.
func (f Func[T]) Eval(x, y T) (float64, error) {
	if f == nil {
		return 0, fitted.ErrNoKernel
	}
	return finite(f(x, y))
}

// Linear returns the inner product of two vectors of the same length.
func Linear() Kernel[[]float64] {
	return evaluator[[]float64](func(x, y []float64) (float64, error) {
		if len(x) != len(y) {
			return 0, fmt.Errorf("the vectors have different lengths, %d and %d", len(x), len(y))
		}
		var sum float64
		for i := range x {
			sum += float64(x[i] * y[i])
		}
		return finite(sum)
	})
}

// An evaluator is a kernel that can fail.
type evaluator[T any] func(x, y T) (float64, error)

func (e evaluator[T]) Eval(x, y T) (float64, error) { return e(x, y) }

// invalid returns a kernel that always fails.
func invalid[T any](format string, args ...any) Kernel[T] {
	err := fmt.Errorf(format, args...)
	return evaluator[T](func(_, _ T) (float64, error) { return 0, err })
}

func finite(v float64) (float64, error) {
	if !fitted.Finite(v) {
		return 0, ErrNotFinite
	}
	return v, nil
}

// eval is k.Eval for a kernel that may be nil, or the caller's own.
func eval[T any](k Kernel[T], x, y T) (float64, error) {
	if k == nil {
		k = Func[T](nil)
	}
	v, err := k.Eval(x, y)
	if err != nil {
		return 0, err
	}
	return finite(v)
}
