package fitted

import (
	"context"
	"errors"
	"math"
	"sync"

	"github.com/doccls/doccls/internal/base/alloc"
	"github.com/doccls/doccls/internal/kernel/sequence"
)

// ErrNotFinite reports a kernel value beyond the range of float64.
var ErrNotFinite = errors.New("a kernel value is not finite; put norm around the innermost kernel, as in exp(norm(words(1)))")

// Finite reports whether v is neither infinite nor NaN.
func Finite(v float64) bool { return math.Abs(v) <= math.MaxFloat64 }

func checkFinite(row []float64) error {
	for _, v := range row {
		if !Finite(v) {
			return ErrNotFinite
		}
	}
	return nil
}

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

// borrow returns a spare row of n values, whatever they are.
func (p *pass) borrow(n int) (row []float64) {
	if last := len(p.spare) - 1; last >= 0 {
		row, p.spare = p.spare[last], p.spare[:last]
	}
	return alloc.Resize(row, n)
}

func (p *pass) giveBack(row []float64) { p.spare = append(p.spare, row) }

// run sets row to o's values, which must be finite.
func (p *pass) run(ctx context.Context, o *op, row []float64) error {
	if err := p.evaluate(ctx, o, row); err != nil {
		return err
	}
	return checkFinite(row)
}

// measure computes K(x,x) for all of a parsed kernel, and otherwise for the parts that need it.
func (p *pass) measure(ctx context.Context, o *op) error {
	if o.measured || !p.kernel.combined {
		return p.run(ctx, o, p.one[:])
	}
	for _, operand := range o.operands {
		if err := p.measure(ctx, operand); err != nil {
			return err
		}
	}
	return nil
}

func (p *pass) evaluate(ctx context.Context, o *op, row []float64) error {
	if len(o.operands) == 0 {
		return o.step.apply(ctx, p, nil, row)
	}
	// An overflow must not hide behind a function that would flatten it. No value of
	// a parsed kernel exceeds the greatest K(x,x), so there it is enough to check those.
	err := p.evaluate(ctx, o.operands[0], row)
	if err == nil && (p.measuring || p.kernel.combined) {
		err = checkFinite(row)
	}
	if err != nil {
		return err
	}
	return o.step.apply(ctx, p, o.operands[1:], row)
}

// slot returns what x and the n others keep in a slot.
func (p *pass) slot(slot, n int) (float64, []float64) {
	if p.y != nil {
		return p.x.slots[slot], p.y.slots[slot:][:1]
	}
	return p.x.slots[slot], p.query.collection.slots[slot][p.from:][:n]
}
