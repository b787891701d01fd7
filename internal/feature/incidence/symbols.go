package incidence

import (
	"context"

	"github.com/doccls/doccls/internal/base/parallel"
	"github.com/doccls/doccls/internal/feature/grams"
)

// A reader is one thread's means of turning text into symbols, in a numbering of its own.
type reader struct {
	extractor grams.Extractor
	numbers   dictionary
	hashes    []uint64
	free      []uint32
	global    []uint32 // the collection's number for each of its own
}

// A chunk is some consecutive documents, as one reader's symbols.
type chunk struct {
	first   int        // document
	symbols [][]uint32 // by document, each ending in a break
	length  int
	reader  *reader
	// fresh holds the hashes that were new to the reader.
	fresh []uint64
}

const (
	// chunksPerThread evens the load out, since bytes do not tell how many symbols a text has.
	chunksPerThread = 64
	// slab is the most symbols that are allocated ahead.
	slab = 1 << 18
)

// Symbols returns the number of distinct words or characters in the texts.
func Symbols(ctx context.Context, texts []string, source grams.Source, threads int) (int, error) {
	_, hashes, err := read(ctx, texts, source, threads)
	return len(hashes) - 1, err
}

// read returns the texts as symbols, and the symbols' hashes in order of first
// appearance, to which each reader's global leads.
func read(ctx context.Context, texts []string, source grams.Source, threads int) ([]chunk, []uint64, error) {
	size := 0
	for _, text := range texts {
		size += len(text)
	}
	chunks, readers := make([]chunk, min(chunksPerThread*threads, 1+len(texts)/16)), make([]reader, threads)
	bounds := parallel.Split(len(texts), len(chunks), func(d int) int { return len(texts[d]) + 16 })
	err := parallel.For(ctx, threads, len(chunks), func(worker, task int) error {
		r, c := &readers[worker], &chunks[task]
		known := len(r.numbers.hashes)
		if known == 0 {
			r.numbers.reset(min(size/threads/64, 1<<16))
		}
		c.first, c.symbols, c.reader = bounds[task], make([][]uint32, bounds[task+1]-bounds[task]), r
		for i := range c.symbols {
			if err := ctx.Err(); err != nil {
				return err
			}
			c.symbols[i] = r.read(texts[c.first+i], source, min(size/threads/4, slab))
			c.length += len(c.symbols[i])
		}
		c.fresh = r.numbers.hashes[known:]
		return nil
	})
	if err != nil {
		return nil, nil, err
	}
	// A reader takes its chunks in ascending order, so a symbol is fresh in the
	// chunk where it first appears.
	var all dictionary
	all.reset(min(size/64, 1<<17))
	for _, c := range chunks {
		c.reader.global = all.append(c.reader.global, c.fresh)
	}
	return chunks, all.hashes, nil
}

// read returns a text's symbols. If it needs memory, it takes at least ahead.
func (r *reader) read(text string, source grams.Source, ahead int) []uint32 {
	symbols := r.free[:0]
	r.extractor.Reset(source, text)
	for more := true; more; {
		r.hashes, more = r.hashes[:0], r.extractor.More()
		if more {
			r.hashes = r.extractor.Next(r.hashes)
		} else {
			r.hashes = append(r.hashes, grams.Break)
		}
		if need := len(symbols) + len(r.hashes); need > cap(symbols) {
			symbols = append(make([]uint32, 0, max(2*need, ahead)), symbols...)
		}
		symbols = r.numbers.append(symbols, r.hashes)
	}
	r.free = symbols[len(symbols):]
	return symbols
}
