// Package bulk allocates large arrays and buffers with few page faults.
package bulk

import "unsafe"

// large is the size in bytes from which the trouble pays.
const large = 256 << 10

// Make returns n zeros in memory that is already the process's own. Left to
// itself, a fresh page costs one fault when first read and another when first
// written, and the second interrupts every other core.
func Make[T any](n int) []T {
	s := make([]T, n)
	if n > 0 {
		if size := n * int(unsafe.Sizeof(s[0])); size >= large && !populate(unsafe.Slice((*byte)(unsafe.Pointer(&s[0])), size)) {
			clear(s)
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
