package outfile

import (
	"crypto/sha256"
	"encoding/hex"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"github.com/doccls/doccls/internal/base/atomicfile"
)

const receiptVersion = 1

// A receipt lies hidden beside a file whose name doccls chose. It is saved before
// the file, so it also vouches for the one that a crash would leave in place.
type receipt struct {
	Version  int             `json:"doccls_receipt"`
	SHA256   string          `json:"sha256"`
	Replaces string          `json:"replaces,omitempty"`
	Note     json.RawMessage `json:"note,omitempty"`
}

// ErrForeign is the refusal of a file under a name that doccls chose.
var ErrForeign = errors.New("has no receipt from doccls, or was changed since")

func receiptPath(path string) string {
	return filepath.Join(filepath.Dir(path), "."+filepath.Base(path)+".doccls")
}

func (r receipt) save(path string, mode fs.FileMode) error {
	return atomicfile.WriteAtMost(receiptPath(path), mode, func(w io.Writer) error { return json.NewEncoder(w).Encode(r) })
}

// readReceipt returns the hash of the file at path, and the receipt that vouches for it.
func readReceipt(path string) (sum string, r receipt, err error) {
	if sum, err = Sum(path); err != nil {
		return "", r, err
	}
	text, _ := os.ReadFile(receiptPath(path)) // What cannot be read vouches for nothing.
	switch {
	case json.Unmarshal(text, &r) == nil && r.Version > receiptVersion:
		err = fmt.Errorf("%s was written by a newer release of doccls; remove it, or write somewhere else", path)
	case sum != r.SHA256 && sum != r.Replaces:
		err = fmt.Errorf("%s exists and %w; remove it, or write somewhere else", path, ErrForeign)
	}
	return sum, r, err
}

// Noted returns the note in the receipt of the file at path, or nil if there is no
// file. Current is false if the file that the note describes never took its place.
func Noted(path string) (note json.RawMessage, current bool, err error) {
	info, err := os.Stat(path)
	if err != nil || !info.Mode().IsRegular() {
		return nil, false, nil
	}
	sum, r, err := readReceipt(path)
	if errors.Is(err, ErrForeign) && info.Size() == 0 {
		return nil, false, nil
	}
	return r.Note, sum == r.SHA256, err
}

// Vacant returns the first of path, path-2, path-3 and so on, with the number
// before the ending, under which nothing lies that doccls did not write there.
func Vacant(path string) string {
	ending := filepath.Ext(path)
	for n, name := 2, path; ; n++ {
		if _, _, err := Noted(name); err == nil {
			return name
		}
		name = fmt.Sprintf("%s-%d%s", strings.TrimSuffix(path, ending), n, ending)
	}
}

// Sum returns the SHA-256 of a file, in hexadecimal.
func Sum(path string) (string, error) {
	file, err := os.Open(path)
	if err != nil {
		return "", err
	}
	defer file.Close() //nolint:errcheck // It was only read.
	hash := sha256.New()
	_, err = io.Copy(hash, file)
	return hex.EncodeToString(hash.Sum(nil)), err
}
