package weights

import (
	"github.com/doccls/doccls/internal/base/alloc"
	"github.com/doccls/doccls/internal/base/simd"
)

// A search finds a document's features in one table. Its loops have no branch
// that depends on the data, and none reads an array that it compacts, so that
// the processor can run far ahead and overlap the cache misses.
type search struct {
	// The features to look for, with their term frequencies and slots.
	hashes []uint64
	values []float32
	slots  []uint32
	// The features that were found: their places in hashes, rows and term frequencies.
	found, payloads []uint32
	tf              []float32
	marks           []uint64 // a bit for each slot; zero between searches
}

// find lists the features that the table holds, each once, and returns Σ tf²
// over the others if that is wanted.
func (s *search) find(t *table, wantUnseen bool) (unseen float64) {
	hashes, table := s.hashes, t.slots
	s.slots, s.found, s.payloads = alloc.Resize(s.slots, len(hashes)), alloc.Resize(s.found, len(hashes)), alloc.Resize(s.payloads, len(hashes))
	if words := len(table)/64 + 1; len(s.marks) < words {
		s.marks = make([]uint64, words)
	}
	slots := s.slots[:len(hashes)]
	// A processor drops prefetches that come too fast, so they go out in short runs.
	const run = 32
	for at := 0; at < len(hashes); at += run {
		end := min(at+run, len(hashes))
		t.index.SlotsOf(slots[at:end], hashes[at:end])
		simd.PrefetchEach(table, slots[at:end])
	}
	if wantUnseen {
		for i, v := range s.values[:len(hashes)] {
			unseen += float64(v * v * float32(simd.One[uint32](uint32(table[slots[i]]>>32) != uint32(hashes[i]))))
		}
	}
	matches := s.payloads[:match(s.payloads, hashes, slots, table)]
	s.found = s.found[:firsts(s.found, matches, slots, s.marks)]
	s.payloads, s.tf = s.payloads[:len(s.found)], alloc.Resize(s.tf, len(s.found))
	payloads, tf, marks, values := s.payloads, s.tf, s.marks, s.values
	for j, i := range s.found {
		payloads[j], tf[j], marks[slots[i]/64] = uint32(table[slots[i]]), values[i], 0
	}
	return unseen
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
