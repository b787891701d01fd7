package train

import (
	"context"
	"errors"
	"math"
	"slices"

	"github.com/doccls/doccls/internal/base/parallel"
	"github.com/doccls/doccls/internal/train/learner"
	"github.com/doccls/doccls/internal/train/plan"
)

// choose returns the job's recipe, with what trial fits decide.
func (job Job) choose(ctx context.Context, src source) (plan.Recipe, error) {
	// Several labels a document are often matters of opinion, and the best C
	// then differs tenfold from one collection to the next.
	wantsC := src.Census().Multi && job.Kernel == "" && len(job.Cs) == 0 && job.Method() == learner.Default()
	if !job.Auto && !wantsC {
		return job.Recipe, nil
	}
	data, err := src.sample(ctx, job)
	switch {
	case !job.Auto && errors.Is(err, errSmallSample):
		return job.Recipe, nil
	case err != nil:
		return job.Recipe, err
	case job.Auto:
		return data.search(ctx, job.Recipe, job.Stage("searching"))
	}
	return data.chooseC(ctx, job.Recipe)
}

// A contest compares recipes on the same splits.
type contest struct {
	data   *Dataset
	splits []Split
}

// enter returns the best of a recipe's Cs, with its loss.
func (c contest) enter(ctx context.Context, r plan.Recipe) (best, loss float64, err error) {
	p, err := r.Resolve(c.data.census.Shape())
	if err != nil {
		return 0, 0, err
	}
	trials, err := c.data.Try(ctx, p, c.splits...)
	if err != nil {
		return 0, 0, err
	}
	losses := make([]float64, len(trials))
	err = parallel.For(ctx, p.Settings.Threads, len(trials), func(_, step int) error {
		losses[step] = c.data.loss(trials[step].Answers)
		return nil
	})
	loss = slices.Min(losses)
	return trials[slices.Index(losses, loss)].C, loss, err
}

// withBestC returns the recipe with the best of a path of Cs.
func (c contest) withBestC(ctx context.Context, r plan.Recipe, path []float64) (plan.Recipe, error) {
	r.Cs = path
	best, _, err := c.enter(ctx, r)
	r.Cs = []float64{best}
	return r, err
}

// chooseC returns the recipe with a C that suits labels from very noisy to clean.
func (d *Dataset) chooseC(ctx context.Context, r plan.Recipe) (plan.Recipe, error) {
	split := d.HoldOut(d.All(), 0.2, r.Seed+1)
	if len(split.Test) < 50 {
		return r, nil
	}
	return contest{d, []Split{split}}.withBestC(ctx, r, []float64{0.03, 0.1, 0.3, 1})
}

// searchFolds is the number of runs into which a search cuts each class.
const searchFolds = 4

// search looks for a better kernel and C than the default's, by
// cross-validation on the dataset alone and with a fixed list of trials. It
// keeps the recipe's Kernel or Cs if it has them, and searches only the rest.
func (d *Dataset) search(ctx context.Context, r plan.Recipe, progress func(done, total int)) (plan.Recipe, error) {
	all, shape := d.All(), d.census.Shape()
	c := contest{data: d}
	for i, fold := range d.runs(all, searchFolds) {
		if s := d.Around(all, fold); s.Usable() && (i%2 == 0 || !shape.Huge()) {
			c.splits = append(c.splits, s)
		}
	}
	start, err := r.Resolve(shape)
	if err != nil || len(c.splits) == 0 {
		return r, err
	}
	if start.ChoosesC { // kernels are compared at a C that suits the targets
		start, err = d.Choose(ctx, r, all)
		if err != nil {
			return r, err
		}
	}
	defer progress(1, 1)
	found, path := r, []float64{1. / 16, 1. / 4, 1, 4, 16, 64}
	found.Kernel, found.Cs = start.Kernel.String(), start.Cs
	if r.Kernel == "" && !shape.Numeric {
		if shape.Polymer == plan.NoPolymer && r.Schema.Vector == "" {
			found.Kernel, err = c.climb(ctx, found, plan.Blends(shape), progress)
		} else {
			found.Kernel, err = c.race(ctx, r)
		}
		if err != nil {
			return r, err
		}
		usual := start.Settings.C
		path = []float64{usual / 4, usual / 2, usual, usual * 2, usual * 4}
	}
	if start.ChoosesC { // the driver's race finds it anew
		found.Cs = nil
		return found, nil
	}
	if len(r.Cs) > 0 || !r.Method().TakesC {
		return found, nil
	}
	return c.withBestC(ctx, found, path)
}

// race returns the kernel that wins among a recipe's rivals.
func (c contest) race(ctx context.Context, r plan.Recipe) (string, error) {
	rivals, err := r.Rivals(c.data.census.Shape())
	if err != nil {
		return "", err
	}
	winner, _, err := c.data.race(ctx, rivals, c.splits)
	if err != nil {
		return "", err
	}
	return winner.Kernel.String(), nil
}

// climb starts from the best of some blends, makes each of the moves that helps,
// and returns the kernel that it ends on.
func (c contest) climb(ctx context.Context, r plan.Recipe, starts []plan.Blend, progress func(done, total int)) (string, error) {
	leader, least := starts[0], math.Inf(1)
	challenge := func(rival plan.Blend) error {
		r.Kernel = r.OverFields(rival.String())
		_, loss, err := c.enter(ctx, r)
		if loss < least {
			leader, least = rival, loss
		}
		return err
	}
	for _, start := range starts {
		if err := challenge(start); err != nil {
			return "", err
		}
	}
	done, total := 0, len(slices.Concat(plan.Moves...))+2
	for _, row := range plan.Moves {
		from := leader
		for _, move := range row {
			done++
			progress(done, total)
			rival := from
			move(&rival)
			if rival == from {
				continue
			}
			if err := challenge(rival); err != nil {
				return "", err
			}
		}
	}
	return r.OverFields(leader.String()), nil
}
