package fitted

import (
	"context"

	"github.com/doccls/doccls/corpora"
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
func (k *Kernel) Point(ctx context.Context, doc corpora.Document) (*Point, error) {
	return Over[corpora.Document]{k}.Point(ctx, doc)
}

// Points prepares many documents.
func (k *Kernel) Points(ctx context.Context, docs []corpora.Document, threads int) ([]Point, error) {
	return Over[corpora.Document]{k}.Points(ctx, docs, threads)
}

// Eval returns the kernel's value on two documents.
func (k *Kernel) Eval(x, y corpora.Document) (float64, error) {
	return Over[corpora.Document]{k}.Eval(x, y)
}

// count extracts a document's features, unweighted.
func (k *Kernel) count(doc *corpora.Document) (Point, error) {
	p := Point{vectors: make([]ngram.Vector, len(k.sparse)), strings: make([]*sequence.String, len(k.pairwise))}
	for i, b := range k.sparse {
		v, err := b.count(feature.Text(doc, b.field), doc.Vector)
		if err != nil {
			return p, err
		}
		p.vectors[i] = v
	}
	for i, b := range k.pairwise {
		symbols := b.Symbols(feature.Text(doc, b.field))
		if err := b.afford(len(symbols), len(symbols)); err != nil {
			return p, err
		}
		p.strings[i] = b.Prepare(symbols)
	}
	return p, nil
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
