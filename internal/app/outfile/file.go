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
	"slices"

	"github.com/doccls/doccls/internal/base/atomicfile"
)

// Standard stands for standard input among the sources.
const Standard = "-"

// A File is an output.
type File struct {
	Path string
	// From lists the files and folders that it is made from.
	From []string
	// Kinds lists what it may replace, its own kind first.
	Kinds []Kind
	// Chosen says that the user did not name it. Kinds are then not looked at.
	Chosen bool
	// Note, unless nil, says what to keep in a chosen file's receipt, once the content is complete.
	Note func() json.RawMessage
}

// ErrInput is the refusal of an output that is also an input.
var ErrInput = errors.New("would overwrite the input")

// Check reports, before any time is spent, what would keep Write from writing.
func (f File) Check() error {
	if err := atomicfile.Check(f.Path); err != nil {
		return err
	}
	_, err := f.earlier()
	return err
}

// Write replaces the file, if the rule allows, with what write writes.
func (f File) Write(write func(io.Writer) error) error {
	earlier, err := f.earlier()
	if err != nil {
		return err
	}
	mode := f.Mode()
	if !f.Chosen || atomicfile.IsStream(f.Path) {
		return atomicfile.WriteAtMost(f.Path, mode, write)
	}
	return atomicfile.WriteAtMost(f.Path, mode, func(w io.Writer) error {
		hash := sha256.New()
		if err := write(io.MultiWriter(w, hash)); err != nil {
			return err
		}
		r := receipt{Version: receiptVersion, SHA256: hex.EncodeToString(hash.Sum(nil)), Replaces: earlier}
		if f.Note != nil {
			r.Note = f.Note()
		}
		return r.save(f.Path, mode)
	})
}

// Copy is Write for content that writes itself.
func (f File) Copy(content io.WriterTo) error {
	return f.Write(func(w io.Writer) error {
		_, err := content.WriteTo(w)
		return err
	})
}

// earlier refuses a file that must not be replaced. It returns the hash of one
// that is there under a chosen name.
func (f File) earlier() (sum string, err error) {
	info, err := os.Stat(f.Path)
	if err != nil || !info.Mode().IsRegular() {
		return "", nil
	}
	// A model may be made from the one that it replaces, and is never data.
	if input, is := Among(info, f.From); is && !slices.Contains(f.Kinds, Model) {
		return "", fmt.Errorf("writing to %s %w %s; give the output another name", f.Path, ErrInput, input)
	}
	switch {
	case info.Size() == 0 || atomicfile.IsStream(f.Path):
		return "", nil
	case f.Chosen:
		sum, _, err = readReceipt(f.Path)
		return sum, err
	}
	kind, err := KindOf(f.Path)
	if err == nil && kind != Empty && !slices.Contains(f.Kinds, kind) {
		err = fmt.Errorf("%s exists and is not %s; give the output another name, or remove it first", f.Path, f.Kinds[0])
	}
	return "", err
}

// Among returns the one of paths, if any, that is this plain file.
func Among(file fs.FileInfo, paths []string) (string, bool) {
	for _, path := range paths {
		if info, err := stat(path); err == nil && info.Mode().IsRegular() && os.SameFile(file, info) {
			return path, true
		}
	}
	return "", false
}

func stat(source string) (fs.FileInfo, error) {
	if source == Standard {
		return os.Stdin.Stat()
	}
	return os.Stat(source)
}
