package classifier

import (
	"errors"
	"fmt"
	"io"
	"os"
	"slices"
	"sync"

	"github.com/doccls/doccls/internal/base/atomicfile"
	"github.com/doccls/doccls/internal/model"
	"github.com/doccls/doccls/internal/model/modelfile"
)

// A Model classifies documents. It comes from Train or Load, never changes, and
// is safe for use by many goroutines. A zero Model gives [ErrEmptyModel].
type Model struct {
	file     []byte
	trained  *model.Model
	warnings []error
	outlook  Outlook
	scratch  sync.Pool // of *verdict
}

func (m *Model) empty() bool { return m == nil || m.trained == nil }

// class returns the position of a label, spelled in any way that data may spell it.
func (m *Model) class(label string) (int, error) {
	if err := m.checkClasses(); err != nil {
		return 0, err
	}
	class, known := slices.BinarySearch(m.trained.Labels, label)
	if !known {
		class, known = slices.BinarySearch(m.trained.Labels, m.Expected().Class(label))
	}
	if !known {
		return 0, &UnknownLabelError{label, slices.Clone(m.trained.Labels)}
	}
	return class, nil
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

// LoadFile reads a model from a file, which may then be changed or removed.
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
	if m.empty() {
		return 0, ErrEmptyModel
	}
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
