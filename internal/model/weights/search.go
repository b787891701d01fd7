package weights

import (
	"math/bits"

	"github.com/doccls/doccls/corpora"
	"github.com/doccls/doccls/internal/base/alloc"
	"github.com/doccls/doccls/internal/base/simd"
	"github.com/doccls/doccls/ngram"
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

	ownHashes               []uint64
	ownValues, counts, ones []float32
	seen                    []uint32 // a hash table of places plus 1
	marks                   []uint64 // a bit for each slot; zero between searches
}

func (s *search) coordinates(row []corpora.Component) {
	s.ownHashes, s.ownValues = s.ownHashes[:0], s.ownValues[:0]
	for _, c := range row {
		s.ownHashes, s.ownValues = append(s.ownHashes, CoordinateHash(c.Index)), append(s.ownValues, float32(c.Value))
	}
	s.hashes, s.values = s.ownHashes, s.ownValues
}

// present is count for binary frequencies where unseen n-grams do not matter.
// It leaves the repeats in, since find drops those that it finds more cheaply.
func (s *search) present(all []uint64) {
	for len(s.ones) < len(all) {
		s.ones = append(s.ones, 1)
	}
	s.hashes, s.values = all, s.ones
}

// count lists the distinct hashes, by first appearance, with their term frequencies.
func (s *search) count(all []uint64, tf ngram.TF) {
	// A sparse table makes collisions rare. Beyond the cache, it is better to be small.
	width := bits.Len(uint(len(all))) + 3
	if width > 17 {
		width = max(17, width-2)
	}
	s.seen, s.counts = alloc.Resize(s.seen, 1<<width), alloc.Resize(s.counts, len(all))
	clear(s.seen)
	clear(s.counts)
	seen, counts := s.seen, s.counts
	shift, mask := uint(64-width)&63, uint64(len(seen)-1)
	for i, h := range all {
		for at := h >> shift; ; at++ {
			// An empty slot counts as holding this very place.
			first := seen[at&mask]
			if first |= uint32(i+1) & -simd.One[uint32](first == 0); all[first-1] == h {
				seen[at&mask] = first
				counts[first-1]++
				break
			}
		}
	}
	s.ownHashes, s.ownValues = alloc.Resize(s.ownHashes, len(all)), alloc.Resize(s.ownValues, len(all))
	hashes, values, n := s.ownHashes, s.ownValues, uint32(0)
	for i, count := range counts {
		hashes[n], values[n] = all[i], count
		n += simd.One[uint32](count > 0)
	}
	switch s.hashes, s.values = hashes[:n], values[:n]; tf {
	case ngram.Binary:
		s.present(s.hashes)
	case ngram.Log:
		for i, count := range s.values {
			s.values[i] = LogTF(count)
		}
	}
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
