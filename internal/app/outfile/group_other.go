//go:build !unix

package outfile

import "io/fs"

func getsGroupOf(_, _ fs.FileInfo) bool { return false }
