package shard

import (
	"context"
	"iter"

	"github.com/doccls/doccls/internal/feature"
	"github.com/doccls/doccls/internal/feature/weigh"
	"github.com/doccls/doccls/internal/train/linear"
)

// newCounts returns, for each table with contrast, a zero for each class and
// feature. They lie class after class.
func (t *task) newCounts() [][]uint32 {
	counts := make([][]uint32, len(t.tables))
	for i := range counts {
		if t.tables[i].Weighting.Contrast != 0 {
			counts[i] = make([]uint32, len(t.Labels)*t.Features[i])
		}
	}
	return counts
}

// tally adds a shard's documents to the counts.
func (t *task) tally(counts [][]uint32, shard *linear.Shard) { t.tallyBy(1, counts, shard) }

func (t *task) tallyBy(step int32, counts [][]uint32, shard *linear.Shard) {
	for i, rows := range shard.Rows {
		if counts[i] == nil {
			continue
		}
		for d, classes := range shard.Classes {
			for _, c := range classes {
				ofClass := counts[i][int(c)*t.Features[i]:]
				for _, id := range rows.IDs[rows.Start[d]:rows.Start[d+1]] {
					ofClass[id] += uint32(step)
				}
			}
		}
	}
}

// squares returns s² by table and feature, given each feature's number of
// documents in all and by class. It fits one table at a time, to spare memory.
func (t *task) squares(ctx context.Context, documents int, df, byClass [][]uint32) ([][]float32, error) {
	counts := make([]weigh.Counts, len(t.tables))
	for i := range counts {
		counts[i] = summedCounts{df[i], byClass[i]}
	}
	return feature.Squares(ctx, t.tables, counts, weigh.Training{Documents: documents, Classes: len(t.Labels)}, 1)
}

// summedCounts are a table's weigh.Counts, summed over all shards.
type summedCounts struct{ df, byClass []uint32 }

func (c summedCounts) DF() []uint32 { return c.df }

func (c summedCounts) Class(class int) iter.Seq[weigh.Block] {
	return func(yield func(weigh.Block) bool) {
		counts := c.byClass[class*len(c.df):][:len(c.df)]
		ids := make([]uint32, min(len(counts), 1<<10))
		for first := 0; first < len(counts); first += len(ids) {
			n := min(len(ids), len(counts)-first)
			for i := range n {
				ids[i] = uint32(first + i)
			}
			if !yield(weigh.Block{IDs: ids[:n], Documents: counts[first:][:n]}) {
				return
			}
		}
	}
}
