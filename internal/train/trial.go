package train

import (
	"context"
	"fmt"
	"slices"
	"time"

	"github.com/doccls/doccls/corpora"
	"github.com/doccls/doccls/internal/base/parallel"
	"github.com/doccls/doccls/internal/model"
	"github.com/doccls/doccls/internal/train/dual"
	"github.com/doccls/doccls/internal/train/problem"
)

// A Trial is one fit, and what it makes of documents that it did not see.
type Trial struct {
	Kernel string
	C      float64
	// Scores are by test document and class, before calibration.
	Scores [][]float64
	// Known says which test documents gave any evidence.
	Known    []bool
	Features int
	// Bytes is the size of the support vectors, or of the weights at 32 bits each.
	Bytes     int64
	Converged bool
	// Elapsed is the trial's share of the time, without the indexing that trials share.
	Elapsed time.Duration
}

// Try trains on some documents and scores others, once for each C. Everything
// that is learned comes from train alone.
func (d *Dataset) Try(ctx context.Context, train, test []int, r Recipe) ([]Trial, error) {
	plan, err := r.Resolve(d.Shape(train))
	if err != nil {
		return nil, err
	}
	return d.try(ctx, train, test, plan)
}

func (d *Dataset) try(ctx context.Context, train, test []int, p Plan) ([]Trial, error) {
	if len(train) == 0 {
		return nil, ErrNoDocuments
	}
	trials := make([]Trial, len(p.Cs))
	for i, c := range p.Cs {
		trials[i] = Trial{Kernel: p.Kernel.String(), C: c}
	}
	if p.Form == nil {
		return trials, d.tryRows(ctx, train, test, p, trials)
	}
	if err := d.corpus.Index(ctx, p.Form.Leaves); err != nil {
		return nil, err
	}
	start := time.Now()
	fold, err := d.corpus.Fold(ctx, p.Form, train, d.Targets.Subset(train), p.Settings.Threads)
	if err != nil {
		return nil, err
	}
	result, err := fold.Test(ctx, test, p.Settings, p.Cs)
	if err != nil {
		return nil, err
	}
	machines, features := d.Targets.Machines(), fold.Features()
	for i := range trials {
		t := &trials[i]
		t.Scores, t.Known, t.Converged = table(len(test), d.Targets.Classes), result.Known, result.Converged[i]
		t.Features, t.Bytes = features, int64(features)*int64(12+4*machines)
		for doc, row := range t.Scores {
			for m, s := range result.Scores[i][doc*machines:][:machines] {
				row[m] = float64(s)
			}
			model.ClassScores(row, machines)
		}
		t.Elapsed = time.Since(start) / time.Duration(len(trials))
	}
	return trials, nil
}

func (d *Dataset) tryRows(ctx context.Context, train, test []int, p Plan, trials []Trial) error {
	for i := range trials {
		t, start := &trials[i], time.Now()
		p.Settings.C = t.C
		scorer, outcomes, err := dual.Fit(ctx, p.Kernel, d.subset(train), d.Targets.Subset(train), p.Settings)
		if err != nil {
			return err
		}
		if t.Scores, t.Known, err = ScoreAll(ctx, scorer, d.subset(test), d.Targets, p.Settings.Threads); err != nil {
			return err
		}
		t.Converged = !slices.ContainsFunc(outcomes, func(o model.Outcome) bool { return !o.Converged })
		t.Features, t.Bytes, t.Elapsed = scorer.Features(), int64(len(scorer.Bytes())), time.Since(start)
	}
	return nil
}

// ScoreAll returns each document's score for each of t's classes, and whether
// it gave any evidence.
func ScoreAll(ctx context.Context, scorer model.Scorer, docs []corpora.Document, t problem.Targets, threads int) ([][]float64, []bool, error) {
	scores, known := table(len(docs), t.Classes), make([]bool, len(docs))
	return scores, known, parallel.For(ctx, threads, len(docs), func(_, i int) error {
		evidence, err := scorer.Score(docs[i], scores[i][:t.Machines()])
		if err != nil {
			return fmt.Errorf("%s: %w", name(docs[i], i), err)
		}
		model.ClassScores(scores[i], t.Machines())
		known[i] = evidence == model.Known
		return nil
	})
}

func table(rows, columns int) [][]float64 {
	return slices.Collect(slices.Chunk(make([]float64, rows*columns), columns))
}
