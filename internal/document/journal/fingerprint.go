package journal

import (
	"crypto/sha256"
	"errors"
	"io"
	"io/fs"
	"os"

	"github.com/doccls/doccls/internal/base/atomicfile"
)

// A Digest is the SHA-256 of a file.
type Digest [sha256.Size]byte

// A Stamp tells, without reading a file, whether it has been written to.
type Stamp struct {
	Size     int64
	Modified int64 // nanoseconds since 1970
}

// StampOf returns that of a file.
func StampOf(info fs.FileInfo) Stamp { return Stamp{info.Size(), info.ModTime().UnixNano()} }

// Matches reports whether whatever is at path has this size and time.
func (s Stamp) Matches(path string) bool {
	info, err := os.Lstat(path)
	return err == nil && StampOf(info) == s
}

// A Fingerprint tells whether a file is still the one that was planned for.
type Fingerprint struct {
	Digest Digest
	Stamp
}

// FingerprintOf reads a regular file.
func FingerprintOf(path string) (Fingerprint, error) {
	info, err := RegularFile(path)
	if err != nil {
		return Fingerprint{}, err
	}
	file, err := os.Open(path)
	if err != nil {
		return Fingerprint{}, atomicfile.Cause(err)
	}
	defer file.Close() //nolint:errcheck // It was only read.
	digest, size, err := DigestOf(file)
	return Fingerprint{digest, Stamp{size, info.ModTime().UnixNano()}}, atomicfile.Cause(err)
}

// DigestOf reads r to its end.
func DigestOf(r io.Reader) (_ Digest, size int64, err error) {
	hash := sha256.New()
	size, err = io.Copy(hash, r)
	return Digest(hash.Sum(nil)), size, err
}

// HeldBy reports whether the file at path has this content.
func (f Fingerprint) HeldBy(path string) bool {
	now, err := FingerprintOf(path)
	return err == nil && now.Digest == f.Digest
}

// Untouched reports whether the file at path still has this size and time.
func (s Stamp) Untouched(path string) bool {
	info, err := RegularFile(path)
	return err == nil && StampOf(info) == s
}

// ErrIrregular is the refusal of [RegularFile].
var ErrIrregular = errors.New("a link or special file, which is not moved")

// RegularFile is os.Lstat for a file that can be sorted.
func RegularFile(path string) (fs.FileInfo, error) {
	info, err := os.Lstat(path)
	if err == nil && !info.Mode().IsRegular() {
		return nil, ErrIrregular
	}
	return info, atomicfile.Cause(err)
}
