package weights

import (
	"math"

	"github.com/doccls/doccls/internal/base/alloc"
	"github.com/doccls/doccls/internal/base/simd"
	"github.com/doccls/doccls/internal/feature/grams"
)

// A search finds a document's features in one table.
type search struct {
	probe           // the last
	tf    []float32 // of the features that were found
	// unmarked has a bit for each slot, and is zero between searches.
	unmarked []uint64
	// occurrences grows by how often each feature that is found occurred. counts has
	// that for the features of the next find; with nil, each is given as often as it occurred.
	occurrences int
	counts      []uint32

	unknown   []uint64
	strangers grams.Tally

	// What sift and narrow return.
	kept       []uint64
	keptValues []float32
}

// batch is the most features that are looked up at once, unless the table holds them all.
const batch = 1 << 15

// find lists those of the features that the table holds, each once, and returns
// Σ tf² over the others if that is wanted.
func (s *search) find(t *table, hashes []uint64, values []float32, wantUnseen bool) (unseen float64) {
	narrowed := len(hashes) > batch
	if narrowed {
		hashes, values, unseen = s.narrow(t, hashes, values)
	}
	marks := s.marksFor(t)
	s.lookUp(t, hashes, marks, true)
	if !narrowed {
		s.count(0)
	}
	if wantUnseen {
		unseen = s.addUnseen(unseen, values)
	}
	s.tf = alloc.Resize(s.tf, len(s.found))
	slots, tf := s.slots, s.tf
	for j, i := range s.found {
		tf[j], marks[slots[i]/64] = values[i], 0
	}
	return unseen
}

func (s *search) marksFor(t *table) []uint64 {
	if words := len(t.slots)/64 + 1; len(s.unmarked) < words {
		s.unmarked = make([]uint64, words)
	}
	return s.unmarked
}

// lookUp runs the probe, whose marks must reach over the table.
func (p *probe) lookUp(t *table, hashes, marks []uint64, mark bool) {
	p.table, p.hashes, p.marks, p.marking = t, hashes, marks[:len(t.slots)/64+1], math.MaxUint64*simd.One[uint64](mark)
	p.slots, p.found, p.payloads = alloc.Resize(p.slots, len(hashes)), alloc.Resize(p.found, len(hashes)), alloc.Resize(p.payloads, len(hashes))
	n := p.run()
	p.found, p.payloads = p.found[:n], p.payloads[:n]
}

// count adds the occurrences of the features that matched, whose places count from first.
func (s *search) count(first int) {
	if s.counts == nil {
		s.occurrences += s.matches
		return
	}
	for _, i := range s.found {
		s.occurrences += int(s.counts[first+int(i)])
	}
}

// addUnseen adds tf² to sum for each feature that did not match.
func (s *search) addUnseen(sum float64, values []float32) float64 {
	if s.table.Binary() && s.table.Row == nil {
		return sum + float64(s.countUnknown())
	}
	table, hashes, slots := s.table.slots, s.hashes, s.slots[:len(s.hashes)]
	for i, v := range values[:len(hashes)] {
		sum += float64(v * v * float32(simd.One[uint32](uint32(table[slots[i]]>>32) != uint32(hashes[i]))))
	}
	return sum
}

// countUnknown returns how many distinct hashes did not match.
func (s *search) countUnknown() int {
	if n := len(s.hashes) - s.matches; n <= 1 || s.counts != nil { // What is counted is distinct.
		return n
	}
	s.unknown = alloc.Resize(s.unknown, len(s.hashes))
	table, slots, unknown, n := s.table.slots, s.slots[:len(s.hashes)], s.unknown, 0
	for i, h := range s.hashes {
		unknown[n] = h
		n += simd.One[int](uint32(table[slots[i]]>>32) != uint32(h))
	}
	return s.strangers.Distinct(unknown[:n])
}

// narrow returns those of many features that the table holds, and Σ tf² over the others.
func (s *search) narrow(t *table, hashes []uint64, values []float32) (_ []uint64, _ []float32, unseen float64) {
	s.kept, s.keptValues = s.kept[:0], s.keptValues[:0]
	for from := 0; from < len(hashes); from += batch {
		run := hashes[from:min(from+batch, len(hashes))]
		s.lookUp(t, run, s.marksFor(t), false)
		s.count(from)
		for _, i := range s.found {
			s.kept, s.keptValues = append(s.kept, run[i]), append(s.keptValues, values[i])
		}
		unseen, values = s.addUnseen(unseen, values), values[len(run):]
	}
	return s.kept, s.keptValues, unseen
}

// sift returns the hashes that the table holds. If seen is not empty, it leaves out
// those whose slots are marked there, which it counts as repeats, and marks the others.
func (s *search) sift(t *table, hashes, seen []uint64) (kept []uint64, repeats int) {
	if len(seen) > 0 {
		s.lookUp(t, hashes, seen, true)
	} else {
		s.lookUp(t, hashes, s.marksFor(t), false)
	}
	s.kept = alloc.Resize(s.kept, len(s.found))
	for j, i := range s.found {
		s.kept[j] = hashes[i]
	}
	return s.kept, s.matches - len(s.found)
}
