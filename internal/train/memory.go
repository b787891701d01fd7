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

// extract refuses a plan that cannot be afforded, and indexes its n-grams.
func (d *Dataset) extract(ctx context.Context, p plan.Plan, _ bool) (_ extraction, err error) {
	if p.Form == nil {
		err = dual.Check(ctx, p.Kernel, d.docs, d.Targets, p.Settings)
	} else {
		err = d.corpus.Index(ctx, p.Form.Leaves)
	}
	return inMemory{d, p}, err
}

// inMemory is the extraction of a Dataset.
type inMemory struct {
	data *Dataset
	plan plan.Plan
}

func (x inMemory) holdOut(ctx context.Context) (calibrate.Answers, error) {
	trials, err := x.data.Try(ctx, x.half(0), x.data.calibrationSplits(x.plan)...)
	if err != nil {
		return calibrate.Answers{}, err
	}
	return trials[0].Answers, nil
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
