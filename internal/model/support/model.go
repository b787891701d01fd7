// Package support holds machines as coefficients over support vectors, which an
// inverted index compares with a document.
package support

import (
	"context"
	"slices"
	"sync"

	"github.com/doccls/doccls/internal/base/wire"
	"github.com/doccls/doccls/internal/document"
	"github.com/doccls/doccls/internal/kernel/expr"
	"github.com/doccls/doccls/internal/kernel/fitted"
	"github.com/doccls/doccls/internal/model"
)

// A Model is a set of decision functions over shared support vectors. One
// kernel row from their index scores a document for all classes.
type Model struct {
	support  *fitted.Collection
	keys     []string
	machines []Machine // whose Support counts within support
	rows     sync.Pool
}

var _ model.Scorer = (*Model)(nil)

// NewModel returns the model of machines whose Support counts within vectors.
// keys names the vectors.
func NewModel(machines []Machine, vectors *fitted.Collection, keys []string) *Model {
	return &Model{support: vectors, keys: keys, machines: machines}
}

// score also writes the document's kernel values on the support vectors to row.
func (m *Model) score(ctx context.Context, doc document.Document, row, scores []float64) (model.Reading, error) {
	p, err := m.support.Point(ctx, doc)
	if err != nil {
		return model.Reading{}, err
	}
	query := m.support.Query(p)
	shared, err := query.Row(ctx, 0, row)
	if err != nil {
		return model.Reading{}, err
	}
	for i := range m.machines {
		scores[i] = m.machines[i].Decide(row)
		if !fitted.Finite(scores[i]) {
			return model.Reading{}, fitted.ErrNotFinite
		}
	}
	return model.Reading{Evidence: evidenceOf(m.support.Kernel().Expression(), doc, shared), Known: query.Known()}, nil
}

// Score implements model.Scorer.
func (m *Model) Score(ctx context.Context, doc document.Document, scores []float64) (model.Reading, error) {
	row, ok := m.rows.Get().(*[]float64)
	if !ok {
		row = new(make([]float64, len(m.keys)))
	}
	defer m.rows.Put(row)
	return m.score(ctx, doc, *row, scores)
}

// Explain implements model.Scorer. Each contribution is a support vector's.
func (m *Model) Explain(ctx context.Context, doc document.Document, scores []float64) (model.Reading, model.Explainer, error) {
	row := make([]float64, len(m.keys))
	read, err := m.score(ctx, doc, row, scores)
	return read, func(which, _ int) (model.Explanation, error) {
		f := &m.machines[which]
		e := model.Explanation{Bias: f.Bias}
		for i, s := range f.Support {
			if v := f.Coefficients[i] * row[s]; v != 0 {
				e.Contributions = append(e.Contributions, model.Contribution{Text: m.keys[s], SupportVector: true, Value: v})
			}
		}
		return e, nil
	}, err
}

// Features implements model.Scorer.
func (m *Model) Features() int { return m.support.Features() }

// SupportVectors returns the keys of the stored documents, in training order.
func (m *Model) SupportVectors() []string { return slices.Clone(m.keys) }

// Vector returns the document's coordinates under the explicit kernel inside
// the machine's, with indices from 1, or an error saying why there is none.
func (m *Model) Vector(doc document.Document) ([]document.Component, error) {
	return m.support.Vector(doc)
}

// Bytes implements model.Scorer.
func (m *Model) Bytes() []byte {
	var w wire.Writer
	w.Int(len(m.keys))
	for _, key := range m.keys {
		w.Text(key)
	}
	for _, f := range m.machines {
		w.Float(f.Bias)
		wire.Put(&w, f.Support)
		wire.Put(&w, f.Coefficients)
	}
	m.support.Encode(&w)
	return w.Bytes
}

// Decode reads what Bytes wrote for this kernel and number of machines. The
// result shares b, which must not change.
func Decode(b []byte, kernel expr.Node, machines int) (*Model, error) {
	return decode(b, kernel, machines, fitted.Decode)
}

// DecodeArrays is Decode for the section SVEC, whose vectors are not packed.
func DecodeArrays(b []byte, kernel expr.Node, machines int) (*Model, error) {
	return decode(b, kernel, machines, fitted.DecodeArrays)
}

func decode(b []byte, kernel expr.Node, machines int, vectors fitted.Decoder) (*Model, error) {
	r := wire.NewReader(b)
	m := new(Model)
	for n := r.Count(); len(m.keys) < n && r.Err() == nil; {
		m.keys = append(m.keys, r.Text())
	}
	for len(m.machines) < machines && r.Err() == nil {
		f := Machine{Bias: r.Float(), Support: wire.Get[int32](r), Coefficients: wire.Get[float64](r)}
		r.Check(len(f.Support) == len(f.Coefficients) &&
			!slices.ContainsFunc(f.Support, func(s int32) bool { return s < 0 || int(s) >= len(m.keys) }))
		m.machines = append(m.machines, f)
	}
	m.support = vectors(r, kernel, len(m.keys))
	r.Check(r.Len() == 0)
	if r.Err() != nil {
		return nil, r.Err()
	}
	return m, nil
}

// Machines returns the decision functions, which must not be changed.
func (m *Model) Machines() []Machine { return m.machines }

// Kernel returns the fitted kernel that compares a document with the support vectors.
func (m *Model) Kernel() *fitted.Kernel { return m.support.Kernel() }
