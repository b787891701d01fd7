//go:build (!amd64 && !arm64) || purego

package simd

import "unsafe"

var best = plain

func lowerAndClassify(text []byte, classes []Classes) { lowerAndClassifyPlain(text, classes) }

func gather(sum *Row, m *Matrix, ids []uint32, values []float32) {
	gatherPlain(sum, m, ids, values)
}

func scatter(step *Row, m *Matrix, ids []uint32, values []float32) {
	scatterPlain(step, m, ids, values)
}

func gatherBytes(sum *Row, table []byte, offsets []uint32, values []float32) {
	gatherBytesPlain(sum, table, offsets, values)
}

func prefetch(unsafe.Pointer, int) {}

func prefetchRows(*Matrix, []uint32) {}

func prefetchEach(unsafe.Pointer, int, []uint32) {}

func weigh(r *Ring, x []byte, weights *DistanceWeights) uint64 { return weighPlain(r, x, weights) }
