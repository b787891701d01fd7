package weights

import (
	"encoding/binary"

	"github.com/doccls/doccls/internal/base/alloc"
	"github.com/doccls/doccls/internal/base/simd"
)

// rowLists is scratch space for sorting a document's quantised rows into dense
// and sparse ones. Taken as they come, they would make the processor guess each
// one's kind, and wait whenever a vector load followed a scalar store.
type rowLists struct {
	// The dense rows fill these from the start, and the sparse ones from the end.
	offsets []uint32
	steps   []float32
	sums    []float32
	heads   []head
}

func (t *table) addQuantised(sum []float64, l *rowLists, payloads []uint32, tf []float32) (self float64, ok bool) {
	if len(payloads) == 0 {
		return 0, true
	}
	l.offsets, l.steps = alloc.Resize(l.offsets, len(payloads)), alloc.Resize(l.steps, len(payloads))
	l.sums = alloc.Resize(l.sums, max(len(sum)+simd.MaxWidth, byteValues))
	denseRows, self, ok := l.sort(t.rows, len(sum), payloads, tf)
	if !ok {
		return 0, false
	}
	for first := 0; first < len(sum); first += simd.MaxWidth {
		simd.GatherBytes((*simd.Row)(l.sums[first:]), t.rows[min(first, len(t.rows)):], l.offsets[:denseRows], l.steps)
	}
	add := addSparse
	if entrySize(len(sum)) == 2 {
		add = addPairs
	}
	if !add(l.sums[:len(sum)], t.rows, l.offsets[denseRows:], l.steps[denseRows:]) {
		return 0, false
	}
	simd.AddScaled(sum, t.weightUnit, l.sums)
	return self * t.squareUnit, true
}

// sort lists each row's entries and step. It returns the number of dense rows,
// having checked that those lie in the table, and Σ tf² s² in the table's units.
//
// Its two loops are functions of their own so that neither runs out of registers. A
// load from the stack would wait for the stores to the lists, and so for every row.
func (l *rowLists) sort(rows []byte, machines int, payloads []uint32, tf []float32) (denseRows int, self float64, ok bool) {
	l.heads = alloc.Resize(l.heads, len(payloads))
	room := max(0, len(rows)-3-padding+1)
	if self, ok = readHeads(l.heads, rows, room, payloads, tf); !ok {
		return 0, 0, false
	}
	denseRows = partition(l.offsets, l.steps, l.heads)
	for _, at := range l.offsets[:denseRows] {
		if int64(at)-3+int64(machines)-1 >= int64(room) {
			return 0, 0, false
		}
	}
	return denseRows, self, true
}

type head struct {
	entries, isDense uint32
	step             float32
}

//go:noinline
func readHeads(heads []head, rows []byte, room int, payloads []uint32, tf []float32) (self float64, ok bool) {
	heads, tf = heads[:len(payloads)], tf[:len(payloads)]
	for i, p := range payloads {
		if uint(p) >= uint(room) {
			return 0, false
		}
		row := (*[3]byte)(rows[p : uint(p)+3])
		self += float64(tf[i] * tf[i] * codeValue[row[0]])
		heads[i] = head{p + 3, simd.One[uint32](row[2] == dense), tf[i] * codeValue[row[1]]}
	}
	return self, true
}

//go:noinline
func partition(offsets []uint32, steps []float32, heads []head) (denseRows int) {
	steps, back := steps[:len(offsets)], len(offsets)-1
	for i := range heads {
		h := &heads[i]
		at := back ^ (back^denseRows)&-int(h.isDense)
		offsets[at], steps[at] = h.entries, h.step
		denseRows, back = denseRows+int(h.isDense), back-1+int(h.isDense)
	}
	return denseRows
}

func addSparse(sums []float32, rows []byte, offsets []uint32, steps []float32) bool {
	size := entrySize(len(sums))
	mask := uint32(1)<<(8*(size-1)) - 1
	for i, at := range offsets {
		step, length, row := steps[i], int(rows[at-1])*size, rows[at:]
		if len(row) < length+4 {
			return false
		}
		for j := 0; j < length; j += size {
			entry := binary.LittleEndian.Uint32(row[j:])
			m := int(entry >> 8 & mask)
			if m >= len(sums) {
				return false
			}
			sums[m] += float32(step * float32(int8(entry)))
		}
	}
	return true
}

const byteValues = 256

// signed has the value of each byte, which takes less time to load than to convert.
var signed = func() (values [byteValues]float32) {
	for b := range values {
		values[b] = float32(int8(b))
	}
	return values
}()

// addPairs is addSparse where a machine takes one byte. The capacity of sums reaches
// any such, and machines ascend, so it checks only a row's last.
func addPairs(sums []float32, rows []byte, offsets []uint32, steps []float32) bool {
	all := (*[byteValues]float32)(sums[:byteValues])
	for i, at := range offsets {
		step, length, row := steps[i], 2*int(rows[at-1]), rows[at:]
		if len(row) < length || length > 0 && int(row[length-1]) >= len(sums) {
			return false
		}
		row = row[:length]
		for j := 1; j < len(row); j += 2 {
			all[row[j]] += float32(step * signed[row[j-1]])
		}
	}
	return true
}
