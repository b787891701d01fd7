package linear

import (
	"context"
	"slices"

	"github.com/doccls/doccls/internal/base/parallel"
	"github.com/doccls/doccls/internal/base/simd"
	"github.com/doccls/doccls/internal/train/learner"
	"github.com/doccls/doccls/internal/train/problem"
)

// A Pass says how to go once over a shard, in a [learner.Descent].
type Pass struct {
	// Ridge and Follow are those of the descent.
	Ridge, Follow float64
	// Weights gives each machine's problem.Targets.PositiveWeight.
	Weights []float64
	// Running says which machines still move.
	Running []bool
	// Trial leaves out the held documents.
	Trial bool
	Seed  uint64
}

func (p Pass) descent() learner.Descent { return learner.Descent{Ridge: p.Ridge, Follow: p.Follow} }

// Settle is [learner.Descent.Settle], after a pass over all shards.
func (s *Stream) Settle(p Pass, sums []learner.Sums, tolerance float64) bool {
	return p.descent().Settle(sums, s.Bias, s.Total, tolerance, p.Running)
}

// each runs do on every block, with its part of the current shard's coefficients.
func (s *Stream) each(ctx context.Context, coefficients []float32, do func(b *block) error) error {
	docs := len(s.fold.train)
	return parallel.For(ctx, s.threads, len(s.blocks), func(_, i int) error {
		b := &s.blocks[i]
		b.Coefficients = coefficients[b.first*docs:][:b.Lanes*docs]
		copy(b.Bias[:b.Lanes], s.Bias[b.first:])
		copy(b.Total[:b.Lanes], s.Total[b.first:])
		err := do(b)
		copy(s.Bias[b.first:], b.Bias[:b.Lanes])
		copy(s.Total[b.first:], b.Total[:b.Lanes])
		return err
	})
}

// Accumulate adds the current shard's vectors, times their coefficients, to the
// weights, and the coefficients to Total.
func (s *Stream) Accumulate(ctx context.Context, coefficients []float32) error {
	return s.each(ctx, coefficients, func(b *block) error {
		var step simd.Row
		for i := range b.train {
			own := b.Coefficients[i*b.Lanes:][:b.Lanes]
			copy(step[:], own)
			if step != (simd.Row{}) {
				clear(own) // Move puts them back
				b.Move(&step, i, 0)
			}
		}
		return nil
	})
}

// Sweep makes one pass of dual coordinate descent over the current shard, and
// changes its coefficients: one for each document and machine.
func (s *Stream) Sweep(ctx context.Context, p Pass, coefficients []float32) ([]learner.Sums, error) {
	sums := make([]learner.Sums, len(s.Bias))
	docs := problem.NewOrder(len(s.fold.train), p.Seed).Next()
	if p.Trial {
		docs = slices.DeleteFunc(docs, func(i int) bool { return s.held[i] })
	}
	return sums, s.each(ctx, coefficients, func(b *block) error {
		running, sums := p.Running[b.first:][:b.Lanes], sums[b.first:][:b.Lanes]
		copy(b.PositiveWeight[:b.Lanes], p.Weights[b.first:])
		err := p.descent().Sweep(ctx, &b.Block, docs, running, sums)
		p.descent().Measure(&b.Block, sums)
		return err
	})
}

// Propose solves, in a number of passes, the current shard's CoCoA+ subproblem
// (Ma et al. 2015): the SVM's dual in this shard's α alone, with each change
// counting sigma times in the kernel, to leave room for other shards' changes.
// It returns the change to the coefficients, and replaces the weights with the
// change that this makes to them. The shard must be loaded again afterwards.
//
// The sums' gradients are those of the first pass; their Mass and Squares are
// from before the change.
func (s *Stream) Propose(ctx context.Context, p Pass, sigma float64, passes int, coefficients []float32) ([]float32, []learner.Sums, error) {
	f, change := &s.fold, slices.Clone(coefficients)
	for i := range f.parts {
		scales := slices.Clone(f.parts[i].square)
		for id := range scales {
			scales[id] *= float32(sigma)
		}
		s.setScales(i, scales)
	}
	for i := range f.diagonal {
		f.diagonal[i] *= sigma
	}
	p.Follow *= sigma
	sums := make([]learner.Sums, len(s.Bias))
	for pass := range passes {
		p.Seed++
		found, err := s.Sweep(ctx, p, change)
		if err != nil {
			return nil, nil, err
		}
		for m := range sums {
			if pass == 0 {
				// Steps are about sigma times shorter than on one machine. They take α
				// near 0 and not onto it, so a gradient counts only as far as α follows.
				sums[m] = learner.Sums{High: found[m].Followed, Low: found[m].Low, Gain: sigma * found[m].Gain}
			}
			sums[m].Support = found[m].Support
		}
	}
	for i := range f.parts {
		s.setScales(i, f.parts[i].square)
	}
	for _, w := range s.Weights() {
		clear(w)
	}
	s.eachCoefficient(func(at, m int, y float64) {
		change[at] -= coefficients[at]
		alpha, d, sum := y*float64(coefficients[at]), y*float64(change[at]), &sums[m]
		ridge := p.descent().RidgeOf(y, p.Weights[m])
		sum.Mass += alpha
		sum.Squares += float64(alpha * alpha * ridge)
		sum.Change += d
		sum.Cross += float64(alpha * d * ridge)
		sum.ChangeSquares += float64(d * d * ridge)
		sum.Total += float64(change[at])
	})
	return change, sums, s.Accumulate(ctx, change)
}

// setScales sets what stands for a part's s² when weights are added to.
func (s *Stream) setScales(p int, scales []float32) {
	for i := range s.blocks {
		s.blocks[i].weights[p].Scales = scales
	}
}

// Accept adds a proposed change to the current shard's coefficients, times a
// step of at most 1 for each machine.
func (s *Stream) Accept(coefficients, change, steps []float32) {
	s.eachCoefficient(func(at, m int, _ float64) { coefficients[at] += float32(steps[m] * change[at]) })
}

// eachCoefficient visits each place in the current shard's coefficients, with
// its machine and the document's sign there.
func (s *Stream) eachCoefficient(visit func(at, m int, y float64)) {
	at := 0
	for k := range s.blocks {
		b := &s.blocks[k]
		for i := range b.train {
			for lane := range b.Lanes {
				visit(at, b.first+lane, b.Sign(i, lane))
				at++
			}
		}
	}
}
