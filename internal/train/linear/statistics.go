package linear

import (
	"context"
	"iter"

	"github.com/doccls/doccls/internal/base/alloc"
	"github.com/doccls/doccls/internal/base/parallel"
	"github.com/doccls/doccls/internal/feature"
	"github.com/doccls/doccls/internal/feature/weigh"
	"github.com/doccls/doccls/internal/kernel/expr"
)

// weigh fits each feature's s² to the training documents, among so many in the corpus.
func (f *Fold) weigh(ctx context.Context, docs, threads int) error {
	inTrain := make([]bool, docs)
	members := make([][]int, f.targets.Classes)
	for i, d := range f.train {
		inTrain[d] = true
		for _, c := range f.targets.Of[i] {
			members[c] = append(members[c], d)
		}
	}
	var others []int
	for d, in := range inTrain {
		if !in {
			others = append(others, d)
		}
	}
	f.df = make([][]uint32, len(f.parts))
	counts := make([]weigh.Counts, len(f.parts))
	err := parallel.For(ctx, threads, len(f.parts), func(_, p int) error {
		f.df[p] = f.parts[p].frequencies(others)
		counts[p] = foldCounts{f.parts[p].table, f.df[p], members}
		return nil
	})
	if err != nil {
		return err
	}
	training := weigh.Training{Documents: len(f.train), Classes: f.targets.Classes}
	squares, err := feature.Squares(ctx, expr.Tables(f.form.Leaves), counts, training, threads)
	for p, square := range squares {
		f.parts[p].square = square
	}
	return err
}

// foldCounts are a table's weigh.Counts among a fold's training documents.
type foldCounts struct {
	table   *table
	df      []uint32
	members [][]int // the documents of each class
}

func (c foldCounts) DF() []uint32 { return c.df }

func (c foldCounts) Class(class int) iter.Seq[weigh.Block] { return c.table.blocks(c.members[class]) }

// frequencies returns each feature's number of documents, without the given ones.
func (t *table) frequencies(without []int) []uint32 {
	if len(without) == 0 {
		return t.DF
	}
	df := alloc.Make[uint32](len(t.DF))
	copy(df, t.DF)
	for block := range t.blocks(without) {
		for _, id := range block.IDs {
			df[id]--
		}
	}
	return df
}

// blocks yields the features of some documents. Short rows are copied together, so
// that the loops over a block are long.
func (t *table) blocks(docs []int) iter.Seq[weigh.Block] {
	return func(yield func(weigh.Block) bool) {
		const shortRow = 64
		short := make([]uint32, 0, 16*shortRow)
		for _, side := range t.sides() {
			for _, d := range docs[:len(docs)*min(1, len(side.IDs))] {
				ids := side.IDs[side.Start[d]:side.Start[d+1]]
				if len(ids) < shortRow {
					if short = append(short, ids...); len(short)+shortRow <= cap(short) {
						continue
					}
					ids, short = short, short[:0]
				}
				if !yield(weigh.Block{IDs: ids}) {
					return
				}
			}
		}
		yield(weigh.Block{IDs: short})
	}
}
