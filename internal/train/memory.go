package train

import (
	"context"

	"github.com/doccls/doccls/internal/model"
	"github.com/doccls/doccls/internal/train/calibrate"
	"github.com/doccls/doccls/internal/train/dual"
	"github.com/doccls/doccls/internal/train/plan"
)

// Census describes the documents.
func (d *Dataset) Census() *plan.Census { return d.census }

func (d *Dataset) sample(context.Context, Job) (*Dataset, error) { return d, nil }

// extract races the plans if they leave a choice. It refuses a plan that cannot be
// afforded, and indexes the n-grams of one that can.
func (d *Dataset) extract(ctx context.Context, plans []plan.Plan, _ bool) (_ extraction, _ plan.Plan, err error) {
	x := inMemory{data: d, plan: plans[0]}
	if x.plan.Form == nil {
		err = dual.Check(ctx, x.plan.Kernel, d.docs, d.Targets, x.plan.Settings)
	}
	if err == nil && !settled(plans) {
		x.raced = d.raceSplits(x.plan, d.All())
		x.plan, x.trial, err = d.race(ctx, plans, x.raced)
	}
	if err == nil && x.plan.Form != nil {
		err = d.corpus.Index(ctx, x.plan.Form.Leaves)
	}
	return x, x.plan, err
}

// inMemory is the extraction of a Dataset.
type inMemory struct {
	data *Dataset
	plan plan.Plan
	// raced are the splits on which a race has tried the plan, with that trial.
	raced []Split
	trial Trial
}

func (x inMemory) holdOut(ctx context.Context) (calibrate.Answers, error) {
	splits := x.data.calibrationSplits(x.plan, x.data.All())
	trials, err := x.data.Try(ctx, x.half(0), splits[min(len(x.raced), len(splits)):]...)
	if err != nil {
		return calibrate.Answers{}, err
	}
	x.trial.Append(trials[0].Answers)
	return x.trial.Answers, nil
}

func (x inMemory) fitAll(ctx context.Context, m *model.Model) (err error) {
	if m.Sizes, err = x.data.corpus.Sizes(ctx, x.plan.Kernel); err != nil {
		return err
	}
	m.Scorer, m.Outcomes, err = x.data.Fit(ctx, x.half(1), x.data.All())
	return err
}

// half returns the plan with its progress counted as the first (0) or the
// second (1) half of the whole.
func (x inMemory) half(which int) plan.Plan {
	const steps = 500
	p, whole := x.plan, x.plan.Settings.Progress
	p.Settings.Progress = func(done, total int) { whole(which*steps+done*steps/max(1, total), 2*steps) }
	return p
}
