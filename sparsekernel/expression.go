package sparsekernel

import (
	"context"
	"errors"

	"github.com/doccls/doccls/internal/document"
	"github.com/doccls/doccls/internal/kernel/expr"
	"github.com/doccls/doccls/internal/kernel/fitted"
)

// An Expression names a kernel over documents. It holds settings only: what a
// kernel learns from documents comes with [Expression.Fit].
type Expression struct {
	node expr.Node
}

var errNoExpression = errors.New("the expression is empty; make one with Parse")

// Parse reads an expression such as "norm(words(1..3)) + 0.5*norm(chars(4))".
// Its error gives the column of the fault, and the likely fix.
func Parse(expression string) (Expression, error) { return ParseDepth(expression, 0) }

// ParseDepth is Parse with parentheses nested up to depth; 0 means 64.
func ParseDepth(expression string, depth int) (Expression, error) {
	node, err := expr.ParseDepth(expression, depth)
	return Expression{node}, err
}

// String returns the expression in a form that parses to an equal one.
func (e Expression) String() string {
	if e.node == nil {
		return ""
	}
	return e.node.String()
}

// PositiveSemidefinite reports whether every Gram matrix of the kernel is, as
// holds for all expressions but sigmoid.
func (e Expression) PositiveSemidefinite() bool { return expr.Definite(e.node) }

// Kernel returns the kernel of an expression that needs no fitting. For one
// with idf, contrast, min_df or a learned alphabet, the error says which.
func (e Expression) Kernel() (Kernel[document.Document], error) {
	return e.unfitted(fitted.Limits{})
}

func (e Expression) unfitted(limits fitted.Limits) (Kernel[document.Document], error) {
	if e.node == nil {
		return nil, errNoExpression
	}
	k, err := fitted.New(e.node, limits)
	if err != nil {
		return nil, err
	}
	return k, nil
}

// Fit returns the kernel with its document frequencies, contrasts and alphabets
// learned from docs. Contrast reads their labels.
func (e Expression) Fit(ctx context.Context, docs []document.Document, opts Options) (Kernel[document.Document], error) {
	if e.node == nil {
		return nil, errNoExpression
	}
	limits := opts.limits()
	unfit, err := fitted.Plan(ctx, e.node, docs, limits)
	if err != nil {
		return nil, err
	}
	if expr.Unfitted(e.node) == nil {
		return e.unfitted(limits)
	}
	labels, classes := fitted.Classes(docs)
	for _, base := range expr.Bases(e.node) {
		if w, ok := base.(expr.Weighted); ok && w.Weights().Contrast != 0 && len(labels) < 2 {
			return nil, errors.New("contrast compares classes, and these documents have fewer than two; label them, or leave it out")
		}
	}
	err = limits.Afford("fitting the kernel", unfit.Estimate().Bytes, 0, "use fewer documents")
	if err != nil {
		return nil, err
	}
	k, _, err := unfit.Fit(ctx, classes)
	if err != nil {
		return nil, err
	}
	return k, nil
}
