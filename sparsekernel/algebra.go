package sparsekernel

import (
	"slices"

	"github.com/doccls/doccls/internal/document"
	"github.com/doccls/doccls/internal/kernel/expr"
	"github.com/doccls/doccls/internal/kernel/fitted"
)

// Sum returns the sum of the kernels, whose features are all of theirs side by side.
func Sum[T any](kernels ...Kernel[T]) Kernel[T] {
	return fold(kernels, 0, func(terms []expr.Node) expr.Node { return expr.Sum{Terms: terms} })
}

// Product returns the product of the kernels, whose features are the products
// of one feature from each.
func Product[T any](kernels ...Kernel[T]) Kernel[T] {
	return fold(kernels, 1, func(factors []expr.Node) expr.Node { return expr.Product{Factors: factors} })
}

// Scale returns weight × k, for a weight ≥ 0.
func Scale[T any](weight float64, k Kernel[T]) Kernel[T] {
	if !(weight >= 0) {
		return invalid[T]("the weight %v must be at least 0, or K(x,x) could be negative, which no inner product is", weight)
	}
	return wrap(k, func(of expr.Node) expr.Node { return expr.Scale{Weight: weight, Of: of} })
}

// Power returns k^degree, for a degree ≥ 0.
func Power[T any](k Kernel[T], degree int) Kernel[T] {
	if degree < 0 {
		return invalid[T]("the degree %d must be at least 0, or the kernel need not be positive semi-definite", degree)
	}
	return wrap(k, func(of expr.Node) expr.Node { return expr.Power{Of: of, Degree: degree} })
}

// Polynomial returns (k + c)^degree, for degree and c ≥ 0. Where k has N
// features, it has C(N+degree, degree) if c > 0.
func Polynomial[T any](k Kernel[T], degree int, c float64) Kernel[T] {
	if degree < 0 || !(c >= 0) {
		return invalid[T]("the degree %d and the constant %v must be at least 0, or the kernel need not be positive semi-definite", degree, c)
	}
	return wrap(k, func(of expr.Node) expr.Node { return expr.Poly{Of: of, Degree: degree, C: c} })
}

// Series returns Σ coefficients[n] × kⁿ, for coefficients ≥ 0.
func Series[T any](k Kernel[T], coefficients ...float64) Kernel[T] {
	if slices.ContainsFunc(coefficients, func(a float64) bool { return !(a >= 0) }) {
		return invalid[T]("the coefficients %v must be at least 0, or the kernel need not be positive semi-definite", coefficients)
	}
	coefficients = slices.Clone(coefficients)
	return wrap(k, func(of expr.Node) expr.Node { return expr.Series{Of: of, Coefficients: coefficients} })
}

// Exp returns e^k, the limit of a Series.
func Exp[T any](k Kernel[T]) Kernel[T] {
	return wrap(k, func(of expr.Node) expr.Node { return expr.Exp{Of: of} })
}

// Sigmoid returns tanh(a × k + b), for a and b ≥ 0. It is not positive
// semi-definite in general, so it should not go into other kernels.
func Sigmoid[T any](k Kernel[T], a, b float64) Kernel[T] {
	if !(a >= 0 && b >= 0) {
		return invalid[T]("sigmoid's a = %v and b = %v must be at least 0", a, b)
	}
	return wrap(k, func(of expr.Node) expr.Node { return expr.Sigmoid{Of: of, A: a, B: b} })
}

// Normalize returns k(x,y) / √(k(x,x) k(y,y)), the cosine of the angle between
// x and y in k's feature space. It is 0 where either has length 0.
func Normalize[T any](k Kernel[T]) Kernel[T] {
	return wrap(k, func(of expr.Node) expr.Node { return expr.Norm{Of: of} })
}

// Intersection returns the sum, over k's features, of the lesser of the two
// documents' coordinates. k must come from an [Expression] that counts n-grams,
// or be made of such kernels by Sum, Scale and Normalize.
func Intersection(k Kernel[document.Document]) Kernel[document.Document] {
	if err := expr.Counts(fitted.Compile(k).Kernel().Expression()); err != nil {
		return invalid[document.Document]("%w", err)
	}
	return wrap(k, func(of expr.Node) expr.Node { return expr.Intersection{Of: of} })
}

// Gaussian returns exp(−d²/2σ²), for σ > 0, where d is the distance in k's
// feature space: d² = k(x,x) + k(y,y) − 2k(x,y).
func Gaussian[T any](k Kernel[T], sigma float64) Kernel[T] {
	if !(sigma > 0) {
		return invalid[T]("sigma is %v; it must be greater than 0", sigma)
	}
	return wrap(k, func(of expr.Node) expr.Node { return expr.Gaussian{Of: of, Sigma: sigma} })
}

// Laplacian returns exp(−αd), for α > 0, with d as for Gaussian.
func Laplacian[T any](k Kernel[T], alpha float64) Kernel[T] {
	if !(alpha > 0) {
		return invalid[T]("alpha is %v; it must be greater than 0", alpha)
	}
	return wrap(k, func(of expr.Node) expr.Node { return expr.Laplacian{Of: of, Alpha: alpha} })
}

// Compose returns k(f(x), f(y)). With f a change of coordinates it is k in the
// new ones, and with f the inclusion of a subset it is k's restriction. It is
// computed pair by pair, whatever k is.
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

// wrap returns the kernel of the node that build puts over k's tree.
func wrap[T any](k Kernel[T], build func(of expr.Node) expr.Node) Kernel[T] {
	return fitted.Combine(func(of []expr.Node) expr.Node { return build(of[0]) }, []fitted.Evaluator[T]{k})
}

// fold is wrap for any number of kernels. With none it is the constant identity.
func fold[T any](kernels []Kernel[T], identity float64, build func(of []expr.Node) expr.Node) Kernel[T] {
	if len(kernels) == 0 {
		return Func[T](func(_, _ T) float64 { return identity })
	}
	operands := make([]fitted.Evaluator[T], len(kernels))
	for i, k := range kernels {
		operands[i] = k
	}
	return fitted.Combine(build, operands)
}
