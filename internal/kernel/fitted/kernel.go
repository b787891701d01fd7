// Package fitted computes the kernel that an expression names, on documents.
//
// A document is first made a [Point]: its features, and its own kernel values
// wherever the expression needs a length or a distance. Points are compared
// one pair at a time, or one against a whole [Collection] through the inverted
// index. Both ways give the same bits.
package fitted

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/doccls/doccls/corpora"
	"github.com/doccls/doccls/internal/base/parallel"
	"github.com/doccls/doccls/internal/kernel/expr"
	"github.com/doccls/doccls/internal/kernel/sequence"
	"github.com/doccls/doccls/ngram"
)

// A Kernel is an expression with everything that it learns from documents. It
// is safe for concurrent use.
type Kernel struct {
	node expr.Node
	root *op
	// The bases that map a document to a sparse vector, and those that compare
	// two sequences, each in the order in which they are written.
	sparse   []*sparseBase
	pairwise []*pairwiseBase
	// alphabets are the learned ones, in that order too.
	alphabets [][]rune
	slots     int
	maxSteps  float64
}

// New returns the kernel of an expression that needs no fitting.
func New(n expr.Node, limits Limits) (*Kernel, error) {
	if err := expr.Unfitted(n); err != nil {
		return nil, err
	}
	k := compile(n, nil, limits.Resolved().Steps)
	for _, b := range k.sparse {
		b.weights = b.weighting.Fit(nil, nil)
	}
	return k, nil
}

// An Unfit is a kernel whose costs can be estimated, but whose weights are not
// learned yet.
type Unfit struct {
	kernel *Kernel
	docs   []corpora.Document
	limits Limits
}

// Plan checks that the documents hold what the expression reads, and learns
// its alphabets.
func Plan(ctx context.Context, n expr.Node, docs []corpora.Document, limits Limits) (*Unfit, error) {
	if err := readable(n, docs); err != nil {
		return nil, err
	}
	limits = limits.Resolved()
	k := compile(n, func(field string) []rune { return learnAlphabet(ctx, docs, field) }, limits.Steps)
	return &Unfit{k, docs, limits}, ctx.Err()
}

// Estimate returns the cost of the documents.
func (u *Unfit) Estimate() Estimate { return u.kernel.Estimate(u.docs) }

// Fit learns the weights. classes lists each document's classes; only contrast
// reads them. Points, which may be called once, finishes the documents without
// reading them again.
func (u *Unfit) Fit(ctx context.Context, classes [][]int32) (k *Kernel, points func() ([]Point, error), err error) {
	k = u.kernel
	counted := make([]Point, len(u.docs))
	err = parallel.For(ctx, u.limits.Threads, len(counted), func(_, i int) (err error) {
		counted[i], err = k.count(u.docs[i])
		return named(u.docs[i], err)
	})
	if err != nil {
		return nil, nil, err
	}
	err = parallel.For(ctx, u.limits.Threads, len(k.sparse), func(_, b int) error {
		counts := make([]ngram.Vector, len(counted))
		for i := range counted {
			counts[i] = counted[i].vectors[b]
		}
		k.sparse[b].weights = k.sparse[b].weighting.Fit(counts, classes)
		return nil
	})
	return k, func() ([]Point, error) {
		return counted, parallel.For(ctx, u.limits.Threads, len(counted), func(_, i int) error {
			return named(u.docs[i], k.finish(ctx, &counted[i]))
		})
	}, err
}

// Classes numbers the documents' labels in byte order, for Fit.
func Classes(docs []corpora.Document) (labels []string, classes [][]int32) {
	for _, d := range docs {
		labels = append(labels, d.Labels...)
	}
	slices.Sort(labels)
	labels = slices.Compact(labels)
	classes = make([][]int32, len(docs))
	for i, d := range docs {
		for _, label := range d.Labels {
			c, _ := slices.BinarySearch(labels, label)
			classes[i] = append(classes[i], int32(c))
		}
		slices.Sort(classes[i])
		classes[i] = slices.Compact(classes[i])
	}
	return labels, classes
}

