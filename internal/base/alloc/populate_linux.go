package alloc

import "golang.org/x/sys/unix"

// populate faults all pages in with one call, from Linux 5.14 on. Go starts
// each large allocation on a page boundary.
func populate(b []byte) bool { return unix.Madvise(b, unix.MADV_POPULATE_WRITE) == nil }
