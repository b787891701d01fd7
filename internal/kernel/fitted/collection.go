package fitted

import (
	"context"

	"gonum.org/v1/gonum/floats"

	"github.com/doccls/doccls/internal/base/parallel"
	"github.com/doccls/doccls/internal/document"
	"github.com/doccls/doccls/internal/kernel/postings"
	"github.com/doccls/doccls/internal/kernel/sequence"
	"github.com/doccls/doccls/ngram"
)

// A Collection is a list of points, arranged so that one pass gives another
// point's kernel values with all of them. It is safe for concurrent use.
type Collection struct {
	kernel *Kernel
	n      int
	// Each is by base or slot, and then by point.
	indexes []*postings.Index
	strings [][]*sequence.String
	slots   [][]float64
	// points are kept only for custom kernels, which read their inputs.
	points []Point
}

// Collect indexes the points. It takes their vectors, so they cannot be used again.
func (k *Kernel) Collect(ctx context.Context, points []Point, threads int) (*Collection, error) {
	c := &Collection{kernel: k, n: len(points)}
	for b := range k.sparse {
		vectors := make([]ngram.Vector, len(points))
		for i, p := range points {
			vectors[i], p.vectors[b] = p.vectors[b], ngram.Vector{}
		}
		ix, err := postings.Build(ctx, vectors, threads)
		if err != nil {
			return nil, err
		}
		c.indexes = append(c.indexes, ix)
	}
	for b := range k.pairwise {
		c.strings = append(c.strings, each(points, func(p Point) *sequence.String { return p.strings[b] }))
	}
	for s := range k.slots {
		c.slots = append(c.slots, each(points, func(p Point) float64 { return p.slots[s] }))
	}
	if len(k.custom) > 0 {
		c.points = points
	}
	return c, nil
}

func each[S, T any](from []S, f func(S) T) []T {
	to := make([]T, len(from))
	for i, v := range from {
		to[i] = f(v)
	}
	return to
}

// Kernel returns the kernel that made the points.
func (c *Collection) Kernel() *Kernel { return c.kernel }

// Len returns the number of points.
func (c *Collection) Len() int { return c.n }

// Features returns the number of distinct features in the indexes, plus the
// number of symbols in the sequences that are kept whole.
func (c *Collection) Features() (features int) {
	for _, ix := range c.indexes {
		features += ix.Features()
	}
	for _, strings := range c.strings {
		for _, s := range strings {
			features += len(s.Symbols)
		}
	}
	return features
}

// Subset returns the listed points, which must ascend. With prune it forgets
// the features that only the others hold.
func (c *Collection) Subset(keep []int, prune bool) *Collection {
	sub := &Collection{kernel: c.kernel, n: len(keep)}
	for _, ix := range c.indexes {
		sub.indexes = append(sub.indexes, ix.Subset(keep, prune))
	}
	for _, strings := range c.strings {
		sub.strings = append(sub.strings, each(keep, func(i int) *sequence.String { return strings[i] }))
	}
	for _, slot := range c.slots {
		sub.slots = append(sub.slots, each(keep, func(i int) float64 { return slot[i] }))
	}
	if c.points != nil {
		sub.points = each(keep, func(i int) Point { return c.points[i] })
	}
	return sub
}

// Point is Kernel.Point for a document whose whole row is wanted. It first
// refuses one for which that would take too many steps.
func (c *Collection) Point(ctx context.Context, doc document.Document) (*Point, error) {
	return Over[document.Document]{c.kernel}.PointAgainst(ctx, doc, c)
}

// affordRow returns an error if comparing p with all the points takes too many steps.
func (c *Collection) affordRow(p *Point) error {
	for b, base := range c.kernel.pairwise {
		others := 0
		for _, s := range c.strings[b] {
			others += len(s.Symbols)
		}
		if err := base.afford(len(p.strings[b].Symbols), others); err != nil {
			return err
		}
	}
	return nil
}

// A Query is a point whose features have been looked up in a collection.
type Query struct {
	collection *Collection
	point      *Point
	features   []postings.Query
	// member is the point's position in the collection, or −1.
	member int
}

// Query looks p up.
func (c *Collection) Query(p *Point) *Query {
	q := &Query{c, p, make([]postings.Query, len(c.indexes)), -1}
	for b, ix := range c.indexes {
		q.features[b] = ix.Query(p.vectors[b])
	}
	return q
}

// Known returns the share of the point's squared length that lies in n-grams which
// the collection knows, on average over the kernel's counts. Without any, it is 1.
func (q *Query) Known() float64 {
	sum, counts := 0.0, 0.0
	for b, known := range q.features {
		if all := q.point.vectors[b].Values; q.collection.kernel.sparse[b].row == nil && floats.Norm(all, 2) > 0 {
			share := floats.Norm(known.Values, 2) / floats.Norm(all, 2)
			sum, counts = sum+float64(share*share), counts+1
		}
	}
	if counts == 0 {
		return 1
	}
	return sum / counts
}

// Row sets row[j] to the kernel's value with the collection's point from+j. It
// reports whether the query has any feature that the collection knows.
func (q *Query) Row(ctx context.Context, from int, row []float64) (shared bool, err error) {
	p := q.collection.kernel.newPass(q.point)
	defer p.close()
	p.query, p.from = q, from
	err = p.run(ctx, p.kernel.root, row)
	return p.shared, err
}

// A Gram is the matrix of a collection against itself, computed on demand.
type Gram struct {
	*Collection
	queries []Query
	// diagonal is kept where there is an index, since a query lacks the features
	// that its point alone holds.
	diagonal []float64
}

// Gram indexes the points, which it takes as Collect does.
func (k *Kernel) Gram(ctx context.Context, points []Point, threads int) (*Gram, error) {
	var diagonal []float64
	if len(k.sparse) > 0 {
		diagonal = make([]float64, len(points))
	}
	err := parallel.For(ctx, threads, len(diagonal), func(_, i int) (err error) {
		diagonal[i], err = k.Pair(ctx, &points[i], &points[i])
		return err
	})
	if err != nil {
		return nil, err
	}
	c, err := k.Collect(ctx, points, threads)
	if err != nil {
		return nil, err
	}
	g := &Gram{c, make([]Query, c.n), diagonal}
	for i := range points {
		g.queries[i] = Query{c, &points[i], make([]postings.Query, len(c.indexes)), i}
	}
	for b, ix := range c.indexes {
		for i, q := range ix.Queries() {
			g.queries[i].features[b] = q
		}
	}
	return g, ctx.Err()
}

// Row sets row[j] to the entry (i, from+j).
func (g *Gram) Row(ctx context.Context, i, from int, row []float64) error {
	_, err := g.queries[i].Row(ctx, from, row)
	if g.diagonal != nil && from <= i && i < from+len(row) {
		row[i-from] = g.diagonal[i]
	}
	return err
}

// Size returns about how many bytes the matrix holds.
func (g *Gram) Size() (size int64) {
	for _, ix := range g.indexes {
		size += ix.Size()
	}
	for _, q := range g.queries {
		for _, f := range q.features {
			size += 12 * int64(len(f.IDs))
		}
		for _, s := range q.point.strings {
			size += symbolBytes * int64(len(s.Symbols))
		}
	}
	return size
}
