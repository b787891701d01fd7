package incidence

import (
	"context"
	"math"
	"slices"

	"github.com/doccls/doccls/internal/base/alloc"
	"github.com/doccls/doccls/internal/base/parallel"
	"github.com/doccls/doccls/internal/document"
	"github.com/doccls/doccls/internal/feature"
	"github.com/doccls/doccls/internal/feature/grams"
)

// A Matrix has a row for each document and a column for each feature. Features
// are numbered so that a row touches few pages of memory: the busy ones first,
// roughly by falling document frequency, then the rare ones by their first document.
type Matrix struct {
	Hashes []uint64
	DF     []uint32
	// Features below Common are in several documents, and their entries are in
	// Shared. The others are in one each, and their entries are in Single.
	Common         int
	Shared, Single Rows
	// Symbols is the number of distinct words or characters, however rare.
	Symbols int
}

// Rows is a sparse matrix, row by row.
type Rows struct {
	Start []int // of each row, and of the end
	IDs   []uint32
	// Values lie beside IDs. They are nil if counts were not asked for.
	Values []float32
}

// A Request says which n-grams to find.
type Request struct {
	Source   grams.Source
	Min, Max int
	// Floors leaves out the n-grams that fewer documents hold. It has an entry
	// for each length from Min to Max.
	Floors []int
	Counts bool
}

// floor returns the lowest floor of the wanted lengths from n to most.
func (r Request) floor(n, most int) uint32 {
	return uint32(min(max(1, slices.Min(r.Floors[max(0, n-r.Min):most-r.Min+1])), math.MaxInt32))
}

// taskPlaces is about how many places are split together: few enough to stay in
// the second-level cache.
const taskPlaces = 1 << 14

// Build returns one matrix for each n-gram length from Min to Max.
func Build(ctx context.Context, texts []string, request Request, threads int) ([]*Matrix, error) {
	q, err := newSequence(ctx, texts, request, threads)
	if err != nil {
		return nil, err
	}
	bounds := []int{0}
	for s := range q.hashes {
		if s+1 == len(q.hashes) || q.first[s+1]-q.first[bounds[len(bounds)-1]] >= taskPlaces {
			bounds = append(bounds, s+1)
		}
	}
	lists := make([][]postings, request.Max-request.Min+1)
	for n := range lists {
		lists[n] = make([]postings, len(bounds)-1)
	}
	refiners := make([]refiner, threads)
	err = parallel.For(ctx, threads, len(bounds)-1, func(worker, task int) error {
		r := &refiners[worker]
		r.sequence, r.request = q, request
		for n, list := range r.refine(bounds[task], bounds[task+1]) {
			lists[n][task] = list
		}
		return nil
	})
	if err != nil {
		return nil, err
	}
	symbols := len(q.hashes) - 1
	matrices := make([]*Matrix, len(lists))
	for n := range lists {
		matrices[n], err = transpose(ctx, lists[n], len(texts), request.Counts, threads)
		if err != nil {
			return nil, err
		}
		matrices[n].Symbols, lists[n] = symbols, nil
	}
	return matrices, nil
}

// Coordinates returns the one matrix of a table of numeric rows.
func Coordinates(ctx context.Context, docs []document.Document, row feature.Row, field string, threads int) ([]*Matrix, error) {
	var hashes []uint64
	var room []document.Component
	// each visits every document's coordinates that are not 0, whose hashes it lists.
	each := func(visit func(doc int, values []document.Component)) {
		var values []document.Component
		for d := range docs {
			values, hashes = values[:0], hashes[:0]
			for _, c := range row.Coordinates(&docs[d], field, &room) {
				if c.Value != 0 {
					values, hashes = append(values, c), append(hashes, feature.CoordinateHash(c.Index))
				}
			}
			visit(d, values)
		}
	}
	var columns grams.Tally
	each(func(int, []document.Component) { columns.Add(hashes, nil) })
	next, entries := make([]int, len(columns.Counts)), 0
	for column, df := range columns.Counts {
		next[column], entries = entries, entries+int(df)
	}
	list := postings{hashes: columns.Hashes, df: columns.Counts, docs: make([]uint32, entries), counts: make([]float32, entries+1)}
	var numbers []uint32
	each(func(doc int, values []document.Component) {
		numbers = alloc.Resize(numbers, len(hashes))
		columns.Find(numbers, hashes)
		for i, number := range numbers {
			at := &next[number-1]
			list.docs[*at], list.counts[*at] = uint32(doc)|counted, float32(values[i].Value)
			*at++
		}
	})
	m, err := transpose(ctx, []postings{list}, len(docs), true, threads)
	return []*Matrix{m}, err
}
