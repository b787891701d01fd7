package simd

import "unsafe"

// LowerAndClassify lower-cases the first len(classes) blocks of ASCII text in
// place, and describes each in classes.
func LowerAndClassify(text []byte, classes []Classes) {
	lowerAndClassify(text[:len(classes)*Block], classes)
}

// Gather sets sum to Σ values[i] times row ids[i], and leaves those rows and
// their scales in the cache for a Scatter. The assembly does not check the ids.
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

// PrefetchEach starts bringing table[ids[i]] into the cache. An id beyond the
// table does no harm.
func PrefetchEach[T byte | float32 | uint32 | uint64](table []T, ids []uint32) {
	prefetchEach(unsafe.Pointer(unsafe.SliceData(table)), int(unsafe.Sizeof(T(0))), ids)
}
