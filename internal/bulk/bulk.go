// Package bulk gets large arrays from the operating system cheaply.
package bulk

import "unsafe"

// hugePage is the size from which an array is worth advice.
const hugePage = 2 << 20

// Make returns n zeros. It asks for huge pages under a large array: one page
// fault then does the work of 512, and random access misses the TLB far less.
func Make[T any](n int) []T {
	s := make([]T, n)
	if n > 0 {
		if size := n * int(unsafe.Sizeof(s[0])); size >= hugePage {
			preferHugePages(unsafe.Slice((*byte)(unsafe.Pointer(&s[0])), size))
		}
	}
	return s
}
