package experiment

import (
	"context"
	"fmt"
	"hash/crc32"
	"math"
	"slices"
	"sync"

	"github.com/doccls/doccls/internal/base/output"
	"github.com/doccls/doccls/internal/base/parallel"
	"github.com/doccls/doccls/internal/train"
)

// A task is the unit of work and of the journal: one family's path of C on a
// share of one split.
type task struct {
	split
	family Candidate
	cs     []float64
	share  float64
}

func (t task) key(data string) string {
	// Which documents a fold holds is part of it, so that trials on other splits are never mixed in.
	held := crc32.ChecksumIEEE(fmt.Append(nil, t.held))
	return fmt.Sprintf("%s: %s, C in %v, seed %d, fold %d (%x), share %v", data, t.family, t.cs, t.seed, t.fold, held, t.share)
}

// validate tries every candidate, and ranks them.
func (r run) validate(ctx context.Context, name string, data *train.Dataset, splits []split, training int) ([]Trial, []Rank, error) {
	// Slow and quick tasks alternate, which steadies the estimate of the time left.
	var tasks []task
	shares := slices.Compact(append(slices.Clone(r.design.LearningCurve), 1))
	for _, s := range splits {
		for _, family := range r.design.families() {
			for _, share := range slices.Backward(shares) {
				tasks = append(tasks, task{s, family, r.design.path(family), share})
			}
		}
	}
	r.Note(fmt.Sprintf("%s: %s on %s%s", name, output.Count(countTrials(tasks), "trial"),
		output.Count(training, "training document"), r.resuming(name, tasks)))
	outcomes, err := r.perform(ctx, name, "trials", data, tasks)
	if err != nil {
		return nil, nil, err
	}
	metric := metricNamed(r.design.Metric)
	ranking := rank(outcomes, len(data.Targets.Of), metric)
	if math.IsNaN(metric.Of(ranking[0].Scores)) {
		return nil, nil, fmt.Errorf(`%s needs held-out documents with a label and without it; add some, or change "metric"`, metric.Name)
	}

	if len(r.design.LearningCurve) == 0 && !metric.ofValues() {
		// The report still gets a curve, for less than the price of one fit.
		winner := task{split: splits[0], family: ranking[0].family()}
		if ranking[0].C > 0 {
			winner.cs = []float64{ranking[0].C}
		}
		tasks = nil
		for _, winner.share = range []float64{0.5, 0.25, 0.125} {
			tasks = append(tasks, winner)
		}
		curve, err := r.perform(ctx, name, "learning curve", data, tasks)
		if err != nil {
			return nil, nil, err
		}
		outcomes = append(outcomes, curve...)
	}
	trials := make([]Trial, len(outcomes))
	for i, o := range outcomes {
		trials[i] = o.Trial
	}
	return trials, ranking, nil
}

func countTrials(tasks []task) int {
	n := 0
	for _, t := range tasks {
		n += max(len(t.cs), 1)
	}
	return n
}

func (r run) resuming(name string, tasks []task) string {
	done := slices.DeleteFunc(slices.Clone(tasks), func(t task) bool { return r.journal.outcomes(t.key(name)) == nil })
	if len(done) == 0 {
		return ""
	}
	return fmt.Sprintf("; resuming with %s done", output.Thousands(countTrials(done)))
}

// perform runs the tasks that the journal lacks, and returns the outcomes of
// all in the tasks' order.
func (r run) perform(ctx context.Context, name, stage string, data *train.Dataset, tasks []task) ([]outcome, error) {
	stage = name + ": " + stage
	left := slices.DeleteFunc(slices.Clone(tasks), func(t task) bool { return r.journal.outcomes(t.key(name)) != nil })
	for _, t := range left {
		encoding := func(done, total int) { r.Progress(name+": encoding", done, total) }
		if err := data.Embed(ctx, r.design.recipe(t, 0).Encoders(), encoding); err != nil {
			return nil, err
		}
	}
	total := countTrials(tasks)
	done := total - countTrials(left)
	r.Progress(stage, done, total)

	// Whole tasks run side by side, since they share nothing that they write.
	// Cores that are left over go to the fits.
	workers := max(min(r.design.threads, len(left)), 1)
	var mu sync.Mutex
	err := parallel.For(ctx, workers, len(left), func(worker, i int) error {
		t := left[i]
		outcomes, err := try(ctx, data, t, r.design.recipe(t, (r.design.threads+worker)/workers))
		if err != nil {
			return fmt.Errorf("%s: %w", t.family, err)
		}
		mu.Lock()
		defer mu.Unlock()
		done += len(outcomes)
		r.Progress(stage, done, total)
		return r.journal.record(t.key(name), outcomes)
	})
	if err != nil {
		return nil, err
	}
	var all []outcome
	for _, t := range tasks {
		for _, o := range r.journal.outcomes(t.key(name)) {
			if o.held = t.held; len(o.Right)+len(o.Misses) != len(o.held) {
				return nil, r.journal.damaged()
			}
			all = append(all, o)
		}
	}
	return all, nil
}
