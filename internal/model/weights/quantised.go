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
}

func (t *table) addQuantised(sum []float64, l *rowLists, payloads []uint32, tf []float32) (self float64, ok bool) {
	simd.PrefetchEach(t.rows, payloads)
	l.offsets, l.steps, l.sums = alloc.Resize(l.offsets, len(payloads)), alloc.Resize(l.steps, len(payloads)), alloc.Resize(l.sums, len(sum))
	denseRows, self, ok := l.sort(t.rows, len(sum), payloads, tf)
	if !ok {
		return 0, false
	}
	var row simd.Row
	for first := 0; first < len(sum); first += simd.MaxWidth {
		simd.GatherBytes(&row, t.rows[min(first, len(t.rows)):], l.offsets[:denseRows], l.steps)
		copy(l.sums[first:], row[:])
	}
	if !addSparse(l.sums, t.rows, l.offsets[denseRows:], l.steps[denseRows:]) {
		return 0, false
	}
	for m, s := range l.sums {
		sum[m] += float64(float64(s) * t.weightUnit)
	}
	return self * t.squareUnit, true
}

// sort lists each row's entries and step. It returns the number of dense rows,
// having checked that those lie in the table, and Σ tf² s² in the table's units.
func (l *rowLists) sort(rows []byte, machines int, payloads []uint32, tf []float32) (denseRows int, self float64, ok bool) {
	offsets, steps, tf := l.offsets, l.steps[:len(l.offsets)], tf[:len(payloads)]
	back, room := len(payloads)-1, int64(len(rows))-3-padding+1
	for i, p := range payloads {
		if int64(p) >= room {
			return 0, 0, false
		}
		head := binary.LittleEndian.Uint32(rows[p:])
		isDense := simd.One[int](uint8(head>>16) == dense)
		if int64(p)+int64((machines-1)&-isDense) >= room {
			return 0, 0, false
		}
		self += float64(tf[i] * tf[i] * codeValue[uint8(head)])
		at := back ^ (back^denseRows)&-isDense
		offsets[at], steps[at] = p+3, tf[i]*codeValue[uint8(head>>8)]
		denseRows, back = denseRows+isDense, back-1+isDense
	}
	return denseRows, self, true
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
