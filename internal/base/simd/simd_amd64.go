//go:build !purego

package simd

import (
	"unsafe"

	"golang.org/x/sys/cpu"
)

var best = func() level {
	switch {
	case cpu.X86.HasAVX512F && cpu.X86.HasAVX2:
		return avx512
	case cpu.X86.HasAVX2:
		return avx2
	}
	return plain
}()

func lowerAndClassify(text []byte, classes []Classes) {
	if best >= avx2 {
		lowerAndClassifyAVX2(text, classes)
	} else {
		lowerAndClassifyPlain(text, classes)
	}
}

func gather(sum *Row, m *Matrix, ids []uint32, values []float32) {
	switch {
	case best >= avx512 && m.Width%16 == 0:
		gatherAVX512(sum, m, ids, values)
	case best >= avx2:
		gatherAVX2(sum, m, ids, values)
	default:
		gatherPlain(sum, m, ids, values)
	}
}

func scatter(step *Row, m *Matrix, ids []uint32, values []float32) {
	switch {
	case best >= avx512 && m.Width%16 == 0:
		scatterAVX512(step, m, ids, values)
	case best >= avx2:
		scatterAVX2(step, m, ids, values)
	default:
		scatterPlain(step, m, ids, values)
	}
}

func gatherBytes(sum *Row, table []byte, offsets []uint32, values []float32) {
	if best >= avx2 {
		gatherBytesAVX2(sum, table, offsets, values)
	} else {
		gatherBytesPlain(sum, table, offsets, values)
	}
}

func weigh(r *Ring, x []byte, weights *DistanceWeights) uint64 {
	if best < avx2 {
		return weighPlain(r, x, weights)
	}
	var planes [32]byte // the weights' low bytes, then their high bytes
	for d, weight := range weights {
		planes[d], planes[16+d] = byte(weight), byte(weight>>8)
	}
	return weighAVX2(r, x, &planes)
}

//go:noescape
func weighAVX2(r *Ring, x []byte, planes *[32]byte) uint64

//go:noescape
func lowerAndClassifyAVX2(text []byte, classes []Classes)

//go:noescape
func gatherAVX2(row *Row, m *Matrix, ids []uint32, values []float32)

//go:noescape
func gatherAVX512(row *Row, m *Matrix, ids []uint32, values []float32)

//go:noescape
func scatterAVX2(row *Row, m *Matrix, ids []uint32, values []float32)

//go:noescape
func scatterAVX512(row *Row, m *Matrix, ids []uint32, values []float32)

//go:noescape
func gatherBytesAVX2(sum *Row, table []byte, offsets []uint32, values []float32)

//go:noescape
func prefetch(base unsafe.Pointer, size int)

//go:noescape
func prefetchEach(base unsafe.Pointer, size int, ids []uint32)

//go:noescape
func prefetchRows(m *Matrix, ids []uint32)
