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
	// On kernel rows, it is rowAnswers.
	raceAnswers, rowAnswers = 1000, 200
	// raceMargin is the share by which a plan must lower the loss to take the
	// lead. Less than that comes and goes with the seed.
	raceMargin = 0.02
	// valueMargin is the same for a squared error, most of which no kernel can remove.
	valueMargin = 0.005
)

// Choose returns the plan that training on some of the documents would follow
// for a recipe: the winner of a race among its rivals, inside those documents.
func (d *Dataset) Choose(ctx context.Context, r plan.Recipe, docs []int) (plan.Plan, error) {
	rivals, err := r.Rivals(d.Shape(docs))
	if err != nil {
		return plan.Plan{}, err
	}
	if err := d.census.CheckReads(rivals[0].Kernel); err != nil {
		return plan.Plan{}, err
	}
	if settled(rivals) {
		return rivals[0], nil
	}
	winner, _, err := d.race(ctx, rivals, d.raceSplits(rivals[0], docs))
	return winner, err
}

// settled reports whether rivals leave nothing to choose.
func settled(rivals []plan.Plan) bool { return len(rivals) == 1 && !rivals[0].ChoosesC }

// raceSplits returns the first of the splits that calibrate, so that the winner's
// fits serve for that too.
func (d *Dataset) raceSplits(p plan.Plan, docs []int) []Split {
	answers := raceAnswers
	if p.Form == nil {
		answers = rowAnswers
	}
	return firstSplits(slices.Values(d.calibrationSplits(p, docs)), answers)
}

// race tries the plans in turn on the same splits, each with its first C or one
// that it chooses. It returns the one with the least held-out loss, and its trial.
func (d *Dataset) race(ctx context.Context, plans []plan.Plan, splits []Split) (plan.Plan, Trial, error) {
	if err := d.corpus.Index(ctx, sharedLeaves(plans)); err != nil {
		return plan.Plan{}, Trial{}, err
	}
	margin := raceMargin
	if d.census.Regression() {
		margin = valueMargin
	}
	var best attempt
	leader := 0
	for i, p := range plans {
		if p.Follows && leader != i-1 {
			continue
		}
		c := p.Cs[0]
		if p.ChoosesC && i > 0 {
			c = best.trial.C
		}
		next, err := d.attempt(ctx, p, c, splits)
		if err != nil {
			return plan.Plan{}, Trial{}, err
		}
		if i == 0 || next.loss < (1-margin)*best.loss-next.noise {
			leader, best = i, next
		}
	}
	if winner := plans[leader]; !winner.ChoosesC { // it keeps its path of Cs
		return winner, best.trial, nil
	}
	return best.plan, best.trial, nil
}

// An attempt is a plan with one C, as held-out documents judge it.
type attempt struct {
	plan  plan.Plan
	trial Trial
	// loss and noise are those of [Dataset.raceLoss].
	loss, noise float64
}

// attempt tries a plan with c or, if the plan chooses its C, from there.
func (d *Dataset) attempt(ctx context.Context, p plan.Plan, c float64, splits []Split) (attempt, error) {
	if p.ChoosesC && len(splits) > 0 {
		return d.walk(ctx, p, c, splits)
	}
	tried, err := d.attempts(ctx, p, []float64{c}, splits)
	if err != nil {
		return attempt{}, err
	}
	return tried[0], nil
}

// attempts tries a plan with each of the rising cs.
func (d *Dataset) attempts(ctx context.Context, p plan.Plan, cs []float64, splits []Split) ([]attempt, error) {
	path := p
	path.Cs, path.Settings.Progress = cs, nil
	trials, err := d.Try(ctx, path, splits...)
	tried := make([]attempt, len(trials))
	for i, trial := range trials {
		p.Cs, p.Settings.C = []float64{trial.C}, trial.C
		loss, noise := d.raceLoss(trial.Answers, splits)
		tried[i] = attempt{p, trial, loss, noise}
	}
	return tried, err
}

// loss is the Brier score, or a regression's mean squared error.
func (d *Dataset) loss(a calibrate.Answers) float64 {
	if d.census.Regression() {
		return calibrate.SquaredError(a)
	}
	return calibrate.Brier(a)
}

// raceLoss is the loss or, for two classes of sequences, the share of
// pairs that are ranked wrongly. There the Brier score goes to the kernel that is
// surest of close relatives, and not to the one that finds distant ones.
// noise is what one document of the smaller class adds if it is ranked at random.
func (d *Dataset) raceLoss(a calibrate.Answers, splits []Split) (loss, noise float64) {
	if d.census.Shape().Polymer == plan.NoPolymer || d.Targets.Machines() > 1 || d.census.Regression() {
		return d.loss(a), 0
	}
	// Each split is ranked alone, since each fit has a bias of its own.
	first, smaller := 0, 0.0
	for _, s := range splits {
		ranking := metrics.NewRanking(d.Targets.Classes, math.MaxInt)
		for i := first; i < first+len(s.Test); i++ {
			ranking.Add(a.Targets.Of[i], 0, a.Rows[i].Scores)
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
