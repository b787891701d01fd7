package linear

import (
	"context"
	"sync"

	"github.com/doccls/doccls/internal/base/alloc"
	"github.com/doccls/doccls/internal/base/parallel"
)

// A cell is one value of a sparse list, with its place.
type cell struct {
	at    uint32
	value float32
}

// lists are the rows, or the columns, of a sparse matrix.
type lists struct {
	start []int // of each list, and of the end
	cells []cell
}

func (l *lists) of(i int) []cell { return l.cells[l.start[i]:l.start[i+1]] }

// transpose returns the columns of a matrix.
func transpose(rows [][]cell, columns int) lists {
	// A column's count goes two places on, so that filling leaves its start in its own.
	start := alloc.Make[int](columns + 2)
	for _, row := range rows {
		for _, c := range row {
			start[c.at+2]++
		}
	}
	for j := range columns {
		start[j+2] += start[j+1]
	}
	cells := alloc.Make[cell](start[columns+1])
	for i, row := range rows {
		for _, c := range row {
			cells[start[c.at+1]] = cell{uint32(i), c.value}
			start[c.at+1]++
		}
	}
	return lists{start, cells}
}

// An inverted fold has an index from features to training documents. It numbers
// the features of all parts in one run.
type inverted struct {
	*Fold
	first    []int // by part, the number of its first feature
	features []statistics
	// postings are each feature's documents, by their position, with their r · tf.
	postings []cell
	// frequent returns the features that many documents hold, and their r · tf by
	// document and place among them. It finds them when first called.
	frequent func() ([]ownFeature, lists)
}

// statistics describe a feature among the training documents.
type statistics struct {
	end    int // of its postings
	df     uint32
	square float32
}

func (x *inverted) postingsOf(s statistics) []cell { return x.postings[s.end-int(s.df) : s.end] }

func (f *Fold) invert(ctx context.Context, threads int) (*inverted, error) {
	x, features, entries := &inverted{Fold: f}, 0, 0
	for p := range f.parts {
		x.first, features = append(x.first, features), features+len(f.df[p])
	}
	x.features = alloc.Make[statistics](features)
	for p, first := range x.first {
		for id, df := range f.df[p] {
			x.features[first+id] = statistics{entries, df, f.parts[p].square[id]}
			entries += int(df)
		}
	}
	x.postings, x.frequent = alloc.Make[cell](entries), sync.OnceValues(x.indexFrequent)
	return x, parallel.For(ctx, threads, len(f.parts), func(_, p int) error {
		part, features := &f.parts[p], x.features[x.first[p]:]
		for i, doc := range f.train {
			if i%batch == 0 && ctx.Err() != nil {
				return ctx.Err()
			}
			r := f.factorsOf(i)[part.leaf]
			for _, side := range part.sides() {
				ids, tf := part.row(side, doc)
				for j, id := range ids {
					x.postings[features[id].end] = cell{uint32(i), r * tf[j]}
					features[id].end++
				}
			}
		}
		return nil
	})
}

const (
	// One document in frequentShare holds a frequent feature, or more.
	frequentShare = 30
	// leastForFrequent positives say more than noise of the frequent features.
	leastForFrequent = 30
)

func (x *inverted) isFrequent(s statistics) bool {
	return frequentShare*int(s.df) >= len(x.train) && s.square > 0
}

func (x *inverted) indexFrequent() (features []ownFeature, rows lists) {
	var columns [][]cell
	for id, s := range x.features {
		if x.isFrequent(s) {
			features, columns = append(features, ownFeature{statistics: s, id: uint32(id)}), append(columns, x.postingsOf(s))
		}
	}
	return features, transpose(columns, len(x.train))
}
