package fitted

import (
	"context"
	"errors"
	"fmt"
	"iter"
	"slices"

	"github.com/doccls/doccls/internal/base/parallel"
	"github.com/doccls/doccls/internal/document"
	"github.com/doccls/doccls/internal/feature"
	"github.com/doccls/doccls/internal/kernel/embedding"
	"github.com/doccls/doccls/internal/kernel/expr"
	"github.com/doccls/doccls/ngram"
)

// A Kernel is an expression with everything that it learns from documents. It
// is safe for concurrent use.
type Kernel struct {
	node     expr.Node
	root     *op
	encoders embedding.Set
	// The bases that map a document to a sparse vector, and those that compare
	// two sequences, each in the order in which they are written.
	sparse   []*sparseBase
	pairwise []*pairwiseBase
	// alphabets are the learned ones, in that order too.
	alphabets [][]rune
	// custom are the caller's own kernels, which take the points' inputs.
	custom []func(x, y *Point) (float64, error)
	// combined marks a kernel that was not parsed. It need not be bounded by its
	// diagonal, and is asked for K(x,x) only where a formula needs that.
	combined bool
	slots    int
	maxSteps float64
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
	docs   []document.Document
	limits Limits
}

// Plan checks that the documents hold what the expression reads, and learns
// its alphabets.
func Plan(ctx context.Context, n expr.Node, docs []document.Document, limits Limits) (*Unfit, error) {
	if err := readable(n, docs); err != nil {
		return nil, err
	}
	limits = limits.Resolved()
	alphabet := func(field string) []rune { return expr.Alphabet(texts(ctx, docs, field), expr.TextRulesOf(n)) }
	k := compile(n, alphabet, limits.Steps)
	return &Unfit{k, docs, limits}, ctx.Err()
}

// texts yields a field of each document, until ctx ends.
func texts(ctx context.Context, docs []document.Document, field string) iter.Seq[string] {
	return func(yield func(string) bool) {
		for i := range docs {
			if ctx.Err() != nil || !yield(feature.Text(&docs[i], field)) {
				return
			}
		}
	}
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
		counted[i], err = k.count(ctx, u.docs[i])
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
func Classes(docs []document.Document) (labels []string, classes [][]int32) {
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

// named puts the input's ID before err, if it is a document that has one and may be at fault.
func named[T any](x T, err error) error {
	doc, _ := any(x).(document.Document)
	if _, ofEncoder := errors.AsType[embedding.Error](err); err == nil || doc.ID == "" || ofEncoder {
		return err
	}
	return fmt.Errorf("%s: %w", doc.ID, err)
}

// readable returns an error if some part of n would be 0 on all documents for
// want of its input.
func readable(n expr.Node, docs []document.Document) error {
	numeric := slices.ContainsFunc(docs, func(d document.Document) bool { return len(d.Vector) > 0 })
	text := slices.ContainsFunc(docs, func(d document.Document) bool { return d.Text != "" })
	for field, base := range expr.Bases(n) {
		has := func(d document.Document) bool { _, ok := d.Field(field); return ok }
		switch linear := expr.ReadsVector(base); {
		case linear && text && !numeric:
			return errors.New("linear reads numeric rows, as in a LIBSVM file or a column of vectors, and these documents are text; use a kernel such as words(1)")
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
