package classifier

import (
	"errors"
	"fmt"
	"io"
	"os"
	"sync"

	"github.com/doccls/doccls/internal/base/atomicfile"
	"github.com/doccls/doccls/internal/model"
	"github.com/doccls/doccls/internal/model/modelfile"
)

// A Model classifies documents. It comes from Train or Load, never changes, and
// is safe for use by many goroutines.
type Model struct {
	file     []byte
	trained  *model.Model
	warnings []error
	scratch  sync.Pool // of *verdict
}

// Load reads a model from its bytes, and refuses any that were cut or altered.
// The model uses b in place, so b must not change afterwards.
func Load(b []byte) (*Model, error) {
	trained, err := modelfile.Decode(b)
	if err != nil {
		return nil, err
	}
	return &Model{file: b, trained: trained}, nil
}

// LoadFile reads a model from a file.
func LoadFile(path string) (*Model, error) {
	f, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	defer func() { _ = f.Close() }() // it was only read
	b, err := modelfile.Read(f)
	if _, named := errors.AsType[*os.PathError](err); named {
		return nil, err
	}
	var m *Model
	if err == nil {
		m, err = Load(b)
	}
	if err != nil {
		return nil, fmt.Errorf("%s: %w", path, err)
	}
	return m, nil
}

// WriteTo writes the bytes that Load reads.
func (m *Model) WriteTo(w io.Writer) (int64, error) {
	n, err := w.Write(m.file)
	return int64(n), err
}

// Save writes the model to a file. If that fails or is interrupted, an earlier
// file at the path is still whole.
func (m *Model) Save(path string) error {
	return atomicfile.Write(path, func(w io.Writer) error {
		_, err := m.WriteTo(w)
		return err
	})
}
