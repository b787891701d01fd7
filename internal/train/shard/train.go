package shard

import (
	"context"
	"slices"

	"github.com/doccls/doccls/internal/base/output"
	"github.com/doccls/doccls/internal/base/setting"
	"github.com/doccls/doccls/internal/document"
	"github.com/doccls/doccls/internal/kernel/expr"
	"github.com/doccls/doccls/internal/model"
	"github.com/doccls/doccls/internal/model/weights"
	"github.com/doccls/doccls/internal/train/learner"
	"github.com/doccls/doccls/internal/train/linear"
	"github.com/doccls/doccls/internal/train/plan"
	"github.com/doccls/doccls/internal/train/problem"
)

// A fit is one fit of the SVM.
type fit struct {
	problem.Settings
	squares [][]float32
	// weights gives each machine's problem.Targets.PositiveWeight.
	weights []float64
	// trial leaves out the held documents.
	trial bool
	// bias is that of the fit before, or nil.
	bias   []float64
	report func(pass int)
}

func (p fit) pass(x linear.Extent) linear.Pass {
	ridge := learner.Of(p.Learner).Ridge(p.C)
	return linear.Pass{Ridge: ridge, Follow: x.Follow(ridge), Weights: p.weights, Running: slices.Repeat([]bool{true}, len(p.weights)), Trial: p.trial}
}

type solution struct {
	stream   *linear.Stream
	extent   linear.Extent
	outcomes []model.Outcome
}

// heldDocuments is how many documents calibrate a model of much data.
const heldDocuments = 5000

// A Fitter fits machines to a store's documents: first without those that are
// held out, and then, from that solution, to all. No process needs more than
// the plan's memory.
type Fitter struct {
	// Kernel is the plan's, with a higher min_df where its features would not fit.
	Kernel expr.Node
	Sizes  expr.Sizes
	// Held are the held-out documents.
	Held []document.Document

	store        Store
	plan         plan.Plan
	census       *plan.Census
	task         task // what all steps share
	words        vocabulary
	final, trial statistics
	bias         []float64 // of the last fit
}

// NewFitter extracts the n-grams of a plan with an explicit kernel. With
// holdOut it sets some documents aside.
func NewFitter(ctx context.Context, store Store, census *plan.Census, p plan.Plan, holdOut bool) (*Fitter, error) {
	f := &Fitter{store: store, plan: p, census: census}
	f.task = task{Kernel: p.Kernel.String(), Labels: census.Labels(), Multi: census.Multi, Buffer: buffer(p.Settings.Memory), Seed: p.Settings.Seed, Group: p.Schema.Group}
	if holdOut {
		f.task.Share = min(0.2, heldDocuments/float64(census.Documents), float64(p.Settings.Memory)/32/float64(census.Held()))
	}
	if err := f.index(ctx); err != nil {
		return nil, err
	}
	var err error
	f.final, f.trial, f.Held, err = f.weigh(ctx)
	return f, err
}

// The stages of the work, for its progress.
const (
	counting = iota
	merging
	encoding
	fittingTrial
	fittingAll
	stages
)

// progress reports that a share of a stage is done.
func (f *Fitter) progress(stage int, share float64) {
	if report := f.plan.Settings.Progress; report != nil {
		report(int(100*(float64(stage)+share)), 100*stages)
	}
}

func (f *Fitter) with(s step) task {
	task := f.task
	task.Step = s
	return task
}

// leastFeatures is the fewest, for each machine, that are worth training on.
const leastFeatures = 25

// index finds the vocabulary, and writes the rows.
func (f *Fitter) index(ctx context.Context) error {
	f.progress(counting, 0)
	memory, machines := f.plan.Settings.Memory, f.task.targets().Machines()
	limit := mostFeatures(memory, machines, f.plan.Compression.Lossy)
	if least := min(leastFeatures*int64(machines), entries(f.census, f.plan.Form)); int64(limit) < least {
		return setting.Errorf("the weights of even %s do not fit in this memory; raise %v", output.Count(int(least), "feature"), setting.Memory)
	}
	count, merge := f.with(countStep), f.with(mergeStep)
	count.Groups = 1 + int(16*entries(f.census, f.plan.Form)/int64(count.Buffer))
	// Pieces get no smaller than some dozens of hashes, even if ranges then outgrow the buffer.
	count.Groups = min(count.Groups, max(8, count.Buffer>>9))
	merge.Keep = 2*limit/count.Groups + 64
	if err := f.store.shuffle(ctx, count, documentSet, countSet); err != nil {
		return err
	}
	f.progress(merging, 0)
	words, level, sizes, err := joinRanges(f.plan.Form, f.store.gather(ctx, merge, countSet), limit)
	if err != nil {
		return err
	}
	if err := f.store.drop(countSet); err != nil {
		return err
	}
	sizes.Coordinates = f.census.Coordinates
	f.words, f.Sizes, f.Kernel = words, sizes, atLevel(f.plan.Kernel, level)
	f.task.Kernel = f.Kernel.String()
	if err := f.task.prepare(); err != nil {
		return err
	}

	f.progress(encoding, 0)
	size := int64(f.census.Documents) * int64(96+12*f.task.targets().Machines()+12*len(words.df))
	for i, table := range f.task.tables {
		f.task.Features = append(f.task.Features, len(words.df[i]))
		for _, df := range words.df[i] {
			size += 4 * int64(df)
			if !table.Binary() {
				size += 4 * int64(df)
			}
		}
	}
	f.task.Groups = f.store.shards(size)
	encode := f.with(encodeStep)
	encode.Hashes = words.hashes
	return f.store.shuffle(ctx, encode, documentSet, rowSet)
}

