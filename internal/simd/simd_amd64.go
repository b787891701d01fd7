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

func gather(sum *Row, w []float32, width int, ids []uint32, values []float32) {
	switch {
	case best >= avx512 && width%16 == 0:
		gatherAVX512(sum, w, width, ids, values)
	case best >= avx2:
		gatherAVX2(sum, w, width, ids, values)
	default:
		gatherPlain(sum, w, width, ids, values)
	}
}

func scatter(step *Row, w []float32, width int, ids []uint32, values, scale []float32) {
	switch {
	case best >= avx512 && width%16 == 0:
		scatterAVX512(step, w, width, ids, values, scale)
	case best >= avx2:
		scatterAVX2(step, w, width, ids, values, scale)
	default:
		scatterPlain(step, w, width, ids, values, scale)
	}
}

func gatherBytes(sum *Row, table []byte, offsets []uint32, values []float32) {
	if best >= avx2 {
		gatherBytesAVX2(sum, table, offsets, values)
	} else {
		gatherBytesPlain(sum, table, offsets, values)
	}
}

//go:noescape
func lowerAndClassifyAVX2(text []byte, classes []Classes)

//go:noescape
func gatherAVX2(sum *Row, w []float32, width int, ids []uint32, values []float32)

//go:noescape
func gatherAVX512(sum *Row, w []float32, width int, ids []uint32, values []float32)

//go:noescape
func scatterAVX2(step *Row, w []float32, width int, ids []uint32, values, scale []float32)

//go:noescape
func scatterAVX512(step *Row, w []float32, width int, ids []uint32, values, scale []float32)

//go:noescape
func gatherBytesAVX2(sum *Row, table []byte, offsets []uint32, values []float32)

//go:noescape
func prefetch(values []uint32)

//go:noescape
func prefetchRows(w []float32, width int, ids []uint32)

//go:noescape
func prefetchEach(base unsafe.Pointer, size int, ids []uint32)
