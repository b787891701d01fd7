package fitted

import (
	"cmp"
	"context"

	"github.com/doccls/doccls/internal/kernel/expr"
	"github.com/doccls/doccls/internal/kernel/postings"
)

// minima compiles the sum of the lesser coordinates under an explicit kernel.
func (c compiler) minima(n expr.Node, field string) *op {
	form, _ := expr.Explicit(n) // the parser and the combinator have checked
	s := minimaStep{form, len(c.sparse)}
	for inner, base := range expr.Bases(n) {
		c.base(base, cmp.Or(inner, field), false)
	}
	return &op{step: s, measured: true}
}

// A minimaStep reads one sparse base for each of the form's leaves, from first on.
type minimaStep struct {
	form  *expr.Form
	first int
}

func (s minimaStep) apply(_ context.Context, p *pass, _ []*op, row []float64) error {
	if p.measuring {
		s.rescale(p.x)
	}
	clear(row)
	other := p.borrow(len(row))
	defer p.giveBack(other)
	for b := s.first; b < s.first+len(s.form.Leaves); b++ {
		if p.y != nil {
			other[0] = postings.PairMinima(p.x.vectors[b], p.y.vectors[b])
		} else {
			q := p.query.features[b]
			p.query.collection.indexes[b].Minima(q, p.from, other)
			p.shared = p.shared || len(q.IDs) > 0
		}
		for j, v := range other {
			row[j] += v
		}
	}
	return nil
}

// rescale works the form's weights and norms into a new point's vectors, since
// a factor cannot be taken out of a minimum afterwards.
func (s minimaStep) rescale(x *Point) {
	vectors := x.vectors[s.first:][:len(s.form.Leaves)]
	for l, scale := range scalesOf(s.form, vectors) {
		for i := range vectors[l].Values {
			vectors[l].Values[i] *= scale
		}
	}
}
