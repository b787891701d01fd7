package linear

import (
	"context"
	"math"
	"slices"

	"github.com/doccls/doccls/internal/base/parallel"
	"github.com/doccls/doccls/internal/base/simd"
	"github.com/doccls/doccls/internal/train/problem"
)

// A Pass says how to go once over a shard, for the problem of descend.
type Pass struct {
	// Ridge is 1/2C, and Follow the share of a step that the bias takes.
	Ridge, Follow float64
	// Weights gives each machine's problem.Targets.PositiveWeight.
	Weights []float64
	// Running says which machines still move.
	Running []bool
	// Trial leaves out the held documents.
	Trial bool
	Seed  uint64
}

// ridge returns what the loss adds to K(x,x) of a document with the sign y.
func (p *Pass) ridge(machine int, y float64) float64 {
	if y > 0 {
		return p.Ridge / p.Weights[machine]
	}
	return p.Ridge
}

// Sums describe one machine's pass over some documents.
type Sums struct {
	// High and Low bound the projected gradients, and Gain is the objective's fall.
	High, Low, Gain float64
	// Afterwards: Σα, Σρα² with ρ the ridge, and the number of α above 0.
	Mass, Squares float64
	Support       int
	// For a proposed change d to α: Σd, Σραd, Σρd² and Σdy.
	Change, Cross, ChangeSquares, Total float64
}

// Add adds the sums of other documents.
func (s *Sums) Add(o Sums) {
	*s = Sums{
		max(s.High, o.High), min(s.Low, o.Low), s.Gain + o.Gain, s.Mass + o.Mass, s.Squares + o.Squares, s.Support + o.Support,
		s.Change + o.Change, s.Cross + o.Cross, s.ChangeSquares + o.ChangeSquares, s.Total + o.Total,
	}
}

// Settle ends a pass over all shards: it stops each machine that has converged,
// by the rule of descend, and moves the others' bias towards Σαy. It reports
// whether any still runs.
func (s *Stream) Settle(p Pass, sums []Sums, tolerance float64) bool {
	gain, mass := make([]float64, len(sums)), make([]float64, len(sums))
	for m, sum := range sums {
		gain[m], mass[m] = sum.Gain, sum.Mass
	}
	var done bool
	for m, sum := range sums {
		lag := float64(p.Follow * (s.Total[m] - s.Bias[m]))
		if tolerance > 0 {
			done = max(sum.High-sum.Low, math.Abs(lag)) <= max(tolerance, leastTolerance)
		} else if m%simd.Lanes == 0 {
			done = stalled(gain[m:], mass[m:])
		}
		if p.Running[m] = p.Running[m] && !done; p.Running[m] {
			s.Bias[m] += lag
		}
	}
	return slices.Contains(p.Running, true)
}

// each runs do on every block, with its part of the current shard's coefficients.
func (s *Stream) each(ctx context.Context, coefficients []float32, do func(b *block) error) error {
	docs := len(s.fold.train)
	return parallel.For(ctx, s.threads, len(s.blocks), func(_, i int) error {
		b := &s.blocks[i]
		b.coefficients = coefficients[b.first*docs:][:b.lanes*docs]
		copy(b.bias[:b.lanes], s.Bias[b.first:])
		copy(b.total[:b.lanes], s.Total[b.first:])
		err := do(b)
		copy(s.Bias[b.first:], b.bias[:b.lanes])
		copy(s.Total[b.first:], b.total[:b.lanes])
		return err
	})
}

// Accumulate adds the current shard's vectors, times their coefficients, to the
// weights, and the coefficients to Total.
func (s *Stream) Accumulate(ctx context.Context, coefficients []float32) error {
	return s.each(ctx, coefficients, func(b *block) error {
		for i := range b.train {
			var step simd.Row
			own := b.coefficients[i*b.lanes:][:b.lanes]
			if copy(step[:], own); step != (simd.Row{}) {
				clear(own) // add puts them back
				b.add(&step, i, 0)
			}
		}
		return nil
	})
}

