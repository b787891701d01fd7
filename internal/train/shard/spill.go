package shard

import (
	"context"
	"errors"

	"github.com/doccls/doccls/internal/base/alloc"
	"github.com/doccls/doccls/internal/base/parallel"
	"github.com/doccls/doccls/internal/base/wire"
	"github.com/doccls/doccls/internal/document"
	"github.com/doccls/doccls/internal/kernel/copies"
	"github.com/doccls/doccls/internal/train/learner"
	"github.com/doccls/doccls/internal/train/linear"
	"github.com/doccls/doccls/internal/train/plan"
	"github.com/doccls/doccls/internal/train/problem"
)

// A Spill is a Store in temporary files.
type Spill struct {
	census  plan.Census
	writer  documentWriter
	written int64
	sets    map[set]*pieceFile
	buffer  int
	workers int

	// coefficients holds each shard's α·y, from its offset.
	coefficients *scratch
	offsets      []int64
}

// NewSpill returns an empty store for training in this much memory. It must be closed.
func NewSpill(memory int64, threads int) (*Spill, error) {
	documents, err := newPieceFile()
	if err != nil {
		return nil, err
	}
	s := &Spill{sets: make(map[set]*pieceFile), buffer: buffer(memory)}
	s.sets[documentSet] = documents
	// With slack and garbage, a worker takes several times its buffer.
	s.workers = min(parallel.Threads(threads), int(max(1, memory/8/int64(s.buffer))))
	s.writer = documentWriter{size: min(documentPiece, s.buffer), emit: func(b []byte) error {
		group := int(s.written / int64(s.buffer))
		s.written += int64(len(b))
		return documents.put(0, piece{group, b})
	}}
	return s, nil
}

// Add stores a document.
func (s *Spill) Add(doc *document.Document) error {
	s.census.Add(doc)
	s.census.Sketch.Add(copies.Fingerprint(doc))
	return s.writer.add(doc)
}

// Classes returns the number of labels so far.
func (s *Spill) Classes() int { return len(s.census.Counts) }

// Census implements Store. No document may be added afterwards.
func (s *Spill) Census(context.Context) (*plan.Census, error) { return &s.census, s.writer.flush() }

// Close removes the files.
func (s *Spill) Close() (err error) {
	for name := range s.sets {
		err = errors.Join(err, s.drop(name))
	}
	if s.coefficients != nil {
		err, s.coefficients = errors.Join(err, s.coefficients.close()), nil
	}
	return err
}

func (s *Spill) drop(name set) error {
	f := s.sets[name]
	delete(s.sets, name)
	if f == nil {
		return nil
	}
	return f.close()
}

func (s *Spill) shuffle(ctx context.Context, t task, from, to set) error {
	if err := t.prepare(); err != nil {
		return err
	}
	out, err := newPieceFile()
	if err != nil {
		return err
	}
	in := s.sets[from]
	s.sets[to] = out
	return parallel.For(ctx, s.workers, len(in.last), func(_, group int) error {
		return t.run(ctx, group, in.group(ctx, group), func(p piece) error { return out.put(group, p) })
	})
}

func (s *Spill) gather(ctx context.Context, t task, from set) pieces {
	const gathered set = "gathered"
	return func(yield func(piece, error) bool) {
		defer func() { _ = s.drop(gathered) }() // it has been read
		if err := s.shuffle(ctx, t, from, gathered); err != nil {
			yield(piece{}, err)
			return
		}
		s.sets[gathered].group(ctx, 0)(yield)
	}
}

func (s *Spill) shards(size int64) int { return 1 + int(size/int64(2*s.buffer)) }

// read replaces a shard with the numbered one.
func (s *Spill) read(ctx context.Context, t *task, number int, shard *linear.Shard) error {
	_, err := t.readShard(shard, s.sets[rowSet].group(ctx, number))
	return err
}

func (s *Spill) tally(ctx context.Context, t task, counts [][]uint32) error {
	var shard linear.Shard
	for number := range t.Groups {
		if err := s.read(ctx, &t, number, &shard); err != nil {
			return err
		}
		t.tally(counts, &shard)
	}
	return nil
}

// solve is dual coordinate descent, with each pass in the order of the shards.
func (s *Spill) solve(ctx context.Context, t task, p fit) (*solution, error) {
	machines := t.targets().Machines()
	found := &solution{stream: linear.NewStream(t.form, t.targets(), p.squares, p.Threads)}
	stream := found.stream
	if s.coefficients == nil {
		var err error
		if s.coefficients, err = newScratch(); err != nil {
			return nil, err
		}
		s.offsets = []int64{0}
	}
	var (
		shard linear.Shard
		w     wire.Writer
		b     []byte
	)
	// visit loads a shard, and stores its coefficients when use has changed
	// them. Shards are first visited in order.
	visit := func(number int, use func(coefficients []float32) error) error {
		if err := s.read(ctx, &t, number, &shard); err != nil {
			return err
		}
		if err := stream.Load(ctx, &shard); err != nil {
			return err
		}
		var coefficients []float32
		if at := s.offsets[number]; number+1 == len(s.offsets) {
			coefficients = make([]float32, len(shard.Classes)*machines)
		} else {
			b = alloc.Resize(b, int(s.offsets[number+1]-at))
			if err := s.coefficients.read(b, at); err != nil {
				return err
			}
			coefficients = wire.Get[float32](wire.NewReader(b))
		}
		if err := use(coefficients); err != nil {
			return err
		}
		w.Bytes = w.Bytes[:0]
		wire.Put(&w, coefficients)
		if number+1 == len(s.offsets) {
			s.offsets = append(s.offsets, s.offsets[number]+int64(len(w.Bytes)))
		}
		return s.coefficients.write(w.Bytes, s.offsets[number])
	}

	for number := range t.Groups {
		err := visit(number, func(coefficients []float32) error {
			found.extent.Add(stream.Extent(p.trial))
			return stream.Accumulate(ctx, coefficients)
		})
		if err != nil {
			return nil, err
		}
	}
	copy(stream.Bias, p.bias)
	pass, order := p.pass(found.extent), problem.NewOrder(t.Groups, p.Seed)
	for n := 0; ; n++ {
		sums := make([]learner.Sums, machines)
		for _, number := range order.Next() {
			pass.Seed = p.Seed + uint64(n)<<32 + uint64(number)
			err := visit(number, func(coefficients []float32) error {
				more, err := stream.Sweep(ctx, pass, coefficients)
				for m := range more {
					sums[m].Add(more[m])
				}
				return err
			})
			if err != nil {
				return nil, err
			}
		}
		p.report(n)
		running := stream.Settle(pass, sums, p.Tolerance)
		if !running || n == learner.MostPasses {
			found.outcomes = stream.Outcomes(sums, pass.Running)
			return found, nil
		}
	}
}
