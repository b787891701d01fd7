package weights

import (
	"encoding/binary"
	"math"
	"math/bits"

	"github.com/doccls/doccls/internal/base/simd"
)

// A codec is a way to store a feature's row.
type codec int

const (
	// exact: the payload counts 4-byte words to the row, which is s² and the
	// number of entries, then a machine and a weight for each entry, or just the
	// weights if every machine has one. Numbers are 32 bits wide.
	exact codec = iota
	// inline, for one machine: the payload is the top halves of the 32-bit
	// floats s² and v.
	inline
	// quantised: the payload counts bytes to the row, which is a code for s², a
	// code for the step of its weights and the number of entries, a byte each.
	// An entry is a signed byte of steps, then the machine in as few bytes as all
	// machines need. With the number dense, there is one signed byte a machine.
	quantised
)

const (
	dense = 255
	// padding follows the rows, so that a reader may load whole words.
	padding = simd.MaxWidth
)

// A code c from 1 to 255 stands for 2^((c−255)/8) units, and 0 for 0.
var codeValue = func() (values [256]float32) {
	// The eighth roots of 2, written out so that every machine has the same table.
	roots := [8]float64{1, 1.0905077326652577, 1.189207115002721, 1.2968395546510096,
		1.4142135623730951, 1.5422108254079407, 1.681792830507429, 1.8340080864093424}
	for c := 1; c < len(values); c++ {
		values[c] = float32(math.Ldexp(roots[(c+1)%8], (c+1)/8-32))
	}
	return values
}()

// codeAbove returns the least code that stands for x or more, or else the greatest.
func codeAbove(x float32) uint8 {
	// A float's bits are its logarithm to within one code.
	c := min(max(int(math.Float32bits(x)>>20)-127*8+255, 1), 255)
	for c < 255 && codeValue[c] < x {
		c++
	}
	return uint8(c)
}

// halfCode is the ratio that turns codeAbove into rounding to the nearest code.
const halfCode = 0.9576

func entrySize(machines int) int { return 1 + (bits.Len(uint(machines-1))+7)/8 }

// offset returns the payload of a row that starts so many bytes into its table.
func (c codec) offset(bytes int) uint32 {
	if c == exact {
		return uint32(bytes / 4)
	}
	return uint32(bytes)
}

// appendRow stores a feature's row in the table and returns its payload.
func (t *table) appendRow(c codec, machines int, square float32, entries []Entry) uint32 {
	at := len(t.rows)
	switch c {
	case inline:
		half := func(x float32) uint32 { return (math.Float32bits(x) + 0x8000) >> 16 }
		return half(square)<<16 | half(entries[0].Weight)
	case quantised:
		t.appendQuantised(machines, square, entries)
	case exact:
		t.appendExact(machines, square, entries)
	}
	return c.offset(at)
}

func (t *table) appendExact(machines int, square float32, entries []Entry) {
	at := len(t.rows)
	word := func(v uint32) { t.rows = binary.LittleEndian.AppendUint32(t.rows, v) }
	word(math.Float32bits(square))
	if 2*len(entries) < machines {
		word(uint32(len(entries)))
		for _, e := range entries {
			word(e.Machine)
			word(math.Float32bits(e.Weight))
		}
	} else {
		word(uint32(machines))
		t.rows = append(t.rows, make([]byte, 4*machines)...)
		for _, e := range entries {
			binary.LittleEndian.PutUint32(t.rows[at+8+4*int(e.Machine):], math.Float32bits(e.Weight))
		}
	}
}

func (t *table) appendQuantised(machines int, square float32, entries []Entry) {
	var largest uint32
	for _, e := range entries {
		largest = max(largest, math.Float32bits(e.Weight)&^(1<<31))
	}
	step := codeAbove(math.Float32frombits(largest) / float32(127*t.weightUnit))
	perWeight := 1 / (float64(codeValue[step]) * t.weightUnit)
	steps := func(e Entry) byte { return byte(int(float64(float64(e.Weight)*perWeight)+128.5) - 128) }

	size, at := entrySize(machines), len(t.rows)
	t.rows = append(t.rows, codeAbove(square*float32(halfCode/t.squareUnit)), step, dense)
	if len(entries) >= dense || len(entries)*size >= machines {
		t.rows = append(t.rows, make([]byte, machines)...)
		for _, e := range entries {
			t.rows[at+3+int(e.Machine)] = steps(e)
		}
		return
	}
	t.rows[at+2] = byte(len(entries))
	for _, e := range entries {
		t.rows = binary.LittleEndian.AppendUint32(t.rows, e.Machine<<8|uint32(steps(e)))[:len(t.rows)+size]
	}
}

// addRows adds tf[i] times the weights of each row to sum, and returns
// Σ tf[i]² s². It reports false if a row does not lie in the table.
func (t *table) addRows(c codec, sum []float64, scratch *rowLists, payloads []uint32, tf []float32) (self float64, ok bool) {
	tf = tf[:len(payloads)]
	switch c {
	case inline:
		var weight float64
		for i, p := range payloads {
			weight += float64(tf[i] * math.Float32frombits(p<<16))
			self += float64(tf[i] * tf[i] * math.Float32frombits(p&^0xffff))
		}
		sum[0] += weight
	case quantised:
		return t.addQuantised(sum, scratch, payloads, tf)
	case exact:
		for i, p := range payloads {
			square, ok := t.addExact(sum, 4*int64(p), float64(tf[i]))
			if !ok {
				return 0, false
			}
			self += float64(float64(tf[i]) * float64(tf[i]) * square)
		}
	}
	return self, true
}

func (t *table) addExact(sum []float64, at int64, tf float64) (square float64, ok bool) {
	if at+8 > int64(len(t.rows)) {
		return 0, false
	}
	number := func(b []byte) float64 { return float64(math.Float32frombits(binary.LittleEndian.Uint32(b))) }
	square, count, row := number(t.rows[at:]), int64(binary.LittleEndian.Uint32(t.rows[at+4:])), t.rows[at+8:]
	if count == int64(len(sum)) && 4*len(sum) <= len(row) {
		for m := range sum {
			sum[m] += float64(tf * number(row[4*m:]))
		}
		return square, true
	}
	for ; count > 0 && len(row) >= 8; count, row = count-1, row[8:] {
		m := binary.LittleEndian.Uint32(row)
		if m >= uint32(len(sum)) {
			break
		}
		sum[m] += float64(tf * number(row[4:]))
	}
	return square, count == 0
}
