package expr

import (
	"fmt"
	"iter"

	"github.com/doccls/doccls/ngram"
	"github.com/doccls/doccls/tokenize"
)

// A Node is a kernel expression.
type Node interface {
	// String parses back to an equal Node.
	String() string
	// rebuild returns a copy with f applied to each operand, from left to right.
	rebuild(f func(Node) Node) Node
	// dimensions returns the natural logarithm of the number of features.
	dimensions(s Sizes) float64
	rule() Rule
}

// A Base is a kernel that reads a document. All but [Linear] read its text, or a field.
type Base interface {
	Node
	// Method says how its values are computed. It calls alphabet, which gives the
	// training documents' characters in ascending order, only if it needs them.
	Method(alphabet func() []rune) Method
}

// A StringKernel is a base that cuts a text into words or characters.
type StringKernel interface {
	Base
	// Cuts says how. The lengths have no meaning here.
	Cuts() ngram.Spec
	// learns says what must come from training documents, and how to do without
	// it. Both are empty if nothing must.
	learns() (what, remedy string)
	// under returns a copy that folds text by these rules.
	under(rules tokenize.Rules) Node
}

// Operands returns the kernels that n is built from.
func Operands(n Node) (operands []Node) {
	n.rebuild(func(o Node) Node {
		operands = append(operands, o)
		return o
	})
	return operands
}

// Rewrite returns n with each node replaced by f's result, operands first.
func Rewrite(n Node, f func(Node) Node) Node {
	return f(n.rebuild(func(o Node) Node { return Rewrite(o, f) }))
}

func rebuildAll(operands []Node, f func(Node) Node) []Node {
	rebuilt := make([]Node, len(operands))
	for i, o := range operands {
		rebuilt[i] = f(o)
	}
	return rebuilt
}

// Bases yields, from left to right, each kernel in n that reads a document,
// with the field that it reads, or "" for the text.
func Bases(n Node) iter.Seq2[string, Base] {
	return func(yield func(string, Base) bool) { bases(n, "", yield) }
}

func bases(n Node, field string, yield func(string, Base) bool) bool {
	switch r := n.rule().(type) {
	case Reading:
		return yield(field, r.Base)
	case OnField:
		field = r.Name
	case Pointwise, Geometric, Fold, Minima, Opaque:
	}
	for _, o := range Operands(n) {
		if !bases(o, field, yield) {
			return false
		}
	}
	return true
}

// StringKernels yields those of n's [Bases] that are string kernels.
func StringKernels(n Node) iter.Seq2[string, StringKernel] {
	return func(yield func(string, StringKernel) bool) {
		for field, base := range Bases(n) {
			if k, ok := base.(StringKernel); ok && !yield(field, k) {
				return
			}
		}
	}
}

// Unfitted returns nil if n has a value without training documents, and
// otherwise an error that says what must be learned and how to do without it.
func Unfitted(n Node) error {
	for _, base := range StringKernels(n) {
		if what, remedy := base.learns(); what != "" {
			return fmt.Errorf("%v needs fitting to training documents, since %s; %s", base, what, remedy)
		}
	}
	return nil
}

// An indefinite kernel is not positive semi-definite. The parser takes one
// only as the outermost.
type indefinite interface{ indefinite() }

// Definite reports whether a parsed kernel is positive semi-definite on every sample.
func Definite(n Node) bool {
	_, is := n.(indefinite)
	return !is
}
