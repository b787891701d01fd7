package simd

import "unsafe"

// LowerAndClassify lower-cases the first len(classes) blocks of ASCII text in
// place, and describes each in classes.
func LowerAndClassify(text []byte, classes []Classes) {
	lowerAndClassify(text[:len(classes)*Block], classes)
}

// Gather sets sum to Σ values[i] · w[ids[i]], for a matrix w whose rows have
// the given width. The assembly does not check the ids: each must be a row of w.
func Gather(sum *Row, w []float32, width int, ids []uint32, values []float32) {
	gather(sum, w, width, ids, values[:len(ids)])
}

// Scatter adds values[i] · scale[ids[i]] · step to each row w[ids[i]]. The
// assembly does not check the ids: each must be a row of w and of scale.
func Scatter(step *Row, w []float32, width int, ids []uint32, values, scale []float32) {
	scatter(step, w, width, ids, values[:len(ids)], scale)
}

// GatherBytes sets sum to Σ values[i] times the MaxWidth signed bytes at
// table[offsets[i]]. The assembly does not check that they lie in the table.
func GatherBytes(sum *Row, table []byte, offsets []uint32, values []float32) {
	gatherBytes(sum, table, offsets, values[:len(offsets)])
}

// Prefetch starts bringing values into the cache.
func Prefetch(values []uint32) { prefetch(values) }

// PrefetchRows starts bringing the rows w[ids[i]] into the cache. Many more
// such requests fit in flight than the loads that Gather would issue.
func PrefetchRows(w []float32, width int, ids []uint32) { prefetchRows(w, width, ids) }

// PrefetchEach starts bringing table[ids[i]] into the cache. An id beyond the
// table does no harm.
func PrefetchEach[T byte | float32 | uint64](table []T, ids []uint32) {
	prefetchEach(unsafe.Pointer(unsafe.SliceData(table)), int(unsafe.Sizeof(T(0))), ids)
}