func named(doc corpora.Document, err error) error {
	if err == nil || doc.ID == "" {
		return err
	}
	return fmt.Errorf("%s: %w", doc.ID, err)
}

// readable returns an error if some part of n would be 0 on all documents for
// want of its input.
func readable(n expr.Node, docs []corpora.Document) error {
	numeric := slices.ContainsFunc(docs, func(d corpora.Document) bool { return len(d.Vector) > 0 })
	text := slices.ContainsFunc(docs, func(d corpora.Document) bool { return d.Text != "" })
	for field, base := range expr.Bases(n) {
		has := func(d corpora.Document) bool { _, ok := d.Field(field); return ok }
		switch linear := base == (expr.Linear{}); {
		case linear && text && !numeric:
			return errors.New("linear reads numeric rows, as in a LIBSVM file, and these documents are text; use a kernel such as words(1)")
		case !linear && field == "" && numeric && !text:
			return fmt.Errorf("%v reads text, and these documents are numeric rows; use linear in its place", base)
		case field != "" && len(docs) > 0 && !slices.ContainsFunc(docs, has):
			names := []string{}
			for _, f := range docs[0].Fields {
				names = append(names, f.Name)
			}
			return fmt.Errorf("no document has the field %q; the first has %q", field, names)
		}
	}
	return nil
}

// Expression returns the tree that the kernel computes.
func (k *Kernel) Expression() expr.Node { return k.node }

// String returns the expression.
func (k *Kernel) String() string { return k.node.String() }

// A Point is a document as one kernel sees it.
type Point struct {
	vectors []ngram.Vector
	strings []*sequence.String
	// slots hold what each op needs to know about the point alone.
	slots []float64
	self  float64
}

// Point prepares a document.
func (k *Kernel) Point(ctx context.Context, doc corpora.Document) (*Point, error) {
	p, err := k.count(doc)
	if err == nil {
		err = k.finish(ctx, &p)
	}
	return &p, err
}

// Points prepares many documents.
func (k *Kernel) Points(ctx context.Context, docs []corpora.Document, threads int) ([]Point, error) {
	points := make([]Point, len(docs))
	return points, parallel.For(ctx, threads, len(docs), func(_, i int) error {
		p, err := k.Point(ctx, docs[i])
		points[i] = *p
		return named(docs[i], err)
	})
}

// count extracts a document's features, unweighted.
func (k *Kernel) count(doc corpora.Document) (Point, error) {
	p := Point{vectors: make([]ngram.Vector, len(k.sparse)), strings: make([]*sequence.String, len(k.pairwise))}
	for i, b := range k.sparse {
		var err error
		if p.vectors[i], err = b.count(doc); err != nil {
			return p, err
		}
	}
	for i, b := range k.pairwise {
		symbols := b.symbols(expr.Text(&doc, b.field))
		if n := float64(len(symbols)); b.steps(n, n) > k.maxSteps {
			return p, tooLong(b.node, len(symbols), b.steps(n, n), k.maxSteps)
		}
		p.strings[i] = b.prepare(symbols)
	}
	return p, nil
}

// finish weights a counted point and compares it with itself.
func (k *Kernel) finish(ctx context.Context, p *Point) (err error) {
	for i, b := range k.sparse {
		if b.weighting != (ngram.Weighting{}) {
			p.vectors[i] = b.weights.Apply(p.vectors[i])
		}
	}
	p.slots = make([]float64, k.slots)
	p.self, err = k.pair(ctx, p, p, true)
	return err
}

// Pair returns the kernel's value on two of its points.
func (k *Kernel) Pair(ctx context.Context, x, y *Point) (float64, error) {
	return k.pair(ctx, x, y, false)
}

// Eval returns the kernel's value on two documents.
func (k *Kernel) Eval(x, y corpora.Document) (float64, error) {
	points, err := k.Points(context.Background(), []corpora.Document{x, y}, 1)
	if err != nil {
		return 0, err
	}
	return k.Pair(context.Background(), &points[0], &points[1])
}
