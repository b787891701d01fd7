//go:build !unix

package modelfile

import "os"

// Map is Read, where a mapped file could not be replaced by another process.
func Map(f *os.File) ([]byte, error) { return Read(f) }
