package train

import (
	"context"
	"math"
	"slices"

	"github.com/doccls/doccls/internal/kernel/expr"
	"github.com/doccls/doccls/internal/train/calibrate"
	"github.com/doccls/doccls/internal/train/metrics"
	"github.com/doccls/doccls/internal/train/plan"
)

const (
	// raceAnswers is how many held-out answers judge a race, if the data has them.
	raceAnswers = 1000
	// raceMargin is the share by which a plan must lower the loss to take the
	// lead. Less than that comes and goes with the seed.
	raceMargin = 0.02
)

// Choose returns the plan that training on some of the documents would follow
// for a recipe: the winner of a race among its rivals, inside those documents.
func (d *Dataset) Choose(ctx context.Context, r plan.Recipe, docs []int) (plan.Plan, error) {
	rivals, err := r.Rivals(d.Shape(docs))
	if err != nil {
		return plan.Plan{}, err
	}
	if len(rivals) == 1 {
		return rivals[0], nil
	}
	winner, _, err := d.race(ctx, rivals, d.raceSplits(rivals[0], docs))
	return winner, err
}

// raceSplits returns the first of the splits that calibrate, so that the winner's
// fits serve for that too.
func (d *Dataset) raceSplits(p plan.Plan, docs []int) []Split {
	return firstSplits(slices.Values(d.calibrationSplits(p, docs)), raceAnswers)
}

// race tries the plans in turn on the same splits, each with its first C. It
// returns the one with the least held-out loss, and its trial.
func (d *Dataset) race(ctx context.Context, plans []plan.Plan, splits []Split) (plan.Plan, Trial, error) {
	if err := d.corpus.Index(ctx, sharedLeaves(plans)); err != nil {
		return plan.Plan{}, Trial{}, err
	}
	var best Trial
	leader, least := 0, math.Inf(1)
	for i, p := range plans {
		if p.Follows && leader != i-1 {
			continue
		}
		p.Cs, p.Settings.Progress = p.Cs[:1], nil
		trials, err := d.Try(ctx, p, splits...)
		if err != nil {
			return plan.Plan{}, Trial{}, err
		}
		loss, noise := d.raceLoss(trials[0].Answers, splits)
		if i == 0 || loss < (1-raceMargin)*least-noise {
			leader, least, best = i, loss, trials[0]
		}
	}
	return plans[leader], best, nil
}

// raceLoss is the Brier score or, for two classes of sequences, the share of
// pairs that are ranked wrongly. There the Brier score goes to the kernel that is
// surest of close relatives, and not to the one that finds distant ones.
// noise is what one document of the smaller class adds if it is ranked at random.
func (d *Dataset) raceLoss(a calibrate.Answers, splits []Split) (loss, noise float64) {
	if d.census.Shape().Polymer == plan.NoPolymer || d.Targets.Machines() > 1 {
		return calibrate.Brier(a), 0
	}
	// Each split is ranked alone, since each fit has a bias of its own.
	first, smaller := 0, 0.0
	for _, s := range splits {
		ranking := metrics.NewRanking(d.Targets.Classes, math.MaxInt)
		for i := first; i < first+len(s.Test); i++ {
			ranking.Add(a.Targets.Of[i], 0, a.Scores[i])
		}
		first += len(s.Test)
		if _, separation := ranking.Separations(); separation != nil {
			weight := float64(slices.Min(d.Counts(s.Test)))
			loss, smaller = loss+float64(weight*(1-separation.ROCAUC)), smaller+weight
		}
	}
	smaller = max(1, smaller)
	return loss / smaller, 0.5 / smaller
}

// sharedLeaves returns the leaves of the plans that are sure to be tried. Indexed
// together, those that differ only in their weights are extracted once.
func sharedLeaves(plans []plan.Plan) (leaves []expr.Leaf) {
	for _, p := range plans {
		if p.Form != nil && !p.Follows {
			leaves = slices.Concat(leaves, p.Form.Leaves)
		}
	}
	return leaves
}
