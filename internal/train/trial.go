package train

import (
	"context"
	"fmt"
	"math"
	"slices"
	"time"

	"github.com/doccls/doccls/internal/base/parallel"
	"github.com/doccls/doccls/internal/document"
	"github.com/doccls/doccls/internal/feature/grams"
	"github.com/doccls/doccls/internal/kernel/embedding"
	"github.com/doccls/doccls/internal/model"
	"github.com/doccls/doccls/internal/train/calibrate"
	"github.com/doccls/doccls/internal/train/dual"
	"github.com/doccls/doccls/internal/train/linear"
	"github.com/doccls/doccls/internal/train/plan"
	"github.com/doccls/doccls/internal/train/problem"
)

// A Trial is what the fits for one C make of documents that they did not see.
type Trial struct {
	C float64
	// Docs are the test documents, split after split, and Answers their scores.
	Docs []int
	calibrate.Answers
	// Converged says whether every machine of every fit did.
	Converged bool
	// Features and Bytes are those of the largest fit. Bytes is the size of the
	// support vectors, or of the weights at 32 bits each.
	Features int
	Bytes    int64
	// Elapsed is the trial's share of the time, without the extraction that trials share.
	Elapsed time.Duration

	// stored is by split, where the Answers have no Shares yet.
	stored []linear.Stored
}

// Try fits the plan to each split's training documents and scores its test
// documents. It returns one trial for each of the plan's Cs. Everything that is
// learned comes from the training side alone.
//
// Before calls that run side by side, call [Dataset.Embed].
func (d *Dataset) Try(ctx context.Context, p plan.Plan, splits ...Split) ([]Trial, error) {
	if err := d.Embed(ctx, embedding.Of(p.Kernel), nil); err != nil {
		return nil, err
	}
	together := max(1, min(d.abreast(p), len(splits)))
	one := p
	one.Settings.Threads, one.Settings.Progress = p.Settings.Threads/together, nil
	bySplit := make([][]Trial, len(splits))
	progress := problem.NewMeter(p.Settings.Progress).Tasks(len(splits))
	err := parallel.For(ctx, together, len(splits), func(_, i int) (err error) {
		bySplit[i], err = d.try(ctx, one, splits[i])
		progress[i](1)
		return err
	})
	if err != nil {
		return nil, err
	}
	trials := make([]Trial, len(p.Cs))
	for step, c := range p.Cs {
		trials[step] = Trial{C: c, Answers: calibrate.Answers{Targets: d.Targets.Subset(nil)}, Converged: true}
		for i, s := range splits {
			trials[step].add(s.Test, bySplit[i][step])
		}
	}
	return trials, nil
}

// abreast returns how many fits of a plan may run side by side. Those on explicit weights
// do, unless memory is bounded. One on kernel rows, or of many classes, keeps all threads busy alone.
func (d *Dataset) abreast(p plan.Plan) int {
	if p.Form == nil || p.Settings.Memory > 0 || d.Targets.Many() {
		return 1
	}
	return p.Settings.Threads
}

// add pools the trial of one more split.
func (t *Trial) add(docs []int, other Trial) {
	t.Docs = append(t.Docs, docs...)
	t.Append(other.Answers)
	t.Converged = t.Converged && other.Converged
	t.Features, t.Bytes = max(t.Features, other.Features), max(t.Bytes, other.Bytes)
	t.Elapsed, t.stored = t.Elapsed+other.Elapsed, append(t.stored, other.stored...)
}

func (d *Dataset) try(ctx context.Context, p plan.Plan, s Split) ([]Trial, error) {
	switch {
	case len(s.Train) == 0:
		return nil, plan.ErrNoDocuments
	case p.Form == nil && d.Targets.Values != nil:
		return d.tryTogether(ctx, p, s)
	// Pruning to a size can cost accuracy, which only the pruned model shows.
	case p.Form == nil || p.Compression.MaxSize > 0:
		return d.tryModels(ctx, p, s)
	}
	return d.tryInPlace(ctx, p, s)
}

