package linear

import (
	"context"
	"slices"

	"github.com/doccls/doccls/internal/base/simd"
	"github.com/doccls/doccls/internal/model"
	"github.com/doccls/doccls/internal/model/weights"
	"github.com/doccls/doccls/internal/train/learner"
	"github.com/doccls/doccls/internal/train/problem"
)

// Train trains all machines, and packs their weights.
func (f *Fold) Train(ctx context.Context, s problem.Settings, c weights.Compression) (*weights.Model, []model.Outcome, error) {
	learned := weights.Learned{Form: f.form, Documents: len(f.train), Reach: f.extent(nil).meanReach(f.form), Unseen: f.unseen(len(f.train))}
	learn := f.learnInBlocks
	if f.Shortlists {
		learn = f.learnApart
	}
	outcomes, err := learn(ctx, &learned, s, c.Lossy)
	if err != nil {
		return nil, nil, err
	}
	model, err := weights.Pack(ctx, learned, c, s.Threads)
	return model, outcomes, err
}

// learnInBlocks gives learned its biases and pieces.
func (f *Fold) learnInBlocks(ctx context.Context, learned *weights.Learned, s problem.Settings, lossy bool) ([]model.Outcome, error) {
	machines, pieces := f.targets.Machines(), f.pieces(func(part *part) int { return part.Common })
	learned.Bias = make([]float64, machines)
	outcomes := make([]model.Outcome, machines)
	harvests := make([]*harvest, (machines+simd.Lanes-1)/simd.Lanes)
	// Threads that have no block of their own help with the harvest.
	helpers := max(1, s.Threads/(len(blockBounds(machines, s.Threads))-1))
	err := f.solve(ctx, s, []float64{s.C}, func(_ int, b *block, solution learner.Solution) error {
		h, err := b.harvest(ctx, helpers, pieces, lossy, learned.Reach)
		harvests[b.first/simd.Lanes] = h
		for lane := range b.Lanes {
			learned.Bias[b.first+lane] = b.bias(lane)
		}
		copy(outcomes[b.first:], solution.Outcomes(h.squaredNorms[:]))
		return err
	})
	if err != nil {
		return nil, err
	}
	harvests = slices.DeleteFunc(harvests, func(h *harvest) bool { return h == nil })
	for i, at := range pieces {
		learned.Pieces = append(learned.Pieces, weights.Piece{Table: at.part, Features: f.common(i, at, harvests)})
	}
	for p := range f.parts {
		if part := &f.parts[p]; len(part.Single.IDs) > 0 {
			learned.Pieces = append(learned.Pieces, weights.Piece{Table: p, Features: f.single(part, harvests)})
		}
	}
	return outcomes, nil
}
