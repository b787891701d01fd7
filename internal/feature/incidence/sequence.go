package incidence

import (
	"context"
	"math"

	"github.com/doccls/doccls/internal/base/alloc"
	"github.com/doccls/doccls/internal/base/parallel"
	"github.com/doccls/doccls/internal/base/setting"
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
	// By run and symbol: first its count, then where its next place goes.
	next := make([][]uint32, min(threads, len(chunks), mostRuns))
	for run := range next {
		next[run] = alloc.Make[uint32](len(hashes))
	}
	bounds := parallel.Split(len(chunks), len(next), func(c int) int { return chunks[c].length })
	if err := parallel.Meet(ctx, bounds, func(run, c int) { chunks[c].count(next[run]) }); err != nil {
		return nil, err
	}

	q, places := &sequence{hashes: hashes, first: make([]uint32, len(hashes)+1)}, 0
	for symbol := 1; symbol < len(hashes); symbol++ {
		for run, next := range next {
			count := int(next[symbol])
			first, _ := parallel.Start(run, places, places+count)
			next[symbol], places = uint32(first), places+count
		}
		q.first[symbol+1] = uint32(places)
	}
	if q.places = alloc.MakeOn[place](threads, places); request.Max > carried {
		q.symbols = make([]uint32, length)
	}
	return q, parallel.Meet(ctx, bounds, func(run, c int) { q.deal(&chunks[c], offsets[c], run, next[run]) })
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

// deal copies a chunk into the sequence at offset, and each position into its
// group. It goes in the direction of its run of parallel.Meet.
func (q *sequence) deal(c *chunk, offset, run int, next []uint32) {
	positions, places := make([]uint32, len(c.symbols)), q.places
	for d, symbols := range c.symbols {
		if q.symbols != nil {
			copy(q.symbols[offset:], symbols)
		}
		positions[d], offset = uint32(offset), offset+len(symbols)
	}
	for d, step := parallel.Start(run, 0, len(c.symbols)); uint(d) < uint(len(c.symbols)); d += step {
		// A document ends in a break, and nothing after a break is used.
		symbols := c.symbols[d]
		last := len(symbols) - 1
		for i, _ := parallel.Start(run, 0, last); uint(i) < uint(last); i += step {
			if symbol := symbols[i]; symbol != 0 {
				p := place{uint32(c.first + d), symbols[i+1], symbols[min(i+2, last)]}
				if q.symbols != nil {
					p.far = positions[d] + uint32(i)
				}
				places[next[symbol]] = p
				next[symbol] += uint32(step)
			}
		}
	}
}
