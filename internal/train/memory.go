package train

import (
	"context"

	"github.com/doccls/doccls/internal/model"
	"github.com/doccls/doccls/internal/train/calibrate"
	"github.com/doccls/doccls/internal/train/dual"
	"github.com/doccls/doccls/internal/train/plan"
	"github.com/doccls/doccls/internal/train/problem"
)

// Census describes the documents.
func (d *Dataset) Census() *plan.Census { return d.census }

// sample refuses a plan that cannot be afforded, before any time goes to a choice.
func (d *Dataset) sample(ctx context.Context, _ Job, p plan.Plan, _ plan.Search) (*Dataset, error) {
	if p.Form == nil {
		return d, dual.Check(ctx, p.Kernel, d.docs, d.Targets, p.Settings)
	}
	return d, nil
}

// extract indexes the plan's n-grams.
func (d *Dataset) extract(ctx context.Context, c choice, holdOut bool) (extraction, error) {
	x := inMemory{data: d, choice: c, halves: problem.NewMeter(c.Settings.Progress).Tasks(2)}
	if c.Form == nil {
		return x, nil
	}
	// Several held-out fits fill the threads among themselves.
	oneLeft := len(c.splits)-len(c.tried) == 1
	if c.splits == nil {
		oneLeft = d.task.wanted(d, c.Plan, d.All()) <= len(d.docs)/foldsOf(len(d.docs))
	}
	x.together = holdOut && oneLeft && d.abreast(c.Plan) > 1
	return x, d.corpus.Index(ctx, c.Form.Leaves)
}

// inMemory is the extraction of a Dataset.
type inMemory struct {
	data *Dataset
	choice
	// halves take the progress of the held-out fits, and of the final one.
	halves   []func(share float64)
	together bool
}

func (x inMemory) abreast() bool { return x.together }

func (x inMemory) holdOut(ctx context.Context) (calibrate.Answers, *calibrate.Latest, error) {
	if x.splits == nil {
		x.splits = x.data.calibrationSplits(x.Plan, x.data.All(), 0)
	}
	trials, err := x.data.Try(ctx, x.half(0), x.splits[len(x.tried):]...)
	if err != nil {
		return calibrate.Answers{}, nil, err
	}
	x.trial.add(nil, trials[0])
	answers, err := x.data.Recognise(ctx, x.half(0), x.trial, x.splits...)
	if err != nil {
		return answers, nil, err
	}
	return x.data.againstLatest(ctx, x.half(0), answers)
}

func (x inMemory) fitAll(ctx context.Context, m *model.Model) (err error) {
	if m.Sizes, err = x.data.corpus.Sizes(ctx, x.Kernel); err != nil {
		return err
	}
	m.Scorer, m.Outcomes, err = x.data.Fit(ctx, x.half(1), x.data.All())
	return err
}

// half returns the plan for the held-out fits (0) or the final one (1), with
// their share of the progress and of the threads.
func (x inMemory) half(which int) plan.Plan {
	p := x.Plan
	p.Settings.Progress = func(done, total int) { x.halves[which](float64(done) / float64(max(1, total))) }
	if x.together {
		p.Settings.Threads = (p.Settings.Threads + which) / 2
	}
	return p
}
