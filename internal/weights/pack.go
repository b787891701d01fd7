package weights

import (
	"context"
	"errors"
	"iter"
	"math"

	"github.com/doccls/doccls/internal/expr"
	"github.com/doccls/doccls/internal/parallel"
	"github.com/doccls/doccls/internal/perfect"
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
}

// Learned is a trained kernel before it is packed.
type Learned struct {
	Form      *expr.Form
	Documents int
	Bias      []float64
	// By leaf: the s² of an unseen n-gram, and the mean of r² · tf² over the
	// training documents' entries.
	Unseen, Reach []float64
	// Tables yields the features of each leaf and n-gram length. Each may be
	// ranged over more than once, and a feature is valid until the next.
	Tables []iter.Seq[*Feature]
}

// Pack builds the model.
func Pack(ctx context.Context, l Learned, c Compression, crew parallel.Crew) (*Model, error) {
	m := &Model{form: l.Form, bias: l.Bias, unseen: l.Unseen, tables: layout(l.Form)}
	if c.Lossy {
		if m.codec = quantised; len(l.Bias) == 1 {
			m.codec = inline
		}
	}
	surveys := make([]survey, len(m.tables))
	err := crew.For(ctx, len(surveys), func(_, i int) error {
		if c.Lossy {
			surveys[i].take(l.Tables[i], l.Reach[m.tables[i].leaf], l.Form.Leaves[m.tables[i].leaf].Weighting.MinDF, len(l.Bias))
		}
		return nil
	})
	if err != nil {
		return nil, err
	}
	cut, err := c.cut(m, surveys, l.Documents)
	if err != nil {
		return nil, err
	}
	counts := make([]int, len(m.tables))
	err = crew.For(ctx, len(m.tables), func(_, i int) (err error) {
		i = len(m.tables) - 1 - i // long n-grams are the most numerous, so start with them
		t := &m.tables[i]
		p := packer{table: t, codec: m.codec, machines: len(l.Bias), reach: l.Reach[t.leaf], cut: cut, inflation: 1}
		if c.Lossy {
			p.prepare(&surveys[i], l.Unseen[t.leaf])
		}
		counts[i], err = p.pack(l.Tables[i])
		return err
	})
	if err != nil {
		return nil, err
	}
	for _, n := range counts {
		m.features += n
	}
	// Going through the bytes makes the model the same as one that was loaded.
	return Decode(m.encode(), l.Form, len(l.Bias))
}

// A packer fills one table.
type packer struct {
	*table
	codec    codec
	machines int
	reach    float64
	cut      level
	// inflation scales the squares that are kept to make up for those that are
	// not, so that a document's length stays right on average.
	inflation float32
	expected  int // features
}

func (p *packer) prepare(s *survey, unseen float64) {
	var kept, all, lost float64
	size := 0
	for at, bin := range s.bins {
		if all += bin.length; level(at) >= p.cut {
			kept, p.expected, size = kept+bin.length, p.expected+bin.features, size+bin.bytes
		} else {
			lost += bin.occurrences
		}
	}
	if kept > 0 {
		// A dropped n-gram still adds an unseen one's share to the length.
		p.inflation = float32(max(0.5, (all-float64(lost*unseen))/kept))
	}
	p.squareUnit = max(float64(s.square*p.inflation), 1e-30)
	p.weightUnit = max(float64(s.weight)/127*1.0001, 1e-30)
	p.rows = make([]byte, 0, size+2*padding)
}

func (p *packer) pack(features iter.Seq[*Feature]) (int, error) {
	if p.codec != inline {
		p.rows = append(p.rows, make([]byte, 8)...)
	}
	hashes, payloads := make([]uint64, 0, p.expected), make([]uint32, 0, p.expected)
	var (
		kept    []Entry
		payload uint32
		stored  bool
	)
	for f := range features {
		if !f.Repeats {
			kept = f.Entries
			if p.codec != exact {
				kept = f.above(p.cut, p.reach)
			}
			if stored = p.codec == exact || len(kept) > 0; stored {
				payload = p.appendRow(p.codec, p.machines, f.Square*p.inflation, kept)
			}
		}
		if stored {
			hashes, payloads = append(hashes, f.Hash), append(payloads, payload)
		}
	}
	if uint64(len(p.rows)) > math.MaxUint32 {
		return 0, errors.New("the weights of one n-gram length pass 4 GB; limit them with --max-size or min_df")
	}
	if p.codec == quantised {
		p.rows = append(p.rows, make([]byte, padding)...)
	}
	p.index = perfect.Build(hashes)
	p.slots = make([]uint64, p.index.Slots)
	for i, h := range hashes {
		p.slots[p.index.Slot(h)] = h<<32 | uint64(payloads[i])
	}
	return len(hashes), nil
}
