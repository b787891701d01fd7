//go:build unix

package modelfile

import (
	"io"
	"os"

	"golang.org/x/sys/unix"
)

// Map is Read for a process that soon ends: it maps the file for good, which
// costs a fraction of copying it. The file must then be replaced by renaming,
// as doccls does, and not rewritten in place.
func Map(f *os.File) ([]byte, error) {
	if info, err := f.Stat(); err != nil || !info.Mode().IsRegular() {
		return Read(f)
	}
	_, size, err := start(f)
	if err != nil {
		return nil, err
	}
	if b, err := unix.Mmap(int(f.Fd()), 0, int(size), unix.PROT_READ, unix.MAP_PRIVATE); err == nil {
		return b, nil
	}
	if _, err := f.Seek(0, io.SeekStart); err != nil {
		return nil, err
	}
	return Read(f)
}
