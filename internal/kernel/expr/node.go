// Package expr reads and prints kernel expressions, such as
//
//	gaussian(norm(words(1..3, weight=tfidf)), sigma=1) + 0.5*norm(chars(2..5))
//
// It knows their syntax and their shape, and computes no kernel value.
package expr

import "github.com/doccls/doccls/ngram"

// A Node is a kernel expression. Its String parses back to an equal Node.
type Node interface {
	String() string
	// Operands returns the kernels that this one is built from.
	Operands() []Node
}

// The kernels that read a document.
type (
	// Spectrum is words(...) or chars(...).
	Spectrum struct {
		Spec      ngram.Spec
		Weighting ngram.Weighting
	}
	// Subsequence counts gap-weighted subsequences of K units.
	Subsequence struct {
		K     int
		Decay float64
		Unit  ngram.Unit
	}
	// Mismatch counts character K-grams within M substitutions. An empty
	// Alphabet is learned from the training documents.
	Mismatch struct {
		K, M     int
		Alphabet string
	}
	// Linear is the inner product of numeric rows.
	Linear struct{}
)

// The kernels made of other kernels.
type (
	// Sum adds two or more kernels.
	Sum struct{ Terms []Node }
	// Product multiplies two or more kernels.
	Product struct{ Factors []Node }
	// Scale is Weight × Of.
	Scale struct {
		Weight float64
		Of     Node
	}
	// Power is Of^Degree.
	Power struct {
		Of     Node
		Degree int
	}
	// Norm is the cosine in Of's feature space.
	Norm struct{ Of Node }
	// Poly is (Of + C)^Degree.
	Poly struct {
		Of     Node
		Degree int
		C      float64
	}
	// Gaussian is exp(−d²/2σ²), with d the distance in Of's feature space.
	Gaussian struct {
		Of    Node
		Sigma float64
	}
	// Laplacian is exp(−αd).
	Laplacian struct {
		Of    Node
		Alpha float64
	}
	// Exp is e^Of.
	Exp struct{ Of Node }
	// Series is Σ Coefficients[n] Ofⁿ.
	Series struct {
		Of           Node
		Coefficients []float64
	}
	// Sigmoid is tanh(A·Of + B).
	Sigmoid struct {
		Of   Node
		A, B float64
	}
	// Field is Of on one named field in place of the text.
	Field struct {
		Name string
		Of   Node
	}
)

// Operands implements Node.
func (Spectrum) Operands() []Node { return nil }

// Operands implements Node.
func (Subsequence) Operands() []Node { return nil }

// Operands implements Node.
func (Mismatch) Operands() []Node { return nil }

// Operands implements Node.
func (Linear) Operands() []Node { return nil }

// Operands implements Node.
func (n Sum) Operands() []Node { return n.Terms }

// Operands implements Node.
func (n Product) Operands() []Node { return n.Factors }

// Operands implements Node.
func (n Scale) Operands() []Node { return []Node{n.Of} }

// Operands implements Node.
func (n Power) Operands() []Node { return []Node{n.Of} }

// Operands implements Node.
func (n Norm) Operands() []Node { return []Node{n.Of} }

// Operands implements Node.
func (n Poly) Operands() []Node { return []Node{n.Of} }

// Operands implements Node.
func (n Gaussian) Operands() []Node { return []Node{n.Of} }

// Operands implements Node.
func (n Laplacian) Operands() []Node { return []Node{n.Of} }

// Operands implements Node.
func (n Exp) Operands() []Node { return []Node{n.Of} }

// Operands implements Node.
func (n Series) Operands() []Node { return []Node{n.Of} }

// Operands implements Node.
func (n Sigmoid) Operands() []Node { return []Node{n.Of} }

// Operands implements Node.
func (n Field) Operands() []Node { return []Node{n.Of} }
