// Package bulk allocates large arrays that are read before they are written.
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
