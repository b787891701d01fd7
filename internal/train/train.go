package train

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/doccls/doccls/corpora"
	"github.com/doccls/doccls/internal/base/parallel"
	"github.com/doccls/doccls/internal/base/simd"
	"github.com/doccls/doccls/internal/kernel/expr"
	"github.com/doccls/doccls/internal/model"
	"github.com/doccls/doccls/internal/model/weights"
	"github.com/doccls/doccls/internal/train/dual"
	"github.com/doccls/doccls/internal/train/problem"
)

// A Job is a plan with what it takes to make a model of it.
type Job struct {
	Plan
	Compression weights.Compression
	// Validation, if there is any, takes the place of held-out training documents.
	Validation []corpora.Document
	// Answers is the most held-out answers to keep.
	Answers int
}

// Train fits the machines to all documents, and calibrates them.
func (d *Dataset) Train(ctx context.Context, job Job) (*model.Model, error) {
	all := d.All()
	r := &model.Model{
		Kernel: job.Kernel, Options: job.Settings.Options(), Lossy: job.Compression.Lossy,
		Labels: d.Labels, Counts: d.Counts(all), Multi: d.Targets.Multi, Documents: len(all),
	}
	var err error
	if r.Sizes, err = d.prepare(ctx, job.Plan); err != nil {
		return nil, err
	}

	// A few machines cannot keep all threads busy, so the final fit and the
	// held-out one then run side by side.
	final, trial, together := job, job, 1
	trial.Settings.Progress = nil
	tried := make(chan struct{})
	if threads := job.Settings.Threads; job.Form != nil && job.Validation == nil && threads > 1 && d.Targets.Machines() <= simd.MaxWidth*threads/2 {
		final.Settings.Threads, trial.Settings.Threads, together = threads-threads/2, threads/2, 2
		final.Settings.Late = parallel.Late{Threads: trial.Settings.Threads, Free: tried}
	}
	// Where the held-out fit leaves out a fifth, the final one is the longer, so
	// all threads share its preparation. On large data the two are alike.
	var finish fitter
	if len(all) <= 2*leastFolds*mostHeld {
		if finish, err = d.begin(ctx, all, job.Plan); err != nil {
			return nil, err
		}
	}
	err = parallel.For(ctx, together, 2, func(_, task int) (err error) {
		if task == 0 {
			if finish == nil {
				finish, err = d.begin(ctx, all, final.Plan)
			}
			if err == nil {
				r.Scorer, r.Outcomes, err = finish(final)
			}
			return err
		}
		defer close(tried)
		var held heldOut
		if job.Validation != nil {
			held.targets = TargetsOf(job.Validation, d.Labels, d.Targets.Multi)
			held.scores, held.known, err = ScoreAll(ctx, r.Scorer, job.Validation, d.Targets, job.Settings.Threads)
		} else {
			held, err = d.crossValidate(ctx, trial)
		}
		if err == nil {
			r.Calibration, r.HeldOut = Assess(held.scores, held.known, held.targets, job.Answers)
		}
		return err
	})
	if err != nil {
		return nil, err
	}
	if r.Scorer.Features() == 0 && job.Form != nil {
		return nil, errors.New("the kernel finds nothing to learn from: the documents hold none of its n-grams, or too few for min_df")
	}
	return r, nil
}

// prepare refuses a plan that cannot work, and does what all its fits share.
func (d *Dataset) prepare(ctx context.Context, p Plan) (expr.Sizes, error) {
	for _, field := range expr.Fields(p.Kernel) {
		if !slices.ContainsFunc(d.docs, func(doc corpora.Document) bool { _, ok := doc.Field(field); return ok }) {
			var names []string
			for _, f := range d.docs[0].Fields {
				names = append(names, f.Name)
			}
			return expr.Sizes{}, fmt.Errorf("no document has the field %q; the first has %q", field, names)
		}
	}
	if p.Form == nil {
		if err := dual.Check(ctx, p.Kernel, d.docs, d.Targets, p.Settings); err != nil {
			return expr.Sizes{}, err
		}
	} else if err := d.corpus.Index(ctx, p.Form.Leaves); err != nil {
		return expr.Sizes{}, err
	}
	return d.corpus.Sizes(ctx, p.Kernel)
}

