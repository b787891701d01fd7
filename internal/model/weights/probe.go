package weights

import "github.com/doccls/doccls/internal/base/simd"

// A probe is the look-up of some hashes in a table.
type probe struct {
	table  *table
	hashes []uint64
	// marks has a bit for each slot. A hash is not found in a marked one, and marks
	// its own if marking is all ones. Otherwise marking is 0.
	marks   []uint64
	marking uint64

	// slots has each hash's, found the places of those that were found, and payloads their rows.
	slots, found, payloads []uint32
	// matches counts the hashes that the table holds, marked or not.
	matches int
}

// runPlain returns how many hashes were found. Its loops have no branch that depends
// on the data, so that the processor can run far ahead and overlap the cache misses.
func (p *probe) runPlain() int {
	t, hashes, slots := p.table, p.hashes, p.slots
	// A processor drops prefetches that come too fast, so they go out in short runs.
	const run = 32
	for at := 0; at < len(hashes); at += run {
		end := min(at+run, len(hashes))
		t.index.SlotsOf(slots[at:end], hashes[at:end])
		simd.PrefetchEach(t.slots, slots[at:end])
	}
	p.matches = match(p.payloads, hashes, slots, t.slots)
	n := firsts(p.found, p.payloads[:p.matches], slots, p.marks, p.marking)
	for j, i := range p.found[:n] {
		p.payloads[j] = uint32(t.slots[slots[i]])
	}
	simd.PrefetchEach(t.rows, p.payloads[:n*min(1, len(t.rows))])
	return n
}

// match writes the places of the hashes that are in their slots to found, and
// returns how many there are. Inlined, it would run out of registers.
//
//go:noinline
func match(found []uint32, hashes []uint64, slots []uint32, table []uint64) (n int) {
	slots = slots[:len(hashes)]
	for i, h := range hashes {
		found[n] = uint32(i)
		n += simd.One[int](uint32(table[slots[i]]>>32) == uint32(h))
	}
	return n
}

// firsts writes the places whose slots are not marked to out, and returns how many there are.
//
//go:noinline
func firsts(out, places, slots []uint32, marks []uint64, marking uint64) (n int) {
	for _, i := range places {
		slot := slots[i]
		word := marks[slot/64]
		marks[slot/64], out[n] = word|1<<(slot%64)&marking, i
		n += int(^word >> (slot % 64) & 1)
	}
	return n
}
