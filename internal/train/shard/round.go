package shard

import (
	"context"
	"slices"

	"github.com/doccls/doccls/internal/base/wire"
	"github.com/doccls/doccls/internal/train/learner"
	"github.com/doccls/doccls/internal/train/linear"
)

// A round is what every shard is told in one round of CoCoA+.
type round struct {
	Squares [][]float32
	// Weights are packed slices.
	Weights [][]byte
	Bias    []float64
	// Steps says, by machine, how much of the round before was accepted.
	Steps []float32
	Pass  linear.Pass
	// Sigma is CoCoA+'s σ′. If it is 0, shards propose nothing, and report the
	// weights that their coefficients make under Squares.
	Sigma float64
}

// A report is what a shard answers, beside its change to the weights.
type report struct {
	Sums   []learner.Sums
	Extent linear.Extent
	Total  []float64
}

// localPasses is how often a round goes over each shard. Moving weights costs
// much more than a pass, so the subproblem is solved well.
const localPasses = 4

// propose is a shard's part in a round. It keeps its coefficients and the change
// that it proposes for the next.
func (t *task) propose(ctx context.Context, group int, in pieces, emit emitter) error {
	var shard linear.Shard
	kept, err := t.readShard(&shard, in)
	if err != nil {
		return err
	}
	r, machines := &t.Round, t.targets().Machines()
	stream := linear.NewStream(t.form, t.targets(), r.Squares, 1)
	if err := stream.Load(ctx, &shard); err != nil {
		return err
	}
	coefficients := make([]float32, len(shard.Classes)*machines)
	change := slices.Clone(coefficients)
	if kept != nil {
		all := cut([][]float32{coefficients, change})
		for i, in := 0, wire.NewReader(kept); in.Len() > 0; i++ {
			if err := addSlice(all, piece{i + 1, wire.Get[uint8](in)}); err != nil {
				return err
			}
		}
		stream.Accept(coefficients, change, r.Steps)
		clear(change)
	}

	var answer report
	if r.Sigma == 0 {
		err = stream.Accumulate(ctx, coefficients)
		answer = report{Extent: stream.Extent(r.Pass.Trial), Total: stream.Total}
	} else {
		all := cut(stream.Weights())
		for i, b := range r.Weights {
			if err := addSlice(all, piece{i + 1, b}); err != nil {
				return err
			}
		}
		copy(stream.Bias, r.Bias)
		pass := r.Pass
		pass.Seed += uint64(group) << 8
		change, answer.Sums, err = stream.Propose(ctx, pass, r.Sigma, localPasses, coefficients)
	}
	if err != nil {
		return err
	}
	var w wire.Writer
	_ = emitSlices([][]float32{coefficients, change}, func(p piece) error { wire.Put(&w, p.bytes); return nil })
	if err := emit(piece{keptKey, w.Bytes}); err != nil {
		return err
	}
	if err := emitValue(0, answer, emit); err != nil {
		return err
	}
	return emitSlices(stream.Weights(), emit)
}

// solve is CoCoA+ (Ma et al. 2015). In each round, all K shards propose changes
// to their own α against the same weights, each counting its change σ′ times.
// The method adds the share γ = σ′/K of all changes, and converges for any γ
// from 1/K to 1. Here each machine takes the share, up to 1, that lowers its
// objective most, which is never worse.
//
// With σ′ = K, a round just mends the errors that all shards share, such as the
// bias's, and is slow on the rest. A smaller σ′ is fast on the rest, and
// overshoots those, which hardly shows in the objective but moves every score.
// So the two take turns, and a machine stops only after a round with σ′ = K.
func (c *Cluster) solve(ctx context.Context, t task, p fit) (*solution, error) {
	machines := t.targets().Machines()
	found := &solution{stream: linear.NewStream(t.form, t.targets(), p.squares, 1)}
	stream, change := found.stream, linear.NewStream(t.form, t.targets(), p.squares, 1)
	t.Step, t.Round = roundStep, round{Squares: p.squares, Steps: c.steps, Pass: linear.Pass{Trial: p.trial}}
	err := c.round(ctx, t, stream, func(r report) {
		found.extent.Add(r.Extent)
		for m, total := range r.Total {
			stream.Total[m] += total
		}
	})
	if err != nil {
		return nil, err
	}
	copy(stream.Bias, p.bias)
	pass := p.pass(found.extent)
	c.steps = make([]float32, machines)
	safe := float64(t.Groups)
	for n, sigma := 0, safe; ; n++ {
		pass.Seed = p.Seed + uint64(n)<<32
		t.Round = round{Squares: p.squares, Bias: stream.Bias, Steps: c.steps, Pass: pass, Sigma: sigma}
		_ = emitSlices(stream.Weights(), func(p piece) error {
			t.Round.Weights = append(t.Round.Weights, slices.Clone(p.bytes))
			return nil
		})
		for _, w := range change.Weights() {
			clear(w)
		}
		sums := make([]learner.Sums, machines)
		err := c.round(ctx, t, change, func(r report) {
			for m := range r.Sums {
				sums[m].Add(r.Sums[m])
			}
		})
		if err != nil {
			return nil, err
		}
		factor, settling := advance(stream, change, pass, sums, c.steps), pass
		if sigma == safe {
			sigma = min(max(sigma*factor, 1), safe)
		} else {
			sigma, settling.Running = safe, slices.Clone(pass.Running)
		}
		stream.Settle(settling, sums, p.Tolerance)
		p.report(n)
		if !slices.Contains(pass.Running, true) || n == learner.MostPasses {
			found.outcomes = stream.Outcomes(sums, pass.Running)
			return found, nil
		}
	}
}

// advance moves each machine to the least objective along the proposed change.
// It records the steps, brings sums up to date, and returns the factor by which
// σ′ would have to change for the best steps to be near 1.
func advance(stream, change *linear.Stream, pass linear.Pass, sums []learner.Sums, steps []float32) float64 {
	along, lengths := stream.Inner(change), change.Inner(change)
	var slopes, curvatures float64
	for m := range sums {
		s := &sums[m]
		slope := along[m] + float64(stream.Bias[m]*s.Total) + s.Cross - s.Change
		curvature := lengths[m] + float64(pass.Follow*s.Total*s.Total) + s.ChangeSquares
		steps[m] = 0
		if slope < 0 && curvature > 0 {
			steps[m] = float32(min(1, -slope/curvature))
			slopes, curvatures = slopes-slope, curvatures+curvature
		}
		step := float64(steps[m])
		stream.Total[m] += float64(step * s.Total)
		stream.Bias[m] += float64(pass.Follow * step * s.Total)
		s.Mass += float64(step * s.Change)
		s.Squares += float64(2*step*s.Cross) + float64(step*step*s.ChangeSquares)
	}
	stream.AddScaled(change, steps)
	if slopes == 0 {
		return 1
	}
	return curvatures / slopes
}

// round runs one round, and adds the shards' weights to those of a stream.
func (c *Cluster) round(ctx context.Context, t task, into *linear.Stream, visit func(report)) error {
	all := cut(into.Weights())
	for p, err := range c.reduce(ctx, t) {
		if err != nil {
			return err
		}
		if p.key != 0 {
			if err := addSlice(all, p); err != nil {
				return err
			}
			continue
		}
		var r report
		if err := decodeValue(p.bytes, &r); err != nil {
			return err
		}
		visit(r)
	}
	return nil
}
