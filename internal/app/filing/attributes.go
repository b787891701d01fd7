//go:build linux || darwin

package filing

import (
	"os"
	"strings"

	"golang.org/x/sys/unix"
)

// copyAttributes copies extended attributes, such as tags and Linux's access
// lists, as far as the file system and the user's rights allow.
func copyAttributes(file, source *os.File) {
	read := func(get func([]byte) (int, error)) ([]byte, error) {
		size, _ := get(nil)
		b := make([]byte, max(size, 0))
		size, err := get(b)
		return b[:min(max(size, 0), len(b))], err
	}
	names, _ := read(func(b []byte) (int, error) { return unix.Flistxattr(int(source.Fd()), b) })
	for name := range strings.SplitSeq(string(names), "\x00") {
		value, err := read(func(b []byte) (int, error) { return unix.Fgetxattr(int(source.Fd()), name, b) })
		if err == nil && !strings.HasPrefix(name, "security.") { // Those are the system's, and follow the place.
			_ = unix.Fsetxattr(int(file.Fd()), name, value, 0)
		}
	}
}
