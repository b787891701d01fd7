package incidence

import (
	"context"
	"math"

	"github.com/doccls/doccls/internal/base/alloc"
	"github.com/doccls/doccls/internal/base/parallel"
	"github.com/doccls/doccls/internal/base/setting"
	"github.com/doccls/doccls/internal/base/simd"
)

// A sequence is a collection's text as symbol numbers, in order of first
// appearance. Number 0 is a break, and one follows each document.
type sequence struct {
	symbols []uint32 // nil unless n-grams are longer than carried
	hashes  []uint64 // by symbol number
	// places holds every position but the breaks, grouped by symbol: those of
	// symbol s are places[first[s]:first[s+1]], in ascending order.
	places []place
	first  []uint32
}

// A place is an occurrence of a symbol. Looking up what follows it would miss
// the cache each time, so it carries the next symbol with it. It carries the one
// after too, unless the sequence keeps its symbols; then far is its position.
type place struct{ doc, next, far uint32 }

// carried is the longest n-gram that places alone can tell apart.
const carried = 3

// mostRuns bounds their memory; each has a number for every symbol.
const mostRuns = 16

func newSequence(ctx context.Context, texts []string, request Request, threads int) (*sequence, error) {
	chunks, hashes, err := read(ctx, texts, request.Source, threads)
	if err != nil {
		return nil, err
	}
	offsets := make([]int, len(chunks)+1)
	for c := range chunks {
		offsets[c+1] = offsets[c] + chunks[c].length
	}
	length := offsets[len(chunks)]
	if length >= math.MaxUint32 {
		return nil, setting.Errorf("more than 4 billion words or characters do not fit in one index; train with %v", setting.Memory)
	}
	// Each thread takes one run of chunks. By run and symbol, next holds first
	// the symbol's count, and then where its next place goes.
	next := make([][]uint32, min(threads, len(chunks), mostRuns))
	for run := range next {
		next[run] = alloc.Make[uint32](len(hashes))
	}
	bounds := parallel.Split(len(chunks), len(next), func(c int) int { return chunks[c].length })
	eachChunk := func(do func(run, c int)) error {
		return parallel.For(ctx, threads, len(next), func(_, run int) error {
			for c := bounds[run]; c < bounds[run+1] && ctx.Err() == nil; c++ {
				do(run, c)
			}
			return nil
		})
	}
	err = eachChunk(func(run, c int) { chunks[c].count(next[run]) })
	if err != nil {
		return nil, err
	}

	q, places := &sequence{hashes: hashes, first: make([]uint32, len(hashes)+1)}, uint32(0)
	for symbol := 1; symbol < len(hashes); symbol++ {
		for _, next := range next {
			next[symbol], places = places, places+next[symbol]
		}
		q.first[symbol+1] = places
	}
	q.places = alloc.Make[place](int(places))
	if request.Max > carried {
		q.symbols = make([]uint32, length)
	}
	return q, eachChunk(func(run, c int) { q.deal(&chunks[c], offsets[c], next[run]) })
}

// count gives the chunk's symbols their global numbers, and adds to their counts.
func (c *chunk) count(counts []uint32) {
	global := c.reader.global
	for _, symbols := range c.symbols {
		for i, own := range symbols {
			symbols[i] = global[own]
		}
		for _, symbol := range symbols {
			counts[symbol]++
		}
	}
}

// deal copies a chunk into the sequence at offset, and each position into its group.
func (q *sequence) deal(c *chunk, offset int, next []uint32) {
	var targets []uint32
	for d, symbols := range c.symbols {
		if q.symbols != nil {
			copy(q.symbols[offset:], symbols)
		}
		// A document ends in a break, and nothing after a break is used.
		last := len(symbols) - 1
		targets = alloc.Resize(targets, last)
		for i, symbol := range symbols[:last] {
			targets[i] = next[symbol]
			next[symbol]++
		}
		simd.PrefetchEach(q.places, targets)
		for i, symbol := range symbols[:last] {
			if symbol == 0 {
				continue
			}
			p := place{uint32(c.first + d), symbols[i+1], symbols[min(i+2, last)]}
			if q.symbols != nil {
				p.far = uint32(offset + i)
			}
			q.places[targets[i]] = p
		}
		offset += len(symbols)
	}
}