// tryModels makes a model for each C, and has it read the test documents.
func (d *Dataset) tryModels(ctx context.Context, p plan.Plan, s Split) ([]Trial, error) {
	trials := make([]Trial, len(p.Cs))
	for step, c := range p.Cs {
		start := time.Now()
		p.Settings.C = c
		scorer, outcomes, err := d.Fit(ctx, p, s.Train)
		if err != nil {
			return nil, err
		}
		answers, err := score(ctx, scorer, d.subset(s.Test), d.Targets.Subset(s.Test), p.AllScores, p.Settings.Threads)
		if err != nil {
			return nil, err
		}
		trials[step] = Trial{
			Answers: answers, Converged: !slices.ContainsFunc(outcomes, func(o model.Outcome) bool { return !o.Converged }),
			Features: scorer.Features(), Bytes: int64(len(scorer.Bytes())), Elapsed: time.Since(start),
		}
	}
	return trials, nil
}

// tryTogether is tryModels for a regression on kernel rows. It keeps all documents
// at any C, so one model holds the machine of each, and no row is computed twice.
func (d *Dataset) tryTogether(ctx context.Context, p plan.Plan, s Split) ([]Trial, error) {
	start := time.Now()
	scorer, outcomes, err := dual.FitEach(ctx, p.Kernel, d.subset(s.Train), d.Targets.Subset(s.Train), p.Settings, p.Cs)
	if err != nil {
		return nil, err
	}
	byC, err := Score(ctx, scorer, d.subset(s.Test), problem.Targets{Classes: max(2, len(p.Cs)), Multi: true}, p.Settings.Threads)
	if err != nil {
		return nil, err
	}
	trials := make([]Trial, len(p.Cs))
	features, bytes := scorer.Features(), int64(len(scorer.Bytes()))
	for step := range trials {
		answers := calibrate.Answers{Known: byC.Known, Shares: byC.Shares, Targets: d.Targets.Subset(s.Test)}
		for _, row := range byC.Rows {
			answers.Rows = append(answers.Rows, calibrate.Row{Scores: []float64{row.Scores[step], 0}})
		}
		trials[step] = Trial{
			Answers: answers, Converged: outcomes[step].Converged, Features: features, Bytes: bytes,
			Elapsed: time.Since(start) / time.Duration(len(trials)),
		}
	}
	return trials, nil
}

// tryInPlace is tryModels for explicit weights. It scores the test documents'
// extracted rows with the solver's own weights, and each fit starts from the last.
func (d *Dataset) tryInPlace(ctx context.Context, p plan.Plan, s Split) ([]Trial, error) {
	if err := d.corpus.Index(ctx, p.Form.Leaves); err != nil {
		return nil, err
	}
	start := time.Now()
	fold, err := d.fold(ctx, p, s.Train)
	if err != nil {
		return nil, err
	}
	test, err := fold.Test(ctx, s.Test, p.Settings, p.Cs, p.Compression.Lossy)
	if err != nil {
		return nil, err
	}
	machines, features := d.Targets.Machines(), fold.Features()
	trials := make([]Trial, len(p.Cs))
	for step := range trials {
		answers := calibrate.Answers{Known: test.Known, Targets: d.Targets.Subset(s.Test)}
		answers.Rows, err = calibrate.Rows(ctx, len(s.Test), answers.Targets, p.AllScores, p.Settings.Threads, func(i int, scores []float64) error {
			test.Score(step, i, scores)
			return nil
		})
		if err != nil {
			return nil, err
		}
		trials[step] = Trial{
			Answers: answers, Converged: test.Converged[step], Features: features, stored: test.Stored[step:][:1],
			Bytes: int64(features) * int64(12+4*machines), Elapsed: time.Since(start) / time.Duration(len(trials)),
		}
	}
	return trials, nil
}

