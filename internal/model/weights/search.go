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
	// The features that were last looked up, and their slots.
	hashes []uint64
	slots  []uint32
	// The features that were found: their places in hashes, rows and term frequencies.
	found, payloads []uint32
	tf              []float32
	marks           []uint64 // a bit for each slot; zero between searches
	// What sift and narrow return.
	kept       []uint64
	keptValues []float32
}

// batch is the most features that are looked up at once, unless the table holds them all.
const batch = 1 << 15

// find lists those of the features that the table holds, each once, and returns
// Σ tf² over the others if that is wanted.
func (s *search) find(t *table, hashes []uint64, values []float32, wantUnseen bool) (unseen float64) {
	if len(hashes) > batch {
		hashes, values, unseen = s.narrow(t, hashes, values)
	}
	if words := len(t.slots)/64 + 1; len(s.marks) < words {
		s.marks = make([]uint64, words)
	}
	matches := s.lookUp(t, hashes)
	if wantUnseen {
		unseen = s.addUnseen(unseen, t, values)
	}
	s.found = s.found[:firsts(s.found, matches, s.slots, s.marks)]
	s.payloads, s.tf = s.payloads[:len(s.found)], alloc.Resize(s.tf, len(s.found))
	table, slots, payloads, tf, marks := t.slots, s.slots, s.payloads, s.tf, s.marks
	for j, i := range s.found {
		payloads[j], tf[j], marks[slots[i]/64] = uint32(table[slots[i]]), values[i], 0
	}
	return unseen
}

// lookUp returns the places of the hashes that the table holds.
func (s *search) lookUp(t *table, hashes []uint64) []uint32 {
	s.hashes, s.slots = hashes, alloc.Resize(s.slots, len(hashes))
	s.found, s.payloads = alloc.Resize(s.found, len(hashes)), alloc.Resize(s.payloads, len(hashes))
	slots := s.slots
	// A processor drops prefetches that come too fast, so they go out in short runs.
	const run = 32
	for at := 0; at < len(hashes); at += run {
		end := min(at+run, len(hashes))
		t.index.SlotsOf(slots[at:end], hashes[at:end])
		simd.PrefetchEach(t.slots, slots[at:end])
	}
	return s.payloads[:match(s.payloads, hashes, slots, t.slots)]
}

// addUnseen adds tf² to sum for each feature that lookUp did not find.
func (s *search) addUnseen(sum float64, t *table, values []float32) float64 {
	table, hashes, slots := t.slots, s.hashes, s.slots[:len(s.hashes)]
	for i, v := range values[:len(hashes)] {
		sum += float64(v * v * float32(simd.One[uint32](uint32(table[slots[i]]>>32) != uint32(hashes[i]))))
	}
	return sum
}

// narrow returns those of many features that the table holds, and Σ tf² over the others.
func (s *search) narrow(t *table, hashes []uint64, values []float32) (_ []uint64, _ []float32, unseen float64) {
	s.kept, s.keptValues = s.kept[:0], s.keptValues[:0]
	for run := range slices.Chunk(hashes, batch) {
		for _, i := range s.lookUp(t, run) {
			s.kept, s.keptValues = append(s.kept, run[i]), append(s.keptValues, values[i])
		}
		unseen, values = s.addUnseen(unseen, t, values), values[len(run):]
	}
	return s.kept, s.keptValues, unseen
}

// sift returns the hashes that the table holds. If seen is not empty, it leaves out
// those whose slots are marked there, and marks the others.
func (s *search) sift(t *table, hashes, seen []uint64) []uint64 {
	matches := s.lookUp(t, hashes)
	if len(seen) > 0 {
		matches = s.found[:firsts(s.found, matches, s.slots, seen)]
	}
	s.kept = alloc.Resize(s.kept, len(matches))
	for j, i := range matches {
		s.kept[j] = hashes[i]
	}
	return s.kept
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
