package filing

import (
	"crypto/sha256"
	"errors"
	"io"
	"io/fs"
	"os"
)

type digest [sha256.Size]byte

// A stamp tells, without reading a file, whether it has been written to.
type stamp struct {
	size     int64
	modified int64 // nanoseconds since 1970
}

func stampOf(info fs.FileInfo) stamp { return stamp{info.Size(), info.ModTime().UnixNano()} }

// matches reports whether whatever is at path has this size and time.
func (s stamp) matches(path string) bool {
	info, err := os.Lstat(path)
	return err == nil && stampOf(info) == s
}

// A fingerprint tells whether a file is still the one that was planned for.
type fingerprint struct {
	digest digest
	stamp
}

func fingerprintOf(path string) (fingerprint, error) {
	info, err := regularFile(path)
	if err != nil {
		return fingerprint{}, err
	}
	file, err := os.Open(path)
	if err != nil {
		return fingerprint{}, cause(err)
	}
	defer file.Close() //nolint:errcheck // It was only read.
	hash := sha256.New()
	size, err := io.Copy(hash, file)
	return fingerprint{digest(hash.Sum(nil)), stamp{size, info.ModTime().UnixNano()}}, cause(err)
}

// heldBy reports whether the file at path has this content.
func (f fingerprint) heldBy(path string) bool {
	now, err := fingerprintOf(path)
	return err == nil && now.digest == f.digest
}

// untouched reports whether the file at path still has this size and time.
func (s stamp) untouched(path string) bool {
	info, err := regularFile(path)
	return err == nil && stampOf(info) == s
}

var errIrregular = errors.New("a link or special file, which is not moved")

func regularFile(path string) (fs.FileInfo, error) {
	info, err := os.Lstat(path)
	if err == nil && !info.Mode().IsRegular() {
		return nil, errIrregular
	}
	return info, cause(err)
}

func exists(path string) bool {
	_, err := os.Lstat(path)
	return err == nil
}

func sameFile(a, b string) bool {
	infoA, errA := os.Stat(a)
	infoB, errB := os.Stat(b)
	return errA == nil && errB == nil && os.SameFile(infoA, infoB)
}

// cause strips the operation and paths from an error of package os.
func cause(err error) error {
	if e, ok := errors.AsType[*fs.PathError](err); ok {
		return e.Err
	}
	if e, ok := errors.AsType[*os.LinkError](err); ok {
		return e.Err
	}
	return err
}
