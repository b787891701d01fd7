package expr

import (
	"context"

	"github.com/doccls/doccls/internal/feature"
	"github.com/doccls/doccls/internal/kernel/sequence"
	"github.com/doccls/doccls/ngram"
)

// A Rule says how a node's values follow from its operands' values or from the
// inputs. Its functions take a whole row of values K(x, yⱼ), and overwrite it.
//
//sumtype:decl
type Rule interface{ isRule() }

// RuleOf returns the rule that n follows.
func RuleOf(n Node) Rule { return n.rule() }

type (
	// Reading is the rule of a Base.
	Reading struct{ Base Base }

	// Pointwise is a function of one operand's value.
	Pointwise struct {
		Apply func(row []float64)
		// Homogeneous says that a factor g(x)·g(y) of the operand comes out as
		// some factor h(x)·h(y) of the result.
		Homogeneous bool
	}

	// Geometric is a function of the angle or the distance in one operand's feature
	// space, for which it is also given K(x,x) and each K(yⱼ,yⱼ).
	Geometric struct {
		Apply func(row []float64, xx float64, yy []float64)
		// Normalises says that a factor g(x)·g(y) of the operand cancels.
		Normalises bool
	}

	// Fold merges each later operand's row into the first's.
	Fold struct {
		Merge func(row, other []float64)
		// Homogeneous is as for Pointwise.
		Homogeneous bool
	}

	// Minima sums the lesser of two documents' coordinates under one operand,
	// which passes [Counts].
	Minima struct{}

	// OnField is the operand, reading a named field in place of the text.
	OnField struct{ Name string }

	// Opaque is the rule of a kernel that is known only by its values.
	Opaque struct{}
)

func (Reading) isRule()   {}
func (Pointwise) isRule() {}
func (Geometric) isRule() {}
func (Fold) isRule()      {}
func (Minima) isRule()    {}
func (OnField) isRule()   {}
func (Opaque) isRule()    {}

// A Method is the way in which a Base compares documents.
//
//sumtype:decl
type Method interface{ isMethod() }

type (
	// Sparse is a weighted sum of inner products of sparse vectors, whose rows
	// come from an inverted index.
	Sparse struct {
		Terms     []Term
		Weighting ngram.Weighting
	}

	// Coordinates is the inner product of numeric rows.
	Coordinates struct{ feature.Row }
	// Pairwise is a kernel that must look at both sequences together.
	Pairwise struct {
		Symbols func(text string) []uint64
		Prepare func(symbols []uint64) *sequence.String
		Compare func(ctx context.Context, x, y *sequence.String, t *sequence.Table) (float64, error)
		// Steps is the cost of comparing m symbols with n. It is linear in each.
		Steps func(m, n float64) float64
		// Factor, unless nil, is the g for which the kernel is g(x)·g(y)·Compare(x, y).
		Factor func(x *sequence.String) (float64, error)
	}
)

func (Sparse) isMethod()      {}
func (Coordinates) isMethod() {}
func (Pairwise) isMethod()    {}

// A Term is Weight times the inner product of the vectors that Map gives.
type Term struct {
	Weight float64
	Map    func(text string) ngram.Vector
}