// statistics are a kernel's fitted values, by table and feature.
type statistics struct {
	df      [][]uint32
	squares [][]float32
}

// weigh fits the kernel to all documents, and to those that are not held out.
// It returns the held-out ones, or as many as copies leave room for.
func (f *Fitter) weigh(ctx context.Context) (final, trial statistics, held []document.Document, err error) {
	documents, counts := f.census.Documents, f.task.newCounts()
	if slices.ContainsFunc(counts, func(c []uint32) bool { return c != nil }) {
		if err := f.store.tally(ctx, f.with(tallyStep), counts); err != nil {
			return final, trial, nil, err
		}
	}
	final.df = f.words.df
	final.squares, err = f.task.squares(ctx, documents, final.df, counts)
	if err != nil {
		return final, trial, nil, err
	}
	if f.task.Share == 0 {
		return final, trial, nil, f.store.drop(documentSet)
	}

	for _, df := range final.df {
		trial.df = append(trial.df, slices.Clone(df))
	}
	local := f.task
	local.Hashes = f.words.hashes
	if err := local.prepare(); err != nil {
		return final, trial, nil, err
	}
	var (
		e    = encoder{task: &local}
		one  linear.Shard
		kept plan.Census
	)
	err = eachDocument(f.store.gather(ctx, f.with(holdStep), documentSet), func(doc *document.Document) error {
		local.reset(&one)
		_, err := e.add(ctx, &one, doc)
		if err != nil {
			return err
		}
		local.tallyBy(-1, counts, &one)
		for i, rows := range one.Rows {
			for _, id := range rows.IDs {
				trial.df[i][id]--
			}
		}
		documents--
		if kept.Documents < 2*heldDocuments && kept.Held() < f.plan.Settings.Memory/16 {
			kept.Add(doc)
			held = append(held, *doc)
		}
		return nil
	})
	if err != nil {
		return final, trial, nil, err
	}
	if documents == 0 {
		held = nil
	}
	trial.squares, err = f.task.squares(ctx, documents, trial.df, counts)
	if err != nil {
		return final, trial, nil, err
	}
	return final, trial, held, f.store.drop(documentSet)
}

// FitWithoutHeld returns machines that have not seen the held-out documents.
func (f *Fitter) FitWithoutHeld(ctx context.Context) (model.Scorer, error) {
	scorer, _, err := f.fit(ctx, f.trial, fittingTrial)
	return scorer, err
}

// FitAll returns the machines of all documents.
func (f *Fitter) FitAll(ctx context.Context) (model.Scorer, []model.Outcome, error) {
	return f.fit(ctx, f.final, fittingAll)
}

func (f *Fitter) fit(ctx context.Context, s statistics, stage int) (model.Scorer, []model.Outcome, error) {
	positive := slices.Repeat([]float64{1}, f.census.Machines())
	for m := 0; f.task.Multi && m < len(positive); m++ {
		positive[m] = problem.LabelWeight(f.census.Counts[f.task.Labels[m]], f.census.Documents)
	}
	found, err := f.store.solve(ctx, f.task, fit{
		Settings: f.plan.Settings, weights: positive, squares: s.squares, trial: stage == fittingTrial, bias: f.bias,
		report: func(pass int) { f.progress(stage, problem.PassShare(pass)) },
	})
	if err != nil {
		return nil, nil, err
	}
	scorer, err := weights.Pack(ctx, found.stream.Learned(f.words.hashes, s.df, found.extent), f.plan.Compression, f.plan.Settings.Threads)
	if err != nil {
		return nil, nil, err
	}
	f.bias = found.stream.Bias
	f.progress(stage, 1)
	return scorer, found.outcomes, nil
}
