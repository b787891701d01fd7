package fitted

import (
	"github.com/doccls/doccls/internal/feature"
	"github.com/doccls/doccls/internal/kernel/embedding"
	"github.com/doccls/doccls/internal/kernel/expr"
	"github.com/doccls/doccls/ngram"
)

// An op is one step in computing a kernel.
type op struct {
	step     step
	operands []*op
	// measured marks an op that fills a slot from K(x,x) when a point is made.
	measured bool
}

// A sparseBase is a kernel that is an inner product of sparse vectors.
type sparseBase struct {
	node  expr.Base
	field string
	// Either count or row gives the vector.
	count     func(text string) ngram.Vector
	row       feature.Row
	weighting ngram.Weighting
	weights   *ngram.Weights
}

// A pairwiseBase is a kernel that must look at both sequences together.
type pairwiseBase struct {
	expr.Pairwise
	node     expr.Base
	field    string
	maxSteps float64
}

// A compiler numbers bases and slots in the order in which they are written.
// Saved models depend on that order.
type compiler struct {
	*Kernel
	alphabet func(field string) []rune
}

// compile returns n's kernel without its weights and custom leaves. It calls
// alphabet for each one that is to be learned.
func compile(n expr.Node, alphabet func(field string) []rune, maxSteps float64) *Kernel {
	c := compiler{&Kernel{node: n, encoders: embedding.Of(n), maxSteps: maxSteps}, alphabet}
	c.root = c.op(n, "", false)
	return c.Kernel
}

// op compiles n on a field. normalised says that multiplying n by any
// g(x)·g(y) would not change the kernel.
func (c compiler) op(n expr.Node, field string, normalised bool) *op {
	o := new(op)
	switch rule := expr.RuleOf(n).(type) {
	case expr.Reading:
		return c.base(rule.Base, field, normalised)
	case expr.OnField:
		return c.op(expr.Operands(n)[0], rule.Name, normalised)
	case expr.Minima:
		return c.minima(expr.Operands(n)[0], field)
	case expr.Opaque:
		o.step = customStep{len(c.custom)}
		c.custom = append(c.custom, nil)
	case expr.Pointwise:
		o.step, normalised = pointwiseStep(rule), normalised && rule.Homogeneous
	case expr.Fold:
		o.step, normalised = foldStep(rule), normalised && rule.Homogeneous
	case expr.Geometric:
		o.step, o.measured, normalised = geometricStep{rule, c.newSlot()}, true, rule.Normalises
	}
	for _, operand := range expr.Operands(n) {
		o.operands = append(o.operands, c.op(operand, field, normalised))
	}
	return o
}

func (c compiler) base(n expr.Base, field string, normalised bool) (o *op) {
	learn := func() []rune {
		alphabet := c.alphabet(field)
		c.alphabets = append(c.alphabets, alphabet)
		return alphabet
	}
	switch method := n.Method(learn).(type) {
	case expr.Sparse:
		o = c.sparseSum(n, field, method)
	case expr.Coordinates:
		o = &op{step: sparseStep{len(c.sparse)}}
		c.sparse = append(c.sparse, &sparseBase{node: n, field: field, row: method.Row})
	case expr.Pairwise:
		s := pairwiseStep{base: len(c.pairwise)}
		if method.Factor != nil {
			// The slot is stored even where a norm cancels the factors.
			s.slot, s.rescaled = c.newSlot(), !normalised
		}
		c.pairwise = append(c.pairwise, &pairwiseBase{method, n, field, c.maxSteps})
		o = &op{step: s, measured: s.rescaled}
	}
	return o
}

// sparseSum gives each term an index of its own.
func (c compiler) sparseSum(n expr.Base, field string, method expr.Sparse) *op {
	var terms []*op
	for _, term := range method.Terms {
		o := &op{step: sparseStep{len(c.sparse)}}
		c.sparse = append(c.sparse, &sparseBase{node: n, field: field, count: term.Map, weighting: method.Weighting})
		if term.Weight != 1 {
			scale := expr.RuleOf(expr.Scale{Weight: term.Weight}).(expr.Pointwise)
			o = &op{step: pointwiseStep(scale), operands: []*op{o}}
		}
		terms = append(terms, o)
	}
	if len(terms) == 1 {
		return terms[0]
	}
	return &op{step: foldStep(expr.RuleOf(expr.Sum{}).(expr.Fold)), operands: terms}
}

func (c compiler) newSlot() int {
	c.slots++
	return c.slots - 1
}
