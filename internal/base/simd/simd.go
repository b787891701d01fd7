package simd

import "unsafe"

// LowerAndClassify lower-cases the ASCII in the first len(classes) blocks of text
// in place, and describes each in classes.
func LowerAndClassify(text []byte, classes []Classes) {
	lowerAndClassify(text[:len(classes)*Block], classes)
}

// Gather sets sum to Σ values[i] times row ids[i]. The assembly does not check the ids.
func Gather(sum *Row, m *Matrix, ids []uint32, values []float32) {
	gather(sum, m, ids, values[:len(ids)])
}

// Scatter adds to each row ids[i] its scale times values[i] · step. The
// assembly does not check the ids.
func Scatter(step *Row, m *Matrix, ids []uint32, values []float32) {
	scatter(step, m, ids, values[:len(ids)])
}

// GatherBytes sets sum to Σ values[i] times the MaxWidth signed bytes at
// table[offsets[i]]. The assembly does not check that they lie in the table.
func GatherBytes(sum *Row, table []byte, offsets []uint32, values []float32) {
	gatherBytes(sum, table, offsets, values[:len(offsets)])
}

// Prefetch starts bringing values into the cache.
func Prefetch[T any](values []T) {
	var one T
	prefetch(unsafe.Pointer(unsafe.SliceData(values)), len(values)*int(unsafe.Sizeof(one)))
}

// PrefetchRows starts bringing a matrix's rows and their scales into the cache.
func PrefetchRows(m *Matrix, ids []uint32) { prefetchRows(m, ids) }

// PrefetchEach starts bringing table[ids[i]] into the cache. An id beyond the
// table does no harm.
func PrefetchEach[T any](table []T, ids []uint32) {
	var one T
	prefetchEach(unsafe.Pointer(unsafe.SliceData(table)), int(unsafe.Sizeof(one)), ids)
}
