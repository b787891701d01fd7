package linear

import (
	"context"
	"fmt"
	"math"

	"github.com/doccls/doccls/internal/base/parallel"
	"github.com/doccls/doccls/internal/base/simd"
	"github.com/doccls/doccls/internal/feature"
	"github.com/doccls/doccls/internal/kernel/expr"
	"github.com/doccls/doccls/internal/train/problem"
)

// A Fold is a kernel fitted to some of a corpus's documents. Nothing in it
// depends on the other documents or their labels.
type Fold struct {
	// Shortlists has each machine train on only the documents and features that are
	// likely to matter to it; see [Corpus.SuitsShortlists].
	Shortlists bool

	form    *expr.Form
	parts   []part
	train   []int           // documents of the corpus
	targets problem.Targets // by position in train
	df      [][]uint32      // by part and feature, among the training documents
	// By position in train: r for each leaf, K(x,x), and the share of K(x,x)
	// that comes from features in no other document.
	factors           []float32
	diagonal, private []float64
	disputed          []int // positions in train
}

// Fold fits a kernel to the documents train, whose classes are in targets by
// their position in train.
func (c *Corpus) Fold(ctx context.Context, form *expr.Form, train []int, targets problem.Targets, threads int) (*Fold, error) {
	parts, err := c.parts(ctx, form)
	if err != nil {
		return nil, err
	}
	f := &Fold{form: form, parts: parts, train: train, targets: targets}
	if err := f.weigh(ctx, len(c.docs), threads); err != nil {
		return nil, err
	}
	prints := make([]uint64, len(train))
	if err := f.measure(ctx, threads, prints); err != nil {
		return nil, err
	}
	f.disputed = f.findDisputed(prints)
	return f, nil
}

// unseen returns each leaf's s² for an n-gram that none of so many training documents holds.
func (f *Fold) unseen(documents int) []float64 {
	return feature.UnseenSquares(expr.Tables(f.form.Leaves), documents)
}

// batch is how many documents make one task.
const batch = 256

// measure finds each training document's factors and length, and its fingerprint unless prints is nil.
func (f *Fold) measure(ctx context.Context, threads int, prints []uint64) error {
	leaves := len(f.form.Leaves)
	f.factors = make([]float32, len(f.train)*leaves)
	f.diagonal, f.private = make([]float64, len(f.train)), make([]float64, len(f.train))
	return parallel.For(ctx, threads, (len(f.train)+batch-1)/batch, func(_, task int) error {
		self, single, factors := make([]float64, leaves), make([]float64, leaves), make([]float64, leaves)
		for i := task * batch; i < min((task+1)*batch, len(f.train)); i++ {
			f.lengths(f.train[i], self, single)
			if prints != nil { // while its rows are in the cache
				prints[i] = f.fingerprint(f.train[i])
			}
			f.form.Scales(self, factors)
			for l, r := range factors {
				f.factors[i*leaves+l] = float32(r)
				f.diagonal[i] += float64(r * r * self[l])
				f.private[i] += float64(r * r * single[l])
			}
			if !(f.diagonal[i] < math.MaxFloat32) {
				return fmt.Errorf("the kernel's value for training document %d is too large; wrap the kernel in norm(...)", f.train[i]+1)
			}
		}
		return nil
	})
}

// lengths sets self to each leaf's K(x,x), and single to its share from
// features in no other document.
func (f *Fold) lengths(doc int, self, single []float64) {
	clear(self)
	clear(single)
	for p := range f.parts {
		part := &f.parts[p]
		alone := squaredLength(part.square)(part.row(&part.Single, doc))
		self[part.leaf] += squaredLength(part.square)(part.row(&part.Shared, doc)) + alone
		single[part.leaf] += alone
	}
}

func squaredLength(square []float32) func(ids []uint32, tf []float32) float64 {
	return func(ids []uint32, tf []float32) (sum float64) {
		simd.PrefetchEach(square, ids)
		for i, id := range ids {
			sum += float64(tf[i] * tf[i] * square[id])
		}
		return sum
	}
}

// A piece is a run of a part's features that makes one task.
type piece struct{ part, from, to int }

// pieceRows is few enough for a piece's weights to stay in the cache from one
// pass over them to the next.
var pieceRows = 1 << 14

// pieces cuts up the first so many features of each part.
func (f *Fold) pieces(features func(*part) int) []piece {
	var pieces []piece
	for p := range f.parts {
		for from, end := 0, features(&f.parts[p]); from < end; from += pieceRows {
			pieces = append(pieces, piece{p, from, min(from+pieceRows, end)})
		}
	}
	return pieces
}
