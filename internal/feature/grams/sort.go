package grams

import (
	"cmp"
	"math/bits"
	"slices"
	"sync"

	"github.com/doccls/doccls/internal/base/alloc"
)

// A Sorter holds the buffers for sorting distinct hashes.
type Sorter struct {
	next, order []uint32
}

// Ascending returns the positions of the hashes, from the least hash's up. They
// agree in their top skip bits. The rest is uniform, so dealing them by the next
// bits leaves little for insertion to do.
func (s *Sorter) Ascending(hashes []uint64, skip int) []uint32 {
	width := bits.Len(uint(len(hashes)))
	s.next, s.order = alloc.Resize(s.next, 1<<width+1), alloc.Resize(s.order, len(hashes))
	next, order, shift := s.next, s.order, 64-width
	clear(next)
	for _, h := range hashes {
		next[h<<skip>>shift+1]++
	}
	for b := 1; b < len(next); b++ {
		next[b] += next[b-1]
	}
	for i, h := range hashes {
		order[next[h<<skip>>shift]] = uint32(i)
		next[h<<skip>>shift]++
	}
	moves := 0
	for i, at := range order {
		j := i
		for ; j > 0 && hashes[at] < hashes[order[j-1]]; j-- {
			order[j] = order[j-1]
		}
		order[j] = at
		moves += i - j
		if moves > 32*len(order) { // a caller's own hashes need not be uniform
			slices.SortFunc(order, func(a, b uint32) int { return cmp.Compare(hashes[a], hashes[b]) })
			break
		}
	}
	return order
}

// A sortingCounter holds the buffers that Sorted reuses.
type sortingCounter struct {
	Counter
	Sorter
	tally Tally
}

var sortingCounters = sync.Pool{New: func() any { return new(sortingCounter) }}

// Sorted counts a text's n-grams of least to most symbols, and returns them by
// ascending hash. With masks, each n-gram is one feature for each of them.
func Sorted(source Source, text string, least, most int, masks []Mask) (hashes []uint64, counts []float64) {
	c := sortingCounters.Get().(*sortingCounter)
	defer sortingCounters.Put(c)
	tally := &c.tally
	tally.Reset()
	for c.Reset(source, text, most); c.Next(); {
		for n := least; n <= most; n++ {
			c.Features(n, masks, func(hashes []uint64) { tally.Add(hashes, nil) })
		}
	}
	hashes, counts = make([]uint64, len(tally.Hashes)), make([]float64, len(tally.Hashes))
	for i, at := range c.Ascending(tally.Hashes, 0) {
		hashes[i], counts[i] = tally.Hashes[at], float64(tally.Counts[at])
	}
	return hashes, counts
}
