package linear

import (
	"context"
	"iter"
	"slices"

	"github.com/doccls/doccls/internal/feature/incidence"
	"github.com/doccls/doccls/internal/kernel/expr"
	"github.com/doccls/doccls/internal/model"
	"github.com/doccls/doccls/internal/model/weights"
	"github.com/doccls/doccls/internal/train/learner"
	"github.com/doccls/doccls/internal/train/problem"
)

// A Shard is some of the training documents, as rows over features that are
// numbered for all shards alike.
type Shard struct {
	// Rows holds term frequencies for each leaf and n-gram length, with no
	// values for a binary leaf.
	Rows    []incidence.Rows
	Classes [][]int32
	// Held marks the documents that a calibration fit leaves out.
	Held []bool
}

// A Stream holds the weights of all machines while shards pass through it, one
// at a time. The coefficients α·y belong to the shards.
type Stream struct {
	fold    Fold
	blocks  []block
	threads int
	held    []bool
	// Bias and Total are by machine. Total is Σαy, which Bias equals at a solution.
	Bias, Total []float64
}

// NewStream returns zero weights for features with the given s², by leaf and
// n-gram length. The number of threads decides the layout of weights and
// coefficients, and nothing else.
func NewStream(form *expr.Form, t problem.Targets, squares [][]float32, threads int) *Stream {
	machines := t.Machines()
	s := &Stream{threads: threads, Bias: make([]float64, machines), Total: make([]float64, machines)}
	s.fold.form, s.fold.targets = form, problem.Targets{Classes: t.Classes, Multi: t.Multi}
	for p, layout := range expr.Tables(form.Leaves) {
		empty := &table{Matrix: incidence.Matrix{Common: len(squares[p])}}
		s.fold.parts = append(s.fold.parts, part{table: empty, leaf: layout.Leaf, square: squares[p]})
	}
	bounds := blockBounds(machines, threads)
	s.blocks = make([]block, len(bounds)-1)
	for i := range s.blocks {
		s.blocks[i].reset(&s.fold, bounds[i], bounds[i+1]-bounds[i], false)
	}
	return s
}

// Load makes a shard the current one. The stream keeps its memory until the next.
func (s *Stream) Load(ctx context.Context, shard *Shard) error {
	f, docs := &s.fold, len(shard.Classes)
	f.train, f.targets.Of, s.held = f.train[:0], shard.Classes, shard.Held
	for i := range docs {
		f.train = append(f.train, i)
	}
	empty := incidence.Rows{Start: make([]int, docs+1)}
	for p, layout := range expr.Tables(f.form.Leaves) {
		part, rows := &f.parts[p], shard.Rows[p]
		part.Shared, part.Single = rows, empty
		if layout.Binary() {
			for d := range docs {
				for len(part.ones) < rows.Start[d+1]-rows.Start[d] {
					part.ones = append(part.ones, 1)
				}
			}
		}
	}
	if err := f.measure(ctx, s.threads, nil); err != nil {
		return err
	}
	for i := range s.blocks {
		s.blocks[i].describeDocuments()
	}
	return nil
}

// Extent measures the current shard, without its held documents if trial is set.
func (s *Stream) Extent(trial bool) Extent {
	if trial {
		return s.fold.extent(s.held)
	}
	return s.fold.extent(nil)
}

// Weights returns the arrays that hold the weights. Streams with the same
// features and number of threads have the same layout.
func (s *Stream) Weights() [][]float32 {
	var arrays [][]float32
	for i := range s.blocks {
		for _, m := range s.blocks[i].weights {
			arrays = append(arrays, m.Weights)
		}
	}
	return arrays
}

// Inner returns, for each machine, the inner product of the weights w of two
// streams with one layout.
func (s *Stream) Inner(other *Stream) []float64 {
	sums := make([]float64, len(s.Bias))
	for i := range s.blocks {
		b := &s.blocks[i]
		sum := sums[b.first:][:b.Lanes]
		for p := range b.parts {
			for id, square := range b.parts[p].square {
				if square > 0 {
					inverse, theirs := 1/float64(square), other.blocks[i].row(p, id)
					for lane, v := range b.row(p, id) {
						sum[lane] += float64(float64(v) * float64(theirs[lane]) * inverse)
					}
				}
			}
		}
	}
	return sums
}

// AddScaled adds another stream's weights, times a step for each machine.
func (s *Stream) AddScaled(other *Stream, steps []float32) {
	for i := range s.blocks {
		b := &s.blocks[i]
		for p := range b.weights {
			w, theirs := b.weights[p].Weights, other.blocks[i].weights[p].Weights
			for at := 0; at < len(w); at += b.weights[p].Width {
				for lane, step := range steps[b.first:][:b.Lanes] {
					w[at+lane] += float32(step * theirs[at+lane])
				}
			}
		}
	}
}

// Outcomes describes the machines, given the sums of their last pass.
func (s *Stream) Outcomes(sums []learner.Sums, running []bool) []model.Outcome {
	outcomes := make([]model.Outcome, len(sums))
	for m, squaredNorm := range s.Inner(s) {
		outcomes[m] = sums[m].Outcome(squaredNorm, s.Total[m], !running[m])
	}
	return outcomes
}

// Learned returns the machines for weights.Pack. hashes and df describe the
// features, and x the training documents.
func (s *Stream) Learned(hashes [][]uint64, df [][]uint32, x Extent) weights.Learned {
	f := &s.fold
	learned := weights.Learned{Form: f.form, Documents: x.Documents, Bias: slices.Clone(s.Bias), Reach: x.meanReach(f.form)}
	learned.Unseen = f.unseen(x.Documents)
	for p := range f.parts {
		learned.Pieces = append(learned.Pieces, weights.Piece{Table: p, Features: s.features(p, hashes[p], df[p])})
	}
	return learned
}

func (s *Stream) features(p int, hashes []uint64, df []uint32) iter.Seq[*weights.Feature] {
	return func(yield func(*weights.Feature) bool) {
		var feature weights.Feature
		for id, square := range s.fold.parts[p].square {
			if square == 0 || df[id] == 0 {
				continue
			}
			feature = weights.Feature{Hash: hashes[id], Square: square, DF: df[id], Entries: feature.Entries[:0]}
			for i := range s.blocks {
				b := &s.blocks[i]
				for lane, v := range b.row(p, id) {
					if v != 0 {
						feature.Entries = append(feature.Entries, weights.Entry{Machine: uint32(b.first + lane), Weight: v})
					}
				}
			}
			if !yield(&feature) {
				return
			}
		}
	}
}
