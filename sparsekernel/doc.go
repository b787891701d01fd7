// Package sparsekernel builds kernels: inner products in feature spaces far too
// large to write down.
//
// A [Kernel] compares two values of any type. [Parse] reads one over documents
// from an expression such as
//
//	gaussian(norm(words(1..3, weight=tfidf)), sigma=1)
//
// and [Sum], [Product], [Normalize], [Gaussian] and the others combine kernels
// over any type, the caller's own included. All of them but [Sigmoid] keep a
// kernel positive semi-definite.
//
// [Gram] computes a kernel's values within a sample, and an [Index] those of new
// inputs against it. The combinators build the same tree as [Parse], and each part
// that comes from an expression is served by an inverted index, which gives a
// whole row at the cost of one multiplication a shared n-gram. The caller's own
// kernels, and those under [Compose], are computed pair by pair.
// [Eigenvalues], [PositiveSemidefinite] and [Coordinates] examine a Gram matrix.
//
// The expressions are described in docs/kernels.md.
package sparsekernel
