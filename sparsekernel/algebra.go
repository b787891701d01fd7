package sparsekernel

import (
	"math"
	"slices"

	"github.com/doccls/doccls/internal/kernel/fitted"
)

// Sum returns the sum of the kernels, whose features are all of theirs side by side.
func Sum[T any](kernels ...Kernel[T]) Kernel[T] {
	return fold(kernels, 0, func(a, b float64) float64 { return a + b })
}

// Product returns the product of the kernels, whose features are the products
// of one feature from each.
func Product[T any](kernels ...Kernel[T]) Kernel[T] {
	return fold(kernels, 1, func(a, b float64) float64 { return a * b })
}

// Scale returns weight × k, for a weight ≥ 0.
func Scale[T any](weight float64, k Kernel[T]) Kernel[T] {
	if !(weight >= 0) {
		return invalid[T]("the weight %v must be at least 0, or K(x,x) could be negative, which no inner product is", weight)
	}
	return pointwise(k, func(v float64) float64 { return weight * v })
}

// Power returns k^degree, for a degree ≥ 0.
func Power[T any](k Kernel[T], degree int) Kernel[T] { return Polynomial(k, degree, 0) }

// Polynomial returns (k + c)^degree, for degree and c ≥ 0. Where k has N
// features, it has C(N+degree, degree) if c > 0.
func Polynomial[T any](k Kernel[T], degree int, c float64) Kernel[T] {
	if degree < 0 || !(c >= 0) {
		return invalid[T]("the degree %d and the constant %v must be at least 0, or the kernel need not be positive semi-definite", degree, c)
	}
	return pointwise(k, func(v float64) float64 { return fitted.Power(v+c, degree) })
}

// Series returns Σ coefficients[n] × kⁿ, for coefficients ≥ 0.
func Series[T any](k Kernel[T], coefficients ...float64) Kernel[T] {
	if slices.ContainsFunc(coefficients, func(a float64) bool { return !(a >= 0) }) {
		return invalid[T]("the coefficients %v must be at least 0, or the kernel need not be positive semi-definite", coefficients)
	}
	coefficients = slices.Clone(coefficients)
	return pointwise(k, func(v float64) float64 { return fitted.Series(v, coefficients) })
}

// Exp returns e^k, the limit of a Series.
func Exp[T any](k Kernel[T]) Kernel[T] { return pointwise(k, math.Exp) }

// Sigmoid returns tanh(a × k + b), for a and b ≥ 0. It is not positive
// semi-definite in general, so it should not go into other kernels.
func Sigmoid[T any](k Kernel[T], a, b float64) Kernel[T] {
	if !(a >= 0 && b >= 0) {
		return invalid[T]("sigmoid's a = %v and b = %v must be at least 0", a, b)
	}
	return pointwise(k, func(v float64) float64 { return fitted.Sigmoid(v, a, b) })
}

// Normalize returns k(x,y) / √(k(x,x) k(y,y)), the cosine of the angle between
// x and y in k's feature space. It is 0 where either has length 0.
func Normalize[T any](k Kernel[T]) Kernel[T] { return geometric(k, fitted.Cosine) }

// Gaussian returns exp(−d²/2σ²), for σ > 0, where d is the distance in k's
// feature space: d² = k(x,x) + k(y,y) − 2k(x,y).
func Gaussian[T any](k Kernel[T], sigma float64) Kernel[T] {
	if !(sigma > 0) {
		return invalid[T]("sigma is %v; it must be greater than 0", sigma)
	}
	return geometric(k, func(xy, xx, yy float64) float64 { return fitted.Gaussian(fitted.Distance(xy, xx, yy), sigma) })
}

// Laplacian returns exp(−αd), for α > 0, with d as for Gaussian.
func Laplacian[T any](k Kernel[T], alpha float64) Kernel[T] {
	if !(alpha > 0) {
		return invalid[T]("alpha is %v; it must be greater than 0", alpha)
	}
	return geometric(k, func(xy, xx, yy float64) float64 { return fitted.Laplacian(fitted.Distance(xy, xx, yy), alpha) })
}

// Compose returns k(f(x), f(y)). With f a change of coordinates it is k in the
// new ones, and with f the inclusion of a subset it is k's restriction.
func Compose[S, T any](k Kernel[T], f func(S) T) Kernel[S] {
	if f == nil {
		return invalid[S]("the map to compose with is nil")
	}
	return evaluator[S](func(x, y S) (float64, error) { return eval(k, f(x), f(y)) })
}

// A Pair is an input of two parts. Longer tuples are pairs of pairs.
type Pair[A, B any] struct {
	First  A
	Second B
}

// DirectSum returns a on the first parts plus b on the second.
func DirectSum[A, B any](a Kernel[A], b Kernel[B]) Kernel[Pair[A, B]] { return Sum(parts(a, b)) }

// TensorProduct returns a on the first parts times b on the second.
func TensorProduct[A, B any](a Kernel[A], b Kernel[B]) Kernel[Pair[A, B]] {
	return Product(parts(a, b))
}

func parts[A, B any](a Kernel[A], b Kernel[B]) (first, second Kernel[Pair[A, B]]) {
	return Compose(a, func(p Pair[A, B]) A { return p.First }), Compose(b, func(p Pair[A, B]) B { return p.Second })
}

func fold[T any](kernels []Kernel[T], start float64, combine func(a, b float64) float64) Kernel[T] {
	kernels = slices.Clone(kernels)
	return evaluator[T](func(x, y T) (float64, error) {
		result := start
		for _, k := range kernels {
			v, err := eval(k, x, y)
			if err != nil {
				return 0, err
			}
			result = combine(result, v)
		}
		return finite(result)
	})
}

// pointwise returns a function of k's value.
func pointwise[T any](k Kernel[T], f func(float64) float64) Kernel[T] {
	return evaluator[T](func(x, y T) (float64, error) {
		v, err := eval(k, x, y)
		if err != nil {
			return 0, err
		}
		return finite(f(v))
	})
}

// geometric returns a function of k(x,y), k(x,x) and k(y,y).
func geometric[T any](k Kernel[T], f func(xy, xx, yy float64) float64) Kernel[T] {
	return evaluator[T](func(x, y T) (_ float64, err error) {
		var v [3]float64
		for i, pair := range [3][2]T{{x, y}, {x, x}, {y, y}} {
			if v[i], err = eval(k, pair[0], pair[1]); err != nil {
				return 0, err
			}
		}
		return finite(f(v[0], v[1], v[2]))
	})
}
