//go:build unix

package source

import "syscall"

// openFlags open a regular file. O_NONBLOCK changes nothing for one, but saves
// the four system calls by which package os would set and clear it.
const openFlags = syscall.O_RDONLY | syscall.O_NONBLOCK
