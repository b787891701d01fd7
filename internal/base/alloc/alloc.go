// Package alloc allocates large arrays and buffers with few page faults.
package alloc

import (
	"slices"
	"unsafe"
)

const (
	// large is the size in bytes from which the trouble pays.
	large = 256 << 10
	// stride is how much is faulted in at once. Meanwhile no thread can map memory.
	stride = 2 << 20
)

// Make returns n zeros in memory that is already the process's own. Left to
// itself, a fresh page costs one fault when first read and another when first
// written, and the second interrupts every other core. Huge pages gain nothing
// on a virtual machine.
func Make[T any](n int) []T {
	var element T
	s, size := make([]T, n), n*int(unsafe.Sizeof(element))
	if size < large {
		return s
	}
	for run := range slices.Chunk(unsafe.Slice((*byte)(unsafe.Pointer(&s[0])), size), stride) {
		if !populate(run) {
			clear(run)
		}
	}
	return s
}

// Resize returns a slice of n elements with any values, in s's memory if it can.
func Resize[T any](s []T, n int) []T {
	if n > cap(s) {
		return make([]T, n, max(n, cap(s)+cap(s)/2))
	}
	return s[:n]
}
