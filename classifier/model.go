package classifier

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"slices"
	"sync"

	"github.com/doccls/doccls/corpora"
	"github.com/doccls/doccls/internal/base/atomicfile"
	"github.com/doccls/doccls/internal/kernel/embedding"
	"github.com/doccls/doccls/internal/model"
	"github.com/doccls/doccls/internal/model/modelfile"
)

// A Model classifies documents. It comes from Train or Load, never changes, and
// is safe for use by many goroutines. A zero Model gives [ErrEmptyModel].
type Model struct {
	file     []byte
	trained  *model.Model
	head     head
	encoders embedding.Set
	labels   []string // none for a regression
	warnings []error
	outlook  HeldOut
	scratch  sync.Pool // of *verdict
}

// A head gives a meaning to the machines' scores: [classHead] or [valueHead].
type head interface {
	// conclude adds the probabilities to a verdict that has its scores. It returns
	// the class with the best score, and the greatest probability.
	conclude(v *verdict) (class int, probability float64)
	// answer is [Model.answer] for a verdict that has no reason against it.
	answer(v *verdict, least []float64) Answer
	// blank returns the decision that has no answer.
	blank() Decision
	// score says that a class's score, or the value, is offset + scale times a machine's.
	score(class int) (label string, machine int, offset, scale float64)
	describe(info *Info)
	tally() tally
}

// ready returns a document with all that the kernel reads of it.
func (m *Model) ready(ctx context.Context, doc corpora.Document) (corpora.Document, error) {
	return m.encoders.Attached(ctx, m.trained.Schema.Fill(doc))
}

func (m *Model) empty() bool { return m == nil || m.trained == nil }

// class returns the position of a label, spelled in any way that data may spell it.
func (m *Model) class(label string) (int, error) {
	if _, err := m.classes(); err != nil {
		return 0, err
	}
	class, known := slices.BinarySearch(m.labels, label)
	if !known {
		class, known = slices.BinarySearch(m.labels, m.Expected().Class(label))
	}
	if !known {
		return 0, &UnknownLabelError{label, slices.Clone(m.labels)}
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
	m := &Model{file: b, trained: trained, encoders: embedding.Of(trained.Kernel, trained.Encoders...)}
	switch head := trained.Head.(type) {
	case *model.Classes:
		m.head, m.labels = classHead{head}, head.Labels
	case *model.Regression:
		m.head = valueHead{head}
	}
	return m, nil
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
