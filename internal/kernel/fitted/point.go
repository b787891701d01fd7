package fitted

import (
	"context"
	"fmt"

	"github.com/doccls/doccls/internal/document"
	"github.com/doccls/doccls/internal/feature"
	"github.com/doccls/doccls/internal/kernel/sequence"
	"github.com/doccls/doccls/ngram"
)

// A Point is an input as one kernel sees it.
type Point struct {
	vectors []ngram.Vector
	strings []*sequence.String
	// slots hold what each op needs to know about the point alone.
	slots []float64
	// input is the T of an Over[T], for custom kernels. Hiding its type here lets
	// one evaluator serve all types.
	input any
}

// Point prepares a document.
func (k *Kernel) Point(ctx context.Context, doc document.Document) (*Point, error) {
	return Over[document.Document]{k}.Point(ctx, doc)
}

// Points prepares many documents.
func (k *Kernel) Points(ctx context.Context, docs []document.Document, threads int) ([]Point, error) {
	return Over[document.Document]{k}.Points(ctx, docs, threads)
}

// Eval returns the kernel's value on two documents.
func (k *Kernel) Eval(x, y document.Document) (float64, error) {
	return Over[document.Document]{k}.Eval(x, y)
}

// count extracts a document's features, unweighted.
func (k *Kernel) count(ctx context.Context, doc document.Document) (Point, error) {
	doc, err := k.encoders.Attached(ctx, doc)
	if err != nil {
		return Point{}, err
	}
	p := Point{vectors: make([]ngram.Vector, len(k.sparse)), strings: make([]*sequence.String, len(k.pairwise))}
	for i, b := range k.sparse {
		v, err := b.vector(&doc)
		if err != nil {
			return p, err
		}
		p.vectors[i] = v
	}
	for i, b := range k.pairwise {
		symbols := b.Symbols(feature.Text(&doc, b.field))
		if err := b.afford(len(symbols), len(symbols)); err != nil {
			return p, err
		}
		p.strings[i] = b.Prepare(symbols)
	}
	return p, nil
}

// vector returns a document's counts, or its numeric row with the indices as hashes.
func (b *sparseBase) vector(doc *document.Document) (ngram.Vector, error) {
	if b.row == nil {
		return b.count(feature.Text(doc, b.field)), nil
	}
	row, last := b.row.Coordinates(doc, b.field, new([]document.Component)), -1
	v := ngram.Vector{Hashes: make([]uint64, 0, len(row)), Values: make([]float64, 0, len(row))}
	for _, c := range row {
		if c.Index <= last || !Finite(c.Value) {
			return v, fmt.Errorf("component %d:%v: a numeric row needs finite values and indices that ascend from 0 or more", c.Index, c.Value)
		}
		last = c.Index
		if c.Value != 0 {
			v.Hashes, v.Values = append(v.Hashes, uint64(c.Index)), append(v.Values, c.Value)
		}
	}
	return v, nil
}

// finish weights a counted point and compares it with itself, to fill its slots.
func (k *Kernel) finish(ctx context.Context, x *Point) error {
	for i, b := range k.sparse {
		if b.weighting != (ngram.Weighting{}) {
			x.vectors[i] = b.weights.Apply(x.vectors[i])
		}
	}
	x.slots = make([]float64, k.slots)
	p := k.newPass(x)
	defer p.close()
	p.y, p.measuring = x, true
	return p.measure(ctx, k.root)
}

// Pair returns the kernel's value on two of its points.
func (k *Kernel) Pair(ctx context.Context, x, y *Point) (float64, error) {
	p := k.newPass(x)
	defer p.close()
	p.y = y
	err := p.run(ctx, k.root, p.one[:])
	if err != nil {
		return 0, err
	}
	return p.one[0], nil
}
