package weights

import (
	"math"
	"sync"

	"github.com/doccls/doccls/internal/base/perfecthash"
	"github.com/doccls/doccls/internal/base/wire"
	"github.com/doccls/doccls/internal/feature"
	"github.com/doccls/doccls/internal/kernel/expr"
)

// A Model is a model.Scorer with explicit weights.
type Model struct {
	form     *expr.Form
	codec    codec
	bias     []float64 // by machine
	unseen   []float64 // by leaf: the s² of an n-gram that no table holds
	tables   []table   // by leaf, then by n-gram length
	features int
	bytes    []byte
	scratch  sync.Pool
}

type table struct {
	feature.Table
	index perfecthash.Index
	// A slot holds the low half of a hash above a payload, which the codec
	// reads. An empty slot is 0, and payload 0 is a row with nothing in it.
	slots    []uint64
	rows     []byte
	machines int
	// The units of quantised squares and weights.
	squareUnit, weightUnit float64
}

// Features implements model.Scorer.
func (m *Model) Features() int { return m.features }

// Bytes implements model.Scorer.
func (m *Model) Bytes() []byte { return m.bytes }

// layout returns an empty table for each leaf and n-gram length.
func layout(form *expr.Form) []table {
	var tables []table
	for _, t := range expr.Tables(form.Leaves) {
		tables = append(tables, table{Table: t})
	}
	return tables
}

// encodedSize returns the bytes that a model takes beside its tables' arrays.
func encodedSize(form *expr.Form, machines int) int {
	return 8 * (4 + machines + len(form.Leaves) + 7*len(layout(form)))
}

func (m *Model) encode() []byte {
	size := encodedSize(m.form, len(m.bias))
	for _, t := range m.tables {
		size += 2*len(t.index.Pilots) + 8*len(t.slots) + len(t.rows)
	}
	w := wire.Writer{Bytes: make([]byte, 0, size)}
	w.Int(int(m.codec))
	w.Int(m.features)
	wire.Put(&w, m.bias)
	wire.Put(&w, m.unseen)
	for _, t := range m.tables {
		w.Float(t.squareUnit)
		w.Float(t.weightUnit)
		wire.Put(&w, t.index.Pilots)
		wire.Put(&w, t.slots)
		wire.Put(&w, t.rows)
	}
	return w.Bytes
}

// Decode reads what Bytes wrote for this kernel and number of machines. The
// model shares b, which must not change. Rows are checked as they are used, so
// the cost does not grow with the model.
func Decode(b []byte, form *expr.Form, machines int) (*Model, error) {
	r := wire.NewReader(b)
	m := &Model{form: form, bytes: b, tables: layout(form)}
	m.codec, m.features = codec(r.Int(int(quantised))), r.Int(len(b))
	m.bias, m.unseen = wire.Get[float64](r), wire.Get[float64](r)
	r.Check(len(m.bias) == machines && len(m.unseen) == len(form.Leaves) && (m.codec != inline || machines == 1))
	for i := range m.tables {
		t := &m.tables[i]
		t.squareUnit, t.weightUnit = r.Float(), r.Float()
		t.index.Pilots, t.slots, t.rows = wire.Get[uint16](r), wire.Get[uint64](r), wire.Get[uint8](r)
		t.index.Slots, t.machines = len(t.slots), machines
		r.Check(t.index.Valid() && len(t.slots) <= math.MaxInt32)
	}
	r.Check(r.Len() == 0)
	if r.Err() != nil {
		return nil, r.Err()
	}
	return m, nil
}
