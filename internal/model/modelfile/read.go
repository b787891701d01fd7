package modelfile

import (
	"bytes"
	"errors"
	"io"
	"os"

	"github.com/doccls/doccls/internal/base/alloc"
)

// Read returns a copy of an open model's bytes, so whatever happens to the file
// later cannot reach them. It looks at the header first, so that a large file of
// another kind is refused without being read.
func Read(f *os.File) ([]byte, error) {
	head, size, err := start(f)
	if err != nil {
		return nil, err
	}
	b := bytes.NewBuffer(append(alloc.Make[byte](int(size) + bytes.MinRead)[:0], head...))
	_, err = b.ReadFrom(f)
	return b.Bytes(), err
}

// start reads and checks the header. The size is 0 if f is a pipe.
func start(f *os.File) (head []byte, size int64, err error) {
	info, err := f.Stat()
	if err != nil {
		return nil, 0, err
	}
	if info.IsDir() {
		return nil, 0, errors.New("a folder, not a doccls model")
	}
	if head, err = io.ReadAll(io.LimitReader(f, headerSize)); err != nil {
		return nil, 0, err
	}
	if info.Mode().IsRegular() {
		return head, info.Size(), CheckHeader(head, info.Size())
	}
	if !bytes.HasPrefix(head, []byte(Magic)) {
		return nil, 0, ErrNotModel
	}
	return head, 0, nil
}
