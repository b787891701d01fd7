package incidence

import (
	"context"
	"errors"
	"math"

	"github.com/doccls/doccls/internal/grams"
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

// A stretch is the part of the collection that one thread reads, in its own numbering.
type stretch struct {
	from, to int // documents
	offset   int // of its first symbol in the sequence
	numbers  dictionary
	symbols  [][]uint32 // by document, with the break
	length   int
	global   []uint32 // by local number
	next     []uint32 // by local number: where its next place goes
}

func newSequence(ctx context.Context, texts []string, request Request, threads int) (*sequence, error) {
	stretches := make([]stretch, min(threads, 1+len(texts)/64))
	bounds := parallel.Split(len(texts), len(stretches), func(d int) int { return len(texts[d]) + 16 })
	err := parallel.For(ctx, threads, len(stretches), func(_, t int) error {
		stretches[t].from, stretches[t].to = bounds[t], bounds[t+1]
		return stretches[t].read(ctx, texts, request.Source)
	})
	if err != nil {
		return nil, err
	}

	var all dictionary
	all.reset(len(stretches[0].numbers.hashes))
	length := 0
	for t := range stretches {
		s := &stretches[t]
		s.offset, length = length, length+s.length
		s.global = all.append(nil, s.numbers.hashes)
	}
	if length >= math.MaxUint32 {
		return nil, errors.New("more than 4 billion words or characters do not fit in one index; train with --memory")
	}

	q := &sequence{hashes: all.hashes, first: make([]uint32, len(all.hashes)+2)}
	if request.Max > carried {
		q.symbols = make([]uint32, length)
	}
	// first is one ahead while it counts, and then serves as each group's cursor.
	for _, s := range stretches {
		for local, g := range s.global[1:] {
			q.first[g+2] += s.next[local+1]
		}
	}
	for g := 1; g < len(q.first); g++ {
		q.first[g] += q.first[g-1]
	}
	for _, s := range stretches {
		for local, g := range s.global[1:] {
			s.next[local+1], q.first[g+1] = q.first[g+1], q.first[g+1]+s.next[local+1]
		}
	}
	q.first = q.first[:len(q.hashes)+1]
	q.places = make([]place, q.first[len(q.hashes)])
	return q, parallel.For(ctx, threads, len(stretches), func(_, t int) error { return stretches[t].deal(ctx, q) })
}

// slab is how many symbols are allocated at a time, since the text does not tell their number.
const slab = 1 << 18

// read numbers the stretch's symbols, and leaves their counts in next.
func (s *stretch) read(ctx context.Context, texts []string, source grams.Source) error {
	size := 0
	for _, text := range texts[s.from:s.to] {
		size += len(text)
	}
	s.symbols = make([][]uint32, 0, s.to-s.from)
	s.numbers.reset(min(size/64, 1<<16))
	var (
		extractor grams.Extractor
		hashes    []uint64
		free      []uint32
	)
	for _, text := range texts[s.from:s.to] {
		if err := ctx.Err(); err != nil {
			return err
		}
		hashes = append(extractor.Append(hashes[:0], source, text), grams.Break)
		if len(hashes) > len(free) {
			free = make([]uint32, max(len(hashes), min(size/4, slab)))
		}
		symbols := s.numbers.append(free[:0], hashes)
		s.symbols, s.length, free = append(s.symbols, symbols), s.length+len(symbols), free[len(symbols):]
	}
	s.next = make([]uint32, len(s.numbers.hashes))
	for _, symbols := range s.symbols {
		for _, local := range symbols {
			s.next[local]++
		}
	}
	return nil
}

// deal copies the stretch into the sequence, and each position into its group.
func (s *stretch) deal(ctx context.Context, q *sequence) error {
	position := uint32(s.offset)
	var global []uint32
	for d, symbols := range s.symbols {
		if err := ctx.Err(); err != nil {
			return err
		}
		// A document ends in a break, so only what follows a break can be missing.
		global = resize(global, len(symbols)+1)
		for i, local := range symbols {
			global[i] = s.global[local]
		}
		if q.symbols != nil {
			copy(q.symbols[position:], global[:len(symbols)])
		}
		for i, local := range symbols[:len(symbols)-1] {
			if local != 0 {
				p := place{uint32(s.from + d), global[i+1], global[i+2]}
				if q.symbols != nil {
					p.far = position + uint32(i)
				}
				q.places[s.next[local]] = p
				s.next[local]++
			}
		}
		position += uint32(len(symbols))
	}
	return nil
}
