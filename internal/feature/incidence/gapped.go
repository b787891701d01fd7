package incidence

import (
	"context"

	"github.com/doccls/doccls/internal/base/alloc"
	"github.com/doccls/doccls/internal/base/parallel"
	"github.com/doccls/doccls/internal/feature"
	"github.com/doccls/doccls/internal/feature/grams"
)

// Gapped returns the matrix of a table with masks. No feature belongs to
// two masks, so each mask is a task of its own, with a hash table that is small
// enough for the cache.
func Gapped(ctx context.Context, texts []string, t feature.Table, threads int) (*Matrix, error) {
	symbols, extractors := make([][]uint64, len(texts)), make([]grams.Extractor, threads)
	err := parallel.For(ctx, threads, len(texts), func(worker, d int) error {
		symbols[d] = extractors[worker].Append(make([]uint64, 0, len(texts[d])), t.Source, texts[d])
		return nil
	})
	if err != nil {
		return nil, err
	}
	lists, maskers := make([]postings, len(t.Masks)), make([]masker, threads)
	err = parallel.For(ctx, threads, len(t.Masks), func(worker, i int) error {
		m := &maskers[worker]
		if err := m.number(ctx, symbols, t.Order, t.Masks[i]); err != nil {
			return err
		}
		lists[i] = m.list(uint32(max(1, t.Weighting.MinDF)), !t.Binary())
		return nil
	})
	if err != nil {
		return nil, err
	}
	m, err := transpose(ctx, lists, len(texts), !t.Binary(), threads)
	if err != nil {
		return nil, err
	}
	m.Symbols, err = Symbols(ctx, texts, t.Source, threads)
	return m, err
}

// A masker holds one thread's buffers for finding the features of a mask.
type masker struct {
	tally  grams.Tally
	hashes []uint64
	// numbers holds each window's feature, counted from 1. Document d's end at ends[d].
	numbers []uint32
	ends    []int
	refiner
}

// number numbers the features of all documents' windows.
func (m *masker) number(ctx context.Context, symbols [][]uint64, window int, mask grams.Mask) error {
	m.tally.Reset()
	m.numbers, m.ends = m.numbers[:0], m.ends[:0]
	for d, text := range symbols {
		if d%256 == 0 && ctx.Err() != nil {
			return ctx.Err()
		}
		m.hashes = mask.Append(m.hashes[:0], text, window)
		m.tally.Add(m.hashes, nil)
		n := len(m.numbers)
		m.numbers = append(m.numbers, make([]uint32, len(m.hashes))...)
		m.tally.Find(m.numbers[n:], m.hashes)
		m.ends = append(m.ends, len(m.numbers))
	}
	return nil
}

// list groups the windows by feature, and returns the postings of those that
// reach the floor.
func (m *masker) list(floor uint32, counts bool) postings {
	m.groups = alloc.Resize(m.groups, len(m.tally.Hashes))
	next, start := m.tally.Counts, uint32(0) // each group's size, and then its next place
	for f, size := range next {
		m.groups[f] = group{hash: m.tally.Hashes[f], size: size}
		next[f], start = start, start+size
	}
	m.buffers[0] = alloc.Resize(m.buffers[0], len(m.numbers))
	places, from := m.buffers[0], 0
	for d, end := range m.ends {
		for _, number := range m.numbers[from:end] {
			places[next[number-1]].doc = uint32(d)
			next[number-1]++
		}
		from = end
	}
	m.request.Counts = counts
	return m.refiner.list(places, floor)
}
