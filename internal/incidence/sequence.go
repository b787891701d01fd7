package incidence

import (
	"context"
	"errors"
	"math"

	"github.com/doccls/doccls/internal/bulk"
	"github.com/doccls/doccls/internal/parallel"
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

// A stretch is the chunks that one thread puts in their places.
type stretch struct {
	chunks []chunk
	offset int      // of its first symbol in the sequence
	next   []uint32 // by symbol: first its count, then where its next place goes
}

// mostStretches bounds their memory; each has a number for every symbol.
const mostStretches = 16

func newSequence(ctx context.Context, texts []string, request Request, threads int) (*sequence, error) {
	chunks, hashes, err := read(ctx, texts, request.Source, threads)
	if err != nil {
		return nil, err
	}
	stretches, length := make([]stretch, min(threads, len(chunks), mostStretches)), 0
	bounds := parallel.Split(len(chunks), len(stretches), func(c int) int { return chunks[c].length })
	for t := range stretches {
		stretches[t] = stretch{chunks: chunks[bounds[t]:bounds[t+1]], offset: length}
		for _, c := range stretches[t].chunks {
			length += c.length
		}
	}
	if length >= math.MaxUint32 {
		return nil, errors.New("more than 4 billion words or characters do not fit in one index; train with --memory")
	}
	err = parallel.For(ctx, threads, len(stretches), func(_, t int) error { return stretches[t].count(ctx, len(hashes)) })
	if err != nil {
		return nil, err
	}

	q, places := &sequence{hashes: hashes, first: make([]uint32, len(hashes)+1)}, uint32(0)
	for symbol := 1; symbol < len(hashes); symbol++ {
		for _, s := range stretches {
			s.next[symbol], places = places, places+s.next[symbol]
		}
		q.first[symbol+1] = places
	}
	if q.places = bulk.MakeOn[place](threads, int(places)); request.Max > carried {
		q.symbols = make([]uint32, length)
	}
	return q, parallel.For(ctx, threads, len(stretches), func(_, t int) error { return stretches[t].deal(ctx, q) })
}

// count gives the stretch's symbols their global numbers, and counts them.
func (s *stretch) count(ctx context.Context, distinct int) error {
	next := bulk.Make[uint32](distinct)
	for _, c := range s.chunks {
		global := c.reader.global
		for _, symbols := range c.symbols {
			for i, own := range symbols {
				symbols[i] = global[own]
			}
			for _, symbol := range symbols {
				next[symbol]++
			}
		}
		if err := ctx.Err(); err != nil {
			return err
		}
	}
	s.next = next
	return nil
}

// deal copies the stretch into the sequence, and each position into its group.
func (s *stretch) deal(ctx context.Context, q *sequence) error {
	position, next, places := uint32(s.offset), s.next, q.places
	for _, c := range s.chunks {
		for d, symbols := range c.symbols {
			if err := ctx.Err(); err != nil {
				return err
			}
			if q.symbols != nil {
				copy(q.symbols[position:], symbols)
			}
			// A document ends in a break, and nothing after a break is used.
			last := len(symbols) - 1
			for i, symbol := range symbols[:last] {
				if symbol != 0 {
					p := place{uint32(c.first + d), symbols[i+1], symbols[min(i+2, last)]}
					if q.symbols != nil {
						p.far = position + uint32(i)
					}
					places[next[symbol]] = p
					next[symbol]++
				}
			}
			position += uint32(len(symbols))
		}
	}
	return nil
}
