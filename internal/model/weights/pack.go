package weights

import (
	"context"
	"iter"
	"math"

	"github.com/doccls/doccls/internal/base/parallel"
	"github.com/doccls/doccls/internal/base/perfecthash"
	"github.com/doccls/doccls/internal/base/setting"
	"github.com/doccls/doccls/internal/kernel/expr"
)

// An Entry is a feature's weight v in one machine.
type Entry struct {
	Machine uint32
	Weight  float32
}

// A Feature is an n-gram or coordinate with what was learned about it.
type Feature struct {
	Hash   uint64
	Square float32 // s²
	DF     uint32
	// Entries are the weights that are not 0, by ascending machine.
	Entries []Entry
	// Repeats says that all but the hash is as in the feature before.
	Repeats bool
	// ForLength says that the feature may be frequent though it has no weights, and
	// is then to be stored for its share of a document's length.
	ForLength bool
}

// Learned is a trained kernel before it is packed.
type Learned struct {
	Form      *expr.Form
	Documents int
	Bias      []float64
	// By leaf: the s² of an unseen n-gram, and the mean of r² · tf² over the
	// training documents' entries.
	Unseen, Reach []float64
	Pieces        []Piece
}

// A Piece is some of a table's features. Pieces are packed side by side, and
// those of one table are stored in their order.
type Piece struct {
	// Table counts by leaf, then by n-gram length.
	Table int
	// Features may be ranged over more than once, and one is valid until the next.
	Features iter.Seq[*Feature]
}

// Pack builds the model.
func Pack(ctx context.Context, l Learned, c Compression, threads int) (*Model, error) {
	m := &Model{form: l.Form, bias: l.Bias, unseen: l.Unseen, tables: layout(l.Form)}
	packers := make([]packer, len(l.Pieces))
	for i, piece := range l.Pieces {
		t := &m.tables[piece.Table]
		packers[i] = packer{features: piece.Features, of: t, machines: len(l.Bias), reach: l.Reach[t.Leaf], inflation: 1}
	}
	if c.Lossy {
		m.codec = quantised
		if len(l.Bias) == 1 {
			m.codec = inline
		}
		if err := c.prepare(ctx, m, l, packers, threads); err != nil {
			return nil, err
		}
	}
	err := parallel.For(ctx, threads, len(packers), func(_, i int) error {
		packers[i].pack(m.codec)
		return nil
	})
	if err != nil {
		return nil, err
	}

	byTable := make([][]*packer, len(m.tables))
	for i, piece := range l.Pieces {
		byTable[piece.Table] = append(byTable[piece.Table], &packers[i])
		m.features += len(packers[i].hashes)
	}
	err = parallel.For(ctx, threads, len(m.tables), func(_, t int) error { return m.tables[t].assemble(m.codec, byTable[t]) })
	if err != nil {
		return nil, err
	}
	// Going through the bytes makes the model the same as one that was loaded.
	return Decode(m.encode(), l.Form, len(l.Bias))
}

// A packer makes the rows of one piece.
type packer struct {
	features iter.Seq[*Feature]
	of       *table
	machines int
	reach    float64
	cut      level
	// inflation scales the squares that are kept to make up for those that are
	// not, so that a document's length stays right on average.
	inflation float32
	// expected and size are the features and bytes of rows to make room for.
	expected, size int
	// The features that are stored. Payloads count from the piece's first row.
	hashes   []uint64
	payloads []uint32
	rows     []byte
}

func (p *packer) pack(c codec) {
	var payload uint32
	var stored bool
	own := table{rows: make([]byte, 0, p.size+padding), squareUnit: p.of.squareUnit, weightUnit: p.of.weightUnit}
	hashes, payloads := make([]uint64, 0, p.expected), make([]uint32, 0, p.expected)
	for f := range p.features {
		if !f.Repeats {
			kept := f.Entries
			if c != exact {
				kept = f.above(p.cut, p.reach)
			}
			stored = c == exact || len(kept) > 0 || f.ForLength && f.lengthLevel() >= p.cut
			if stored {
				payload = own.appendRow(c, p.machines, f.Square*p.inflation, kept)
			}
		}
		if stored {
			hashes, payloads = append(hashes, f.Hash), append(payloads, payload)
		}
	}
	p.rows, p.hashes, p.payloads = own.rows, hashes, payloads
}

// assemble fills the table from its pieces, and empties them.
func (t *table) assemble(c codec, packers []*packer) error {
	const emptyRow = 8 // bytes
	features, size := 0, emptyRow
	for _, p := range packers {
		features, size = features+len(p.hashes), size+len(p.rows)
	}
	if uint64(size) > math.MaxUint32 {
		return setting.Errorf("the weights of one n-gram length pass 4 GB; limit them with %v or min_df", setting.MaxSize)
	}
	hashes := make([]uint64, 0, features)
	for _, p := range packers {
		hashes, p.hashes = append(hashes, p.hashes...), nil
	}
	t.index = perfecthash.Build(hashes)
	t.slots = make([]uint64, t.index.Slots)
	if c != inline {
		t.rows = make([]byte, emptyRow, size+padding)
	}
	for _, p := range packers {
		start := c.offset(len(t.rows))
		for i, h := range hashes[:len(p.payloads)] {
			t.slots[t.index.Slot(h)] = h<<32 | uint64(start+p.payloads[i])
		}
		hashes, t.rows = hashes[len(p.payloads):], append(t.rows, p.rows...)
		*p = packer{}
	}
	if c == quantised {
		t.rows = append(t.rows, make([]byte, padding)...)
	}
	return nil
}
