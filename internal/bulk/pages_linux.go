package bulk

import "golang.org/x/sys/unix"

// The advice is only a hint, so its failure is no error. Go starts each large
// allocation on a page boundary.
func preferHugePages(b []byte) { _ = unix.Madvise(b, unix.MADV_HUGEPAGE) }
