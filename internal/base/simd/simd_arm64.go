//go:build !purego

package simd

import "unsafe"

var best = neon

// classBits has, for each byte of ASCII, a bit for each of the first five Classes,
// then the bit that makes a letter small, and one for Visible.
var classBits = func() (table [128]byte) {
	for ch := range table {
		for field, bits := range [...]byte{0x21, 2, 4, 8, 0x10, 0x40} {
			table[ch] |= bits * byte(asciiClass[ch]>>(8*field))
		}
	}
	return table
}()

func lowerAndClassify(text []byte, classes []Classes) {
	if best == neon {
		lowerAndClassifyNEON(text, classes)
	} else {
		lowerAndClassifyPlain(text, classes)
	}
}

func gather(sum *Row, m *Matrix, ids []uint32, values []float32) {
	if best == neon && m.Width >= Lanes {
		gatherNEON(sum, m, ids, values)
	} else {
		gatherPlain(sum, m, ids, values)
	}
}

func scatter(step *Row, m *Matrix, ids []uint32, values []float32) {
	if best == neon && m.Width >= Lanes {
		scatterNEON(step, m, ids, values)
	} else {
		scatterPlain(step, m, ids, values)
	}
}

func gatherBytes(sum *Row, table []byte, offsets []uint32, values []float32) {
	if best == neon {
		gatherBytesNEON(sum, table, offsets, values)
	} else {
		gatherBytesPlain(sum, table, offsets, values)
	}
}

func prefetchRows(m *Matrix, ids []uint32) {
	prefetchEach(unsafe.Pointer(unsafe.SliceData(m.Weights)), 4*m.Width, ids)
	prefetchEach(unsafe.Pointer(unsafe.SliceData(m.Scales)), 4*m.Stride, ids)
}

func weigh(r *Ring, x []byte, weights *DistanceWeights) uint64 { return weighPlain(r, x, weights) }

//go:noescape
func lowerAndClassifyNEON(text []byte, classes []Classes)

//go:noescape
func gatherNEON(row *Row, m *Matrix, ids []uint32, values []float32)

//go:noescape
func scatterNEON(row *Row, m *Matrix, ids []uint32, values []float32)

//go:noescape
func gatherBytesNEON(sum *Row, table []byte, offsets []uint32, values []float32)

//go:noescape
func prefetch(base unsafe.Pointer, size int)

//go:noescape
func prefetchEach(base unsafe.Pointer, size int, ids []uint32)
