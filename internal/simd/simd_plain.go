//go:build !amd64 || purego

package simd

import "unsafe"

var best = plain

func lowerAndClassify(text []byte, classes []Classes) { lowerAndClassifyPlain(text, classes) }

func gather(sum *Row, w []float32, width int, ids []uint32, values []float32) {
	gatherPlain(sum, w, width, ids, values)
}

func scatter(step *Row, w []float32, width int, ids []uint32, values, scale []float32) {
	scatterPlain(step, w, width, ids, values, scale)
}

func gatherBytes(sum *Row, table []byte, offsets []uint32, values []float32) {
	gatherBytesPlain(sum, table, offsets, values)
}

func prefetch([]uint32) {}

func prefetchRows([]float32, int, []uint32) {}

func prefetchEach(unsafe.Pointer, int, []uint32) {}
