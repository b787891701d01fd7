package weights

import (
	"slices"

	"github.com/doccls/doccls/internal/base/alloc"
	"github.com/doccls/doccls/internal/base/simd"
)

// A search finds a document's features in one table. Its loops have no branch
// that depends on the data, and none reads an array that it compacts, so that
// the processor can run far ahead and overlap the cache misses.
type search struct {
	// The features that were found: their places in the list, slots, rows and term frequencies.
	found, slots, payloads []uint32
	tf                     []float32
	marks                  []uint64 // a bit for each slot; zero between searches
	// For one batch: each hash's slot, and the places of those that are in theirs.
	tried, matches []uint32
	sifted         []uint64
}

// batch is the most hashes that are looked up at once.
const batch = 1 << 15

// find lists those of the features that the table holds, each once, and returns
// Σ tf² over the others if that is wanted.
func (s *search) find(t *table, hashes []uint64, tf []float32, wantUnseen bool) (unseen float64) {
	if words := len(t.slots)/64 + 1; len(s.marks) < words {
		s.marks = make([]uint64, words)
	}
	s.found, s.slots, s.payloads, s.tf = s.found[:0], s.slots[:0], s.payloads[:0], s.tf[:0]
	for at := 0; at < len(hashes); at += batch {
		hashes, tf, table := hashes[at:min(at+batch, len(hashes))], tf[at:], t.slots
		matches := s.lookUp(t, hashes)
		if wantUnseen {
			for i, slot := range s.tried {
				unseen += float64(tf[i] * tf[i] * float32(simd.One[uint32](uint32(table[slot]>>32) != uint32(hashes[i]))))
			}
		}
		s.keep(t, matches, tf, uint32(at))
	}
	for _, slot := range s.slots {
		s.marks[slot/64] = 0
	}
	return unseen
}

// lookUp returns the places of the hashes that the table holds.
func (s *search) lookUp(t *table, hashes []uint64) []uint32 {
	s.tried, s.matches = alloc.Resize(s.tried, len(hashes)), alloc.Resize(s.matches, len(hashes))
	// A processor drops prefetches that come too fast, so they go out in short runs.
	const run = 32
	for at := 0; at < len(hashes); at += run {
		end := min(at+run, len(hashes))
		t.index.SlotsOf(s.tried[at:end], hashes[at:end])
		simd.PrefetchEach(t.slots, s.tried[at:end])
	}
	return s.matches[:match(s.matches, hashes, s.tried, t.slots)]
}

// keep adds the matches that are new to what was found. Their places count from offset.
func (s *search) keep(t *table, matches []uint32, values []float32, offset uint32) {
	n := len(s.found)
	s.found = extend(s.found, len(matches))
	s.found = s.found[:n+int(firsts(s.found[n:], matches, s.tried, s.marks))]
	found := s.found[n:]
	s.slots, s.payloads, s.tf = extend(s.slots, len(found)), extend(s.payloads, len(found)), extend(s.tf, len(found))
	tried, table, slots, payloads, tf := s.tried, t.slots, s.slots[n:], s.payloads[n:], s.tf[n:]
	for j, i := range found {
		found[j], slots[j], payloads[j], tf[j] = offset+i, tried[i], uint32(table[tried[i]]), values[i]
	}
}

func extend[T any](s []T, n int) []T { return slices.Grow(s, n)[:len(s)+n] }

// sift returns the hashes that the table holds. If seen is not nil, it leaves out
// those whose slots are marked there, and marks the others.
func (s *search) sift(t *table, hashes, seen []uint64) []uint64 {
	matches := s.lookUp(t, hashes)
	if seen != nil {
		s.found = alloc.Resize(s.found, len(matches))
		matches = s.found[:firsts(s.found, matches, s.tried, seen)]
	}
	s.sifted = alloc.Resize(s.sifted, len(matches))
	for j, i := range matches {
		s.sifted[j] = hashes[i]
	}
	return s.sifted
}

// match writes the places of the hashes that are in their slots to found, and
// returns how many there are. Inlined, it would run out of registers.
//
//go:noinline
func match(found []uint32, hashes []uint64, slots []uint32, table []uint64) uint32 {
	n, slots := uint32(0), slots[:len(hashes)]
	for i, h := range hashes {
		found[n] = uint32(i)
		n += simd.One[uint32](uint32(table[slots[i]]>>32) == uint32(h))
	}
	return n
}

// firsts marks the slots of the places, writes those places that were the first
// to mark theirs to out, and returns how many there are.
//
//go:noinline
func firsts(out, places, slots []uint32, marks []uint64) uint32 {
	n := uint32(0)
	for _, i := range places {
		slot := slots[i]
		word := marks[slot/64]
		marks[slot/64], out[n] = word|1<<(slot%64), i
		n += uint32(^word >> (slot % 64) & 1)
	}
	return n
}
