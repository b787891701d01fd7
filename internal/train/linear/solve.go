package linear

import (
	"context"
	"slices"
	"sync"

	"github.com/doccls/doccls/internal/base/parallel"
	"github.com/doccls/doccls/internal/base/simd"
	"github.com/doccls/doccls/internal/train/learner"
	"github.com/doccls/doccls/internal/train/problem"
)

// solve trains all machines for each C in turn, each fit starting from the
// last, and hands each block to visit after each fit. Blocks run in parallel.
func (f *Fold) solve(ctx context.Context, s problem.Settings, cs []float64, visit visitor) error {
	bounds := blockBounds(f.targets.Machines(), s.Threads)
	count := len(bounds) - 1
	fits := problem.NewMeter(s.Progress).Tasks(count * len(cs))
	blocks := make([]block, s.Threads)
	joined, err := f.join(ctx, s.Threads)
	if err != nil {
		return err
	}
	return parallel.For(ctx, s.Threads, count, func(worker, task int) error {
		b := &blocks[worker]
		b.reset(f, bounds[task], bounds[task+1]-bounds[task], true)
		if joined != nil {
			b.Vectors = joined.vectors(b)
		}
		return followPath(ctx, &b.Block, s, cs, fits[task*len(cs):], func(step int, solution learner.Solution) error {
			return visit(step, b, solution)
		})
	})
}

// followPath solves one block for each C in turn, and tells fits, by C, how far it is.
func followPath(ctx context.Context, b *learner.Block, s problem.Settings, cs []float64, fits []func(float64), visit func(step int, solution learner.Solution) error) (err error) {
	method := learner.Of(s.Learner)
	var solution learner.Solution
	for step, c := range cs {
		if step == 0 || method.TakesC {
			s.C = c
			solution, err = method.SolveWeights(ctx, b, s, fits[step])
			if err != nil {
				return err
			}
		}
		if err := visit(step, solution); err != nil {
			return err
		}
		fits[step](1)
	}
	return nil
}

// A visitor takes a block that has been solved for the C with the number step.
type visitor func(step int, b *block, solution learner.Solution) error

// A Test is what a fold makes of documents that it was not fitted to.
type Test struct {
	// Score writes each machine's decision value for the document in position i,
	// and the C with the number step. It is safe for concurrent use.
	Score func(step, i int, scores []float64)
	// Converged says, by C, whether every machine did.
	Converged []bool
	// Known says which documents share a feature with the training documents.
	Known []bool
	// Stored is by C.
	Stored []Stored
}

// Test trains for each C in turn, and scores the given documents of the corpus,
// none of which may be a training document. lossy is as in the model's [weights.Compression].
func (f *Fold) Test(ctx context.Context, docs []int, s problem.Settings, cs []float64, lossy bool) (*Test, error) {
	leaves := len(f.form.Leaves)
	t := &Test{Converged: slices.Repeat([]bool{true}, len(cs)), Known: make([]bool, len(docs))}
	factors := make([]float32, len(docs)*leaves)
	self, single, scales := make([]float64, leaves), make([]float64, leaves), make([]float64, leaves)
	for i, doc := range docs {
		f.lengths(doc, self, single)
		f.form.Scales(self, scales)
		for l, r := range scales {
			factors[i*leaves+l] = float32(r)
		}
		t.Known[i] = f.knows(doc)
	}
	for range cs {
		t.Stored = append(t.Stored, f.stored(lossy))
	}
	if f.Shortlists {
		return t, f.testApart(ctx, t, docs, factors, s, cs)
	}
	return t, f.testInBlocks(ctx, t, docs, factors, s, cs)
}

// testInBlocks gives t its scores, given the documents' factors by position and leaf.
func (f *Fold) testInBlocks(ctx context.Context, t *Test, docs []int, factors []float32, s problem.Settings, cs []float64) error {
	leaves, machines := len(f.form.Leaves), f.targets.Machines()
	all := make([]float32, len(cs)*len(docs)*machines)
	of := func(step, i int) []float32 { return all[(step*len(docs)+i)*machines:][:machines] }
	t.Score = func(step, i int, scores []float64) {
		for m, score := range of(step, i) {
			scores[m] = float64(score)
		}
	}
	var mu sync.Mutex
	reach := f.extent(nil).meanReach(f.form)
	return f.solve(ctx, s, cs, func(step int, b *block, solution learner.Solution) error {
		var dots simd.Row
		for i, doc := range docs {
			b.dot(&dots, doc, factors[i*leaves:][:leaves])
			for lane, x := range dots[:b.Lanes] {
				of(step, i)[b.first+lane] = x + float32(b.bias(lane))
			}
		}
		mu.Lock()
		defer mu.Unlock()
		t.Converged[step] = t.Converged[step] && solution.Converged
		b.markWeighty(t.Stored[step], reach)
		return nil
	})
}

func (f *Fold) knows(doc int) bool {
	for p := range f.parts {
		ids, _ := f.parts[p].row(&f.parts[p].Shared, doc)
		if slices.ContainsFunc(ids, func(id uint32) bool { return f.holds(p, int(id)) }) {
			return true
		}
	}
	return false
}

// holds reports whether a feature is one of the training documents'.
func (f *Fold) holds(p, id int) bool { return f.df[p][id] > 0 && f.parts[p].square[id] > 0 }

// Features returns the number of features in the training documents.
func (f *Fold) Features() int {
	n := 0
	for p := range f.parts {
		for id := range f.parts[p].square {
			n += simd.One[int](f.holds(p, id))
		}
	}
	return n
}