// Sweep makes one pass of dual coordinate descent over the current shard, and
// changes its coefficients: one for each document and machine.
func (s *Stream) Sweep(ctx context.Context, p Pass, coefficients []float32) ([]Sums, error) {
	sums := make([]Sums, len(s.Bias))
	docs := problem.NewOrder(len(s.fold.train), p.Seed).Next()
	return sums, s.each(ctx, coefficients, func(b *block) error {
		running, sums := p.Running[b.first:][:b.lanes], sums[b.first:][:b.lanes]
		if slices.Contains(running, true) {
			for n, i := range docs {
				if n%batch == 0 && ctx.Err() != nil {
					return ctx.Err()
				}
				if b.prefetch(docs[n:]); !p.Trial || !s.held[i] {
					b.relax(i, &p, running, sums)
				}
			}
		}
		for at, c := range b.coefficients {
			if alpha, sum := math.Abs(float64(c)), &sums[at%b.lanes]; alpha != 0 {
				sum.Mass, sum.Squares, sum.Support = sum.Mass+alpha, sum.Squares+float64(alpha*alpha*p.ridge(b.first+at%b.lanes, float64(c))), sum.Support+1
			}
		}
		return nil
	})
}

// relax gives one document the best α in each running lane.
func (b *block) relax(i int, p *Pass, running []bool, sums []Sums) {
	var dots, step simd.Row
	b.dot(&dots, i, b.factorsOf(i))
	moved := false
	for lane, runs := range running {
		y := b.sign(i, lane)
		alpha := y * float64(b.coefficients[i*b.lanes+lane])
		ridge := p.ridge(b.first+lane, y)
		gradient := float64(y*b.score(&dots, i, lane)) - 1 + float64(alpha*ridge)
		if !runs || alpha == 0 && gradient >= 0 {
			continue
		}
		curvature := b.diagonal[i] + p.Follow + ridge
		change := max(-alpha, -gradient/curvature)
		// A gradient counts only as far as α can follow it, since a shortened
		// step takes α near 0 and not onto it.
		sum := &sums[lane]
		sum.High, sum.Low = max(sum.High, -change*curvature), min(sum.Low, gradient)
		sum.Gain -= float64(change * (gradient + float64(change*curvature/2)))
		step[lane], moved = float32(y*change), true
	}
	if moved {
		b.add(&step, i, p.Follow)
	}
}

// Propose solves, in a number of passes, the current shard's CoCoA+ subproblem
// (Ma et al. 2015): the SVM's dual in this shard's α alone, with each change
// counting sigma times in the kernel, to leave room for other shards' changes.
// It returns the change to the coefficients, and replaces the weights with the
// change that this makes to them. The shard must be loaded again afterwards.
//
// The sums' gradients are those of the first pass; their Mass and Squares are
// from before the change.
func (s *Stream) Propose(ctx context.Context, p Pass, sigma float64, passes int, coefficients []float32) ([]float32, []Sums, error) {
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
	sums := make([]Sums, len(s.Bias))
	for pass := range passes {
		p.Seed++
		found, err := s.Sweep(ctx, p, change)
		if err != nil {
			return nil, nil, err
		}
		for m := range sums {
			if pass == 0 {
				// Steps are about sigma times shorter than on one machine.
				sums[m] = Sums{High: found[m].High, Low: found[m].Low, Gain: sigma * found[m].Gain}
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
		ridge := p.ridge(m, y)
		sum.Mass, sum.Squares = sum.Mass+alpha, sum.Squares+float64(alpha*alpha*ridge)
		sum.Change, sum.Cross, sum.ChangeSquares = sum.Change+d, sum.Cross+float64(alpha*d*ridge), sum.ChangeSquares+float64(d*d*ridge)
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
			for lane := range b.lanes {
				visit(at, b.first+lane, b.sign(i, lane))
				at++
			}
		}
	}
}