// A fitter trains the machines of a job.
type fitter func(Job) (model.Scorer, []model.Outcome, error)

// begin does what can be done for a fit to some documents before its solver runs.
func (d *Dataset) begin(ctx context.Context, docs []int, p Plan) (fitter, error) {
	if p.Form == nil {
		return func(job Job) (model.Scorer, []model.Outcome, error) {
			return dual.Fit(ctx, p.Kernel, d.subset(docs), d.Targets.Subset(docs), job.Settings)
		}, nil
	}
	fold, err := d.corpus.Fold(ctx, p.Form, docs, d.Targets.Subset(docs), p.Settings.Threads)
	return func(job Job) (model.Scorer, []model.Outcome, error) {
		return fold.Train(ctx, job.Settings, job.Compression)
	}, err
}

// TargetsOf numbers the documents' labels by their place in labels, and leaves
// out the others.
func TargetsOf(docs []corpora.Document, labels []string, multi bool) problem.Targets {
	t := problem.Targets{Classes: len(labels), Of: make([][]int32, len(docs)), Multi: multi}
	for i, doc := range docs {
		for _, label := range doc.Labels {
			if c, ok := slices.BinarySearch(labels, label); ok {
				t.Of[i] = append(t.Of[i], int32(c))
			}
		}
		slices.Sort(t.Of[i])
		t.Of[i] = slices.Compact(t.Of[i])
	}
	return t
}

// heldOut is the scores of documents by machines that did not see them.
type heldOut struct {
	scores  [][]float64
	known   []bool
	targets problem.Targets
}

// A held-out part is a fifth of the documents, or about mostHeld if that is fewer.
const leastFolds, mostHeld = 5, 5000

// crossValidate holds out one fifth of the documents after another, until
// enough have been scored. On large data that is a single, smaller part.
func (d *Dataset) crossValidate(ctx context.Context, job Job) (heldOut, error) {
	all, enough := d.All(), 1000
	if d.Targets.Multi {
		enough = 5000 // each class needs a threshold of its own
	}
	var held heldOut
	var docs []int
	for _, fold := range d.Folds(all, max(leastFolds, len(all)/mostHeld), job.Settings.Seed) {
		train, test := d.around(all, fold)
		if len(test) == 0 || len(train) == 0 {
			continue
		}
		if job.Form == nil {
			// The cost of kernel rows is quadratic, so settle for less.
			enough = 200
			if most := max(2000, len(all)/3); len(train) > most {
				train, _ = d.HoldOut(train, 1-float64(most)/float64(len(train)), job.Settings.Seed)
			}
		}
		scores, known, err := d.score(ctx, train, test, job)
		if err != nil {
			return held, err
		}
		held.scores, held.known, docs = append(held.scores, scores...), append(held.known, known...), append(docs, test...)
		if len(docs) >= enough {
			break
		}
	}
	held.targets = d.Targets.Subset(docs)
	return held, nil
}

func (d *Dataset) score(ctx context.Context, train, test []int, job Job) ([][]float64, []bool, error) {
	// Pruning to a size can cost accuracy, which the held-out scores must show.
	if job.Compression.MaxSize > 0 {
		finish, err := d.begin(ctx, train, job.Plan)
		if err != nil {
			return nil, nil, err
		}
		scorer, _, err := finish(job)
		if err != nil {
			return nil, nil, err
		}
		return ScoreAll(ctx, scorer, d.subset(test), d.Targets, job.Settings.Threads)
	}
	trials, err := d.try(ctx, train, test, job.Plan)
	if err != nil {
		return nil, nil, err
	}
	return trials[0].Scores, trials[0].Known, nil
}
