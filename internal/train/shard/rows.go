package shard

import (
	"context"
	"slices"

	"github.com/doccls/doccls/internal/base/alloc"
	"github.com/doccls/doccls/internal/base/wire"
	"github.com/doccls/doccls/internal/document"
	"github.com/doccls/doccls/internal/feature"
	"github.com/doccls/doccls/internal/feature/incidence"
	"github.com/doccls/doccls/internal/train/linear"
)

// An encoder turns documents into rows over a task's vocabulary.
type encoder struct {
	*task
	vectorizer feature.Vectorizer
	numbers    []uint32
}

// reset empties a shard, and keeps its memory.
func (t *task) reset(shard *linear.Shard) {
	if shard.Rows == nil {
		shard.Rows = make([]incidence.Rows, len(t.tables))
	}
	for i := range shard.Rows {
		rows := &shard.Rows[i]
		rows.Start, rows.IDs, rows.Values = append(rows.Start[:0], 0), rows.IDs[:0], rows.Values[:0]
	}
	shard.Classes, shard.Held = shard.Classes[:0], shard.Held[:0]
}

// add appends a document to a shard, and returns about how many bytes that took.
func (e *encoder) add(ctx context.Context, shard *linear.Shard, doc *document.Document) (size int, err error) {
	var classes []int32
	for _, label := range doc.Labels {
		c, _ := slices.BinarySearch(e.Labels, label)
		classes = append(classes, int32(c))
	}
	slices.Sort(classes)
	shard.Classes, shard.Held = append(shard.Classes, slices.Compact(classes)), append(shard.Held, e.isHeld(doc))
	lookup := e.lookup()
	err = e.vectorizer.Read(ctx, doc, e.tables, func(t int, hashes []uint64, tf []float32) {
		table, rows := &e.tables[t], &shard.Rows[t]
		e.numbers = alloc.Resize(e.numbers, len(hashes))
		lookup[t].Find(e.numbers, hashes)
		if !table.Binary() {
			for i, n := range e.numbers {
				if n != 0 {
					rows.Values = append(rows.Values, tf[i])
					size += 4
				}
			}
		}
		kept := uint32(0)
		for _, n := range e.numbers {
			e.numbers[kept], kept = n-1, kept+min(n, 1)
		}
		rows.IDs = append(rows.IDs, e.numbers[:kept]...)
		rows.Start = append(rows.Start, len(rows.IDs))
		size += 8 + 4*int(kept)
	})
	return size + 32, err
}

// encode deals the documents' rows to shards at random. Data is often sorted by
// class or date, and descent is slow on shards that differ from each other.
func (t *task) encode(ctx context.Context, group int, in pieces, emit emitter) error {
	shards := make([]linear.Shard, t.Groups)
	for i := range shards {
		t.reset(&shards[i])
	}
	e, buffered, position := encoder{task: t}, 0, uint64(group)<<40
	var w wire.Writer
	flush := func() error {
		for key := range shards {
			if len(shards[key].Classes) == 0 {
				continue
			}
			w.Bytes = w.Bytes[:0]
			putShard(&w, &shards[key])
			if err := emit(piece{key, w.Bytes}); err != nil {
				return err
			}
			t.reset(&shards[key])
		}
		buffered = 0
		return nil
	}
	err := eachDocument(in, func(doc *document.Document) error {
		position++
		size, err := e.add(ctx, &shards[spread(position, t.Groups)], doc)
		if err != nil {
			return err
		}
		buffered += size
		if buffered < t.Buffer {
			return nil
		}
		return flush()
	})
	if err != nil {
		return err
	}
	return flush()
}

func putShard(w *wire.Writer, shard *linear.Shard) {
	// For each document: whether it is held, its number of classes, and those.
	var heads []int32
	for d, classes := range shard.Classes {
		held := int32(0)
		if shard.Held[d] {
			held = 1
		}
		heads = append(append(heads, held, int32(len(classes))), classes...)
	}
	wire.Put(w, heads)
	lengths := make([]uint32, len(shard.Classes))
	for _, rows := range shard.Rows {
		for d := range lengths {
			lengths[d] = uint32(rows.Start[d+1] - rows.Start[d])
		}
		wire.Put(w, lengths)
		wire.Put(w, rows.IDs)
		wire.Put(w, rows.Values)
	}
}

// readShard joins a shard's pieces, and returns the kept one, if there is any.
func (t *task) readShard(shard *linear.Shard, in pieces) (kept []byte, err error) {
	t.reset(shard)
	for p, err := range in {
		if err != nil {
			return nil, err
		}
		if p.key == keptKey {
			kept = append(kept, p.bytes...)
		} else if err := t.getShard(wire.NewReader(p.bytes), shard); err != nil {
			return nil, err
		}
	}
	return kept, nil
}

// getShard appends one piece's rows. It checks every index, since the solver's
// inner loops do not.
func (t *task) getShard(r *wire.Reader, shard *linear.Shard) error {
	for heads := slices.Clone(wire.Get[int32](r)); len(heads) > 0; heads = heads[2+heads[1]:] {
		if len(heads) < 2 || heads[1] < 0 || int(heads[1]) > len(heads)-2 {
			return wire.ErrCorrupt
		}
		classes := heads[2:][:heads[1]]
		r.Check(!slices.ContainsFunc(classes, func(c int32) bool { return c < 0 || int(c) >= len(t.Labels) }))
		shard.Held, shard.Classes = append(shard.Held, heads[0] == 1), append(shard.Classes, classes)
	}
	for i := range shard.Rows {
		rows, end := &shard.Rows[i], len(shard.Rows[i].IDs)
		for _, n := range wire.Get[uint32](r) {
			end += int(n)
			rows.Start = append(rows.Start, end)
		}
		ids := wire.Get[uint32](r)
		rows.IDs, rows.Values = append(rows.IDs, ids...), append(rows.Values, wire.Get[float32](r)...)
		r.Check(len(rows.Start) == len(shard.Classes)+1 && len(rows.IDs) == end && (len(ids) == 0 || int(slices.Max(ids)) < t.Features[i]))
		r.Check(len(rows.Values) == end && !t.tables[i].Binary() || len(rows.Values) == 0 && t.tables[i].Binary())
	}
	return r.Err()
}
