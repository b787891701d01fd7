package fitted

import (
	"cmp"
	"context"
	"fmt"

	"github.com/doccls/doccls/internal/kernel/expr"
	"github.com/doccls/doccls/internal/kernel/sequence"
)

// A step is what an op does: one kind for each rule and method in expr.
type step interface {
	// apply sets row to the op's values. On entry it holds the first operand's, if
	// there is one; later lists the other operands.
	apply(ctx context.Context, p *pass, later []*op, row []float64) error
}

type pointwiseStep expr.Pointwise

func (s pointwiseStep) apply(_ context.Context, _ *pass, _ []*op, row []float64) error {
	s.Apply(row)
	return nil
}

type geometricStep struct {
	expr.Geometric
	slot int // where points keep the operand's K(x,x)
}

func (s geometricStep) apply(_ context.Context, p *pass, _ []*op, row []float64) error {
	if p.measuring {
		p.x.slots[s.slot] = row[0]
	}
	xx, yy := p.slot(s.slot, len(row))
	s.Apply(row, xx, yy)
	return nil
}

type foldStep expr.Fold

func (s foldStep) apply(ctx context.Context, p *pass, later []*op, row []float64) error {
	other := p.borrow(len(row))
	defer p.giveBack(other)
	for _, operand := range later {
		if err := p.evaluate(ctx, operand, other); err != nil {
			return err
		}
		s.Merge(row, other)
	}
	return nil
}

// A sparseStep takes one inner product, or a row of them from the inverted index.
type sparseStep struct{ base int }

func (s sparseStep) apply(_ context.Context, p *pass, _ []*op, row []float64) error {
	if p.y != nil {
		row[0] = p.x.vectors[s.base].Dot(p.y.vectors[s.base])
		return nil
	}
	q := p.query.features[s.base]
	p.query.collection.indexes[s.base].Row(q, p.from, row)
	p.shared = p.shared || len(q.IDs) > 0
	return nil
}

// A pairwiseStep compares sequences.
type pairwiseStep struct {
	base int
	// With rescaled, the values are multiplied by the factors that points keep in slot.
	rescaled bool
	slot     int
}

func (s pairwiseStep) apply(ctx context.Context, p *pass, _ []*op, row []float64) (err error) {
	base, x := p.kernel.pairwise[s.base], p.x.strings[s.base]
	var others []*sequence.String
	if p.y != nil {
		others = p.y.strings[s.base:]
	} else {
		others = p.query.collection.strings[s.base][p.from:]
	}
	for j := range row {
		row[j], err = base.Compare(ctx, x, others[j], &p.table)
		if err != nil || ctx.Err() != nil {
			return cmp.Or(err, ctx.Err())
		}
		p.shared = p.shared || row[j] != 0
	}
	if !s.rescaled {
		return nil
	}
	if p.measuring && row[0] > 0 {
		p.x.slots[s.slot], err = base.Factor(x)
		if err != nil {
			return err
		}
	}
	gx, gy := p.slot(s.slot, len(row))
	for j := range row {
		row[j] *= gx * gy[j]
	}
	return nil
}

// A customStep calls a caller's own kernel on each pair.
type customStep struct{ leaf int }

func (s customStep) apply(ctx context.Context, p *pass, _ []*op, row []float64) (err error) {
	eval := p.kernel.custom[s.leaf]
	if p.y != nil {
		row[0], err = eval(p.x, p.y)
		return err
	}
	i := p.query.member
	for at := range row {
		j := p.from + at
		x, y := p.x, &p.query.collection.points[j]
		if j < i { // one order for each pair keeps a Gram matrix symmetric, whatever the rounding
			x, y = y, x
		}
		row[at], err = eval(x, y)
		if err == nil && !Finite(row[at]) {
			err = ErrNotFinite
		}
		if err != nil && i >= 0 {
			return fmt.Errorf("inputs %d and %d: %w", min(i, j), max(i, j), err)
		}
		if err != nil || ctx.Err() != nil {
			return cmp.Or(err, ctx.Err())
		}
	}
	return nil
}