// Recognise returns the answers of a plan's trial on some splits, with their Shares, which trials on
// explicit weights leave out. Of much text it measures an even sample.
func (d *Dataset) Recognise(ctx context.Context, p plan.Plan, t Trial, splits ...Split) (calibrate.Answers, error) {
	const leastDocuments, enoughBytes = 500, 1 << 20
	a := t.Answers
	if t.stored == nil {
		return a, nil
	}
	wanted := max(leastDocuments, enoughBytes*int64(len(d.docs))/max(1, d.census.Bytes))
	stride, first := max(1, len(a.Rows)/int(min(wanted, int64(len(a.Rows))))), 0
	a.Shares = slices.Repeat([]float64{math.NaN()}, len(a.Rows))
	for n, s := range splits {
		var docs, places []int
		for i, doc := range s.Test {
			if grams.Mix(uint64(doc))%uint64(stride) == 0 {
				docs, places = append(docs, doc), append(places, first+i)
			}
		}
		shares, err := d.corpus.KnownShares(ctx, p.Form, t.stored[n], docs, p.Settings.Threads)
		if err != nil {
			return a, err
		}
		for i, place := range places {
			a.Shares[place] = shares[i]
		}
		first += len(s.Test)
	}
	return a, nil
}

// Fit returns the plan's machines for some of the documents.
func (d *Dataset) Fit(ctx context.Context, p plan.Plan, docs []int) (model.Scorer, []model.Outcome, error) {
	if p.Form == nil {
		return dual.Fit(ctx, p.Kernel, d.subset(docs), d.Targets.Subset(docs), p.Settings)
	}
	fold, err := d.fold(ctx, p, docs)
	if err != nil {
		return nil, nil, err
	}
	return fold.Train(ctx, p.Settings, p.Compression)
}

// fold fits the plan's explicit map to some of the documents.
func (d *Dataset) fold(ctx context.Context, p plan.Plan, docs []int) (*linear.Fold, error) {
	fold, err := d.corpus.Fold(ctx, p.Form, docs, d.Targets.Subset(docs), p.Settings.Threads)
	if err != nil {
		return nil, err
	}
	fold.Shortlists = p.Shortlists && d.corpus.SuitsShortlists(p.Form, d.Targets)
	return fold, nil
}

// answersOf returns a model's answers for some documents, which it gives their embeddings.
func (job Job) answersOf(ctx context.Context, m *model.Model, docs []document.Document) (calibrate.Answers, error) {
	encoders, threads := embedding.Of(m.Kernel, m.Encoders...), parallel.Threads(job.Threads)
	if err := encoders.Attach(ctx, docs, threads, job.Stage("encoding")); err != nil {
		return calibrate.Answers{}, err
	}
	return Score(ctx, m.Scorer, docs, taskOf(m.Head).targets(docs), threads)
}

// Score returns a scorer's answers for documents whose classes are t.
func Score(ctx context.Context, scorer model.Scorer, docs []document.Document, t problem.Targets, threads int) (calibrate.Answers, error) {
	return score(ctx, scorer, docs, t, false, threads)
}

// score is Score, with all as in [calibrate.Rows].
func score(ctx context.Context, scorer model.Scorer, docs []document.Document, t problem.Targets, all bool, threads int) (calibrate.Answers, error) {
	known, shares := make([]bool, len(docs)), make([]float64, len(docs))
	rows, err := calibrate.Rows(ctx, len(docs), t, all, threads, func(i int, scores []float64) error {
		read, err := scorer.Score(ctx, docs[i], scores)
		if err != nil {
			return fmt.Errorf("%s: %w", plan.Name(&docs[i], i), err)
		}
		known[i], shares[i] = read.Evidence == model.Known, read.Known
		return nil
	})
	return calibrate.Answers{Rows: rows, Known: known, Shares: shares, Targets: t}, err
}
