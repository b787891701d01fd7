package linear

import (
	"context"
	"iter"
	"math"
	"slices"

	"github.com/doccls/doccls/internal/base/parallel"
	"github.com/doccls/doccls/internal/model"
	"github.com/doccls/doccls/internal/model/weights"
	"github.com/doccls/doccls/internal/train/learner"
	"github.com/doccls/doccls/internal/train/problem"
)

// sparseMachines are all machines for one C, as they come from their shortlists.
type sparseMachines struct {
	// weights holds v by feature and machine, and first each part's first feature.
	weights  lists
	first    []int
	bias     []float64
	outcomes []model.Outcome
}

// solveApart trains each machine alone on its shortlist, for each C in turn. It
// keeps the weights that are larger in size than their feature's floor.
func (f *Fold) solveApart(ctx context.Context, s problem.Settings, cs []float64, floors []float32) ([]sparseMachines, error) {
	members := f.targets.Members()
	index, err := f.invert(ctx, s.Threads)
	if err != nil {
		return nil, err
	}
	path, kept := make([]sparseMachines, len(cs)), make([][][]cell, len(cs))
	for step := range path {
		path[step] = sparseMachines{first: index.first, bias: make([]float64, len(members)), outcomes: make([]model.Outcome, len(members))}
		kept[step] = make([][]cell, len(members))
	}
	fits := problem.NewMeter(s.Progress).Tasks(len(members) * len(cs))
	excerpts := make([]*excerpt, s.Threads)
	err = parallel.For(ctx, s.Threads, len(members), func(worker, m int) error {
		if excerpts[worker] == nil {
			excerpts[worker] = newExcerpt(index)
		}
		e := excerpts[worker]
		e.load(m, members[m], s.Seed)
		return followPath(ctx, &e.Block, s, cs, fits[m*len(cs):], func(step int, solution learner.Solution) error {
			var squaredNorm float64
			kept[step][m], squaredNorm = e.harvest(floors)
			path[step].bias[m], path[step].outcomes[m] = e.Bias[0], solution.Outcomes([]float64{squaredNorm})[0]
			return nil
		})
	})
	if err != nil {
		return nil, err
	}
	return path, parallel.For(ctx, s.Threads, len(cs), func(_, step int) error {
		path[step].weights = transpose(kept[step], len(floors))
		return nil
	})
}

// harvest returns the weights that are larger in size than their feature's floor,
// and Σ w_f² = Σ v_f²/s_f² over all.
func (e *excerpt) harvest(floors []float32) (kept []cell, squaredNorm float64) {
	kept = e.cells[:0]
	for place, feature := range e.vocabulary.features {
		v := float64(e.weight(place))
		squaredNorm += float64(v * v / float64(feature.square))
		if math.Abs(v) > float64(floors[feature.id]) {
			kept = append(kept, cell{feature.id, float32(v)})
		}
	}
	e.cells = kept
	return slices.Clone(kept), squaredNorm
}

// floors returns, for the features of all parts in one run, the size below which
// a weight is dropped: 0, unless the model is lossy. reach is by leaf.
func (f *Fold) floors(lossy bool, reach []float64) (floors []float32) {
	for p, part := range f.parts {
		first := len(floors)
		floors = append(floors, make([]float32, len(f.df[p]))...)
		for id := 0; lossy && id < len(f.df[p]); id++ {
			floors[first+id] = weights.LeastWeight(f.df[p][id], len(f.train), reach[part.leaf])
		}
	}
	return floors
}

// testApart is testInBlocks on shortlists. A document's scores cost what its
// features have in weights.
func (f *Fold) testApart(ctx context.Context, t *Test, docs []int, factors []float32, s problem.Settings, cs []float64) error {
	path, err := f.solveApart(ctx, s, cs, f.floors(true, f.extent(nil).meanReach(f.form)))
	for step, machines := range path {
		t.Converged[step] = !slices.ContainsFunc(machines.outcomes, func(o model.Outcome) bool { return !o.Converged })
		for p, stored := range t.Stored[step] {
			for id := range stored {
				weighty := len(machines.weights.of(machines.first[p]+id)) > 0
				stored[id] = stored[id] || f.holds(p, id) && (weighty || weights.KeptForLength(f.df[p][id], len(f.train)))
			}
		}
	}
	t.Score = func(step, i int, scores []float64) {
		machines := &path[step]
		copy(scores, machines.bias)
		for p, first := range machines.first {
			part := &f.parts[p]
			ids, tf := part.row(&part.Shared, docs[i])
			for j, id := range ids {
				x := tf[j] * factors[i*len(f.form.Leaves)+part.leaf]
				for _, w := range machines.weights.of(first + int(id)) {
					scores[w.at] += float64(x * w.value)
				}
			}
		}
	}
	return err
}

// learnApart is learnInBlocks on shortlists.
func (f *Fold) learnApart(ctx context.Context, learned *weights.Learned, s problem.Settings, lossy bool) ([]model.Outcome, error) {
	path, err := f.solveApart(ctx, s, []float64{s.C}, f.floors(lossy, learned.Reach))
	if err != nil {
		return nil, err
	}
	learned.Bias = path[0].bias
	for _, at := range f.pieces(func(part *part) int { return len(part.square) }) {
		learned.Pieces = append(learned.Pieces, weights.Piece{Table: at.part, Features: f.weighed(at, &path[0])})
	}
	return path[0].outcomes, nil
}

// weighed yields the features of a piece with their weights. The most frequent may have
// none, but make much of a document's length.
func (f *Fold) weighed(at piece, machines *sparseMachines) iter.Seq[*weights.Feature] {
	part := &f.parts[at.part]
	return func(yield func(*weights.Feature) bool) {
		var feature weights.Feature
		for id := at.from; id < at.to; id++ {
			feature = weights.Feature{Hash: part.Hashes[id], Square: part.square[id], DF: f.df[at.part][id], Entries: feature.Entries[:0], ForLength: true}
			for _, c := range machines.weights.of(machines.first[at.part] + id) {
				feature.Entries = append(feature.Entries, weights.Entry{Machine: c.at, Weight: c.value})
			}
			if f.holds(at.part, id) && !yield(&feature) {
				return
			}
		}
	}
}
