package fitted

import (
	"context"
	"math"
	"sync"

	"github.com/doccls/doccls/internal/base/alloc"
	"github.com/doccls/doccls/internal/kernel/expr"
	"github.com/doccls/doccls/internal/kernel/sequence"
)

// A pass computes the kernel between one point and a row of others.
type pass struct {
	kernel *Kernel
	// x is the one point. With measuring, the row is x alone, and x's slots
	// are filled in on the way.
	x         *Point
	measuring bool
	// The others are y alone, or else a run of a collection.
	y     *Point
	query *Query
	from  int
	// shared is set once any base is not 0.
	shared bool

	spare [][]float64
	table sequence.Table
	one   [1]float64
}

var passes = sync.Pool{New: func() any { return new(pass) }}

func (k *Kernel) newPass(x *Point) *pass {
	p := passes.Get().(*pass)
	p.kernel, p.x = k, x
	return p
}

func (p *pass) close() {
	*p = pass{spare: p.spare, table: p.table}
	passes.Put(p)
}

func (k *Kernel) pair(ctx context.Context, x, y *Point, measuring bool) (float64, error) {
	p := k.newPass(x)
	defer p.close()
	p.y, p.measuring = y, measuring
	err := p.run(ctx, p.one[:])
	return p.one[0], err
}

func (p *pass) run(ctx context.Context, row []float64) error {
	if err := p.evaluate(ctx, p.kernel.root, row); err != nil {
		return err
	}
	for _, v := range row {
		if !Finite(v) {
			return ErrNotFinite
		}
	}
	return nil
}

// slot returns what x and the n others keep in o's slot.
func (p *pass) slot(o *op, n int) (float64, []float64) {
	if p.y != nil {
		return p.x.slots[o.slot], p.y.slots[o.slot:][:1]
	}
	return p.x.slots[o.slot], p.query.collection.slots[o.slot][p.from:][:n]
}

func (p *pass) evaluate(ctx context.Context, o *op, row []float64) error {
	if len(o.operands) == 0 {
		return p.base(ctx, o, row)
	}
	if err := p.evaluate(ctx, o.operands[0], row); err != nil {
		return err
	}
	// An overflow must not hide behind a function that would flatten it. No
	// value exceeds the greatest K(x,x), so checking those is enough.
	if p.measuring && !Finite(row[0]) {
		return ErrNotFinite
	}
	switch o.node.(type) {
	case expr.Sum, expr.Product:
		return p.combine(ctx, o, row)
	case expr.Norm, expr.Gaussian, expr.Laplacian:
		if p.measuring {
			p.x.slots[o.slot] = row[0]
		}
		xx, yy := p.slot(o, len(row))
		geometric(o.node, row, xx, yy)
	default:
		pointwise(o.node, row)
	}
	return nil
}

// combine folds o's later operands into row, which holds the first.
func (p *pass) combine(ctx context.Context, o *op, row []float64) error {
	var other []float64
	if n := len(p.spare); n > 0 {
		other, p.spare = p.spare[n-1], p.spare[:n-1]
	}
	other = alloc.Resize(other, len(row))
	_, sum := o.node.(expr.Sum)
	for _, operand := range o.operands[1:] {
		if err := p.evaluate(ctx, operand, other); err != nil {
			return err
		}
		for j, v := range other {
			if sum {
				row[j] += v
			} else {
				row[j] *= v
			}
		}
	}
	p.spare = append(p.spare, other)
	return nil
}

// geometric applies a function of the angle or the distance between points.
func geometric(n expr.Node, row []float64, xx float64, yy []float64) {
	yy = yy[:len(row)]
	switch n := n.(type) {
	case expr.Norm:
		for j, v := range row {
			row[j] = Cosine(v, xx, yy[j])
		}
	case expr.Gaussian:
		for j, v := range row {
			row[j] = Gaussian(Distance(v, xx, yy[j]), n.Sigma)
		}
	case expr.Laplacian:
		for j, v := range row {
			row[j] = Laplacian(Distance(v, xx, yy[j]), n.Alpha)
		}
	}
}

// pointwise applies a function of the value alone.
func pointwise(n expr.Node, row []float64) {
	switch n := n.(type) {
	case expr.Scale:
		for j := range row {
			row[j] *= n.Weight
		}
	case expr.Power:
		for j, v := range row {
			row[j] = Power(v, n.Degree)
		}
	case expr.Poly:
		for j, v := range row {
			row[j] = Power(v+n.C, n.Degree)
		}
	case expr.Exp:
		for j, v := range row {
			row[j] = math.Exp(v)
		}
	case expr.Series:
		for j, v := range row {
			row[j] = Series(v, n.Coefficients)
		}
	case expr.Sigmoid:
		for j, v := range row {
			row[j] = Sigmoid(v, n.A, n.B)
		}
	}
}

func (p *pass) base(ctx context.Context, o *op, row []float64) (err error) {
	switch {
	case o.sparse && p.y != nil:
		row[0] = p.x.vectors[o.base].Dot(p.y.vectors[o.base])
		p.shared = p.shared || row[0] != 0
		return nil
	case o.sparse:
		q := p.query.features[o.base]
		p.query.collection.indexes[o.base].Row(q, p.from, row)
		p.shared = p.shared || len(q.IDs) > 0
		return nil
	}
	var others []*sequence.String
	if p.y != nil {
		others = p.y.strings[o.base:]
	} else {
		others = p.query.collection.strings[o.base][p.from:]
	}
	for j := range row {
		if row[j], err = p.kernel.pairwise[o.base].compare(ctx, p.x.strings[o.base], others[j], &p.table); err != nil {
			return err
		}
		if p.shared = p.shared || row[j] != 0; ctx.Err() != nil {
			return ctx.Err()
		}
	}
	if n, ok := o.node.(expr.Subsequence); ok && !o.unscaled {
		return p.rescale(o, sequence.Subsequence{K: n.K, Decay: n.Decay}, row)
	}
	return nil
}

// rescale gives subsequence values their factors.
func (p *pass) rescale(o *op, k sequence.Subsequence, row []float64) error {
	if p.measuring && row[0] > 0 {
		g := k.Factor(p.x.strings[o.base])
		if p.x.slots[o.slot] = g; g*g < leastNormal {
			return errUnderflow
		}
	}
	gx, gy := p.slot(o, len(row))
	for j := range row {
		row[j] *= gx * gy[j]
	}
	return nil
}
