//go:build unix

package outfile

import (
	"io/fs"
	"os"
	"syscall"
)

// getsGroupOf reports whether a new file in folder is sure to have the group of source.
// It gets the folder's on some systems, and on others only if the folder says so.
func getsGroupOf(source, folder fs.FileInfo) bool {
	s, isUnix := source.Sys().(*syscall.Stat_t)
	f, isUnixToo := folder.Sys().(*syscall.Stat_t)
	return isUnix && isUnixToo && s.Gid == f.Gid && (folder.Mode()&fs.ModeSetgid != 0 || int(s.Gid) == os.Getegid())
}
