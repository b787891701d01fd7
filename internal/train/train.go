package train

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"iter"
	"math"

	"github.com/doccls/doccls/corpora"
	"github.com/doccls/doccls/internal/model"
	"github.com/doccls/doccls/internal/model/modelfile"
	"github.com/doccls/doccls/internal/train/calibrate"
	"github.com/doccls/doccls/internal/train/plan"
	"github.com/doccls/doccls/internal/train/shard"
)

// A Job asks for a model.
type Job struct {
	plan.Recipe
	// Validation, if not nil, takes the place of held-out training documents.
	Validation iter.Seq2[corpora.Document, error]
	// Progress, if not nil, is told how far a stage has come: "reading",
	// "searching" or "training".
	Progress func(stage string, done, total int)
}

// A Result is a model's file, and what training noticed.
type Result struct {
	File     []byte
	Outlook  calibrate.Outlook
	Warnings []error
}

// Train learns a model from a stream of documents.
func Train(ctx context.Context, docs iter.Seq2[corpora.Document, error], job Job) (Result, error) {
	in := intake{job: job}
	defer in.close()
	src, skipped, err := in.read(ctx, docs)
	if err != nil {
		return Result{}, err
	}
	result, err := job.run(ctx, src)
	result.Warnings = append(skipped, result.Warnings...)
	return result, err
}

// OnCluster learns a model from the documents of a cluster.
func OnCluster(ctx context.Context, cluster *shard.Cluster, job Job) (Result, error) {
	if !job.Explicit() {
		return Result{}, fmt.Errorf("%s has no explicit map, so learning it needs every pair of documents in one place; use sums of words and chars, with norm, field and weights, or train on one machine", job.Kernel)
	}
	census, err := cluster.Census(ctx)
	if err != nil {
		return Result{}, err
	}
	return job.run(ctx, onShards{cluster, census})
}

// A source is the training documents, wherever they are stored.
type source interface {
	Census() *plan.Census
	// sample returns documents in memory on which to choose a job's recipe.
	sample(ctx context.Context, job Job) (*Dataset, error)
	// extract settles on one of the plans, and does the work that all its fits
	// share. holdOut says whether held-out answers will be asked for.
	extract(ctx context.Context, plans []plan.Plan, holdOut bool) (extraction, plan.Plan, error)
}

// An extraction is a source made ready for one plan.
type extraction interface {
	// holdOut splits the documents, fits to one side and scores the other.
	holdOut(ctx context.Context) (calibrate.Answers, error)
	// fitAll fits to all documents, and gives m its kernel and machines.
	fitAll(ctx context.Context, m *model.Model) error
}

// run is the driver.
func (job Job) run(ctx context.Context, src source) (Result, error) {
	census := src.Census()
	if err := cmp.Or(census.Check(), job.CheckClasses(len(census.Counts))); err != nil {
		return Result{}, err
	}
	validation, skipped, err := job.readValidation(ctx, census.Labels())
	if err != nil {
		return Result{}, err
	}

	plans, err := job.plans(ctx, src)
	if err != nil {
		return Result{}, err
	}
	extracted, p, err := src.extract(ctx, plans, validation == nil)
	if err != nil {
		return Result{}, job.inTermsOfFile(err, plans[0])
	}
	m := describe(census, p)
	answers, err := fitAndAnswer(ctx, m, extracted, p, validation)
	if err != nil {
		return Result{}, job.inTermsOfFile(err, p)
	}
	if err := checkFit(m); err != nil {
		return Result{}, err
	}
	outlook := calibrate.Assess(m, answers, calibrate.Goal{Balanced: p.Balanced, Keep: p.Answers})
	outlook.Recipes = len(plans)
	return Result{modelfile.Encode(m), outlook, append(skipped, warnings(m, p)...)}, nil
}

// plans chooses the recipe, by trial fits where it asks for them, and resolves it
// to the rivals that fit in the job's memory together, and at least one.
func (job Job) plans(ctx context.Context, src source) ([]plan.Plan, error) {
	recipe, err := job.choose(ctx, src)
	if err != nil {
		return nil, err
	}
	census := src.Census()
	rivals, err := recipe.Rivals(census.Shape())
	if err != nil {
		return nil, err
	}
	var need int64
	for i, p := range rivals {
		p.Settings.Progress = job.Stage("training")
		rivals[i], err = job.compress(p, census)
		if err != nil {
			return nil, err
		}
		if job.Memory > 0 && p.Form != nil {
			need += shard.Need(census, rivals[i])
		}
		if i > 0 && need > job.Memory {
			rivals = rivals[:i]
			break
		}
	}
	return rivals, census.CheckReads(rivals[0].Kernel)
}

// fitAndAnswer gives m the machines of all documents. It returns answers on
// documents that were not seen: held-out ones, or else validation.
func fitAndAnswer(ctx context.Context, m *model.Model, extracted extraction, p plan.Plan, validation []corpora.Document) (calibrate.Answers, error) {
	if validation == nil {
		answers, err := extracted.holdOut(ctx)
		if err != nil {
			return answers, err
		}
		return answers, extracted.fitAll(ctx, m)
	}
	if err := extracted.fitAll(ctx, m); err != nil {
		return calibrate.Answers{}, err
	}
	return Score(ctx, m.Scorer, validation, targetsFor(m, validation), p.Settings.Threads)
}

// describe returns a model with all that is known before a fit.
func describe(census *plan.Census, p plan.Plan) *model.Model {
	m := &model.Model{
		Kernel: p.Kernel, Schema: p.Schema, Options: p.Settings.Options(), Lossy: p.Compression.Lossy,
		Labels: census.Labels(), Multi: census.Multi, Documents: census.Documents,
	}
	if census.Regression() {
		m.Regression = &model.Regression{Units: census.Targets.Units()}
	}
	for _, label := range m.Labels {
		m.Counts = append(m.Counts, census.Counts[label])
	}
	return m
}

// checkFit refuses machines that could answer nothing.
func checkFit(m *model.Model) error {
	if m.Scorer.Features() == 0 {
		return plan.ErrNoFeatures
	}
	for _, o := range m.Outcomes {
		if sum := o.Objective + o.Margin; math.IsNaN(sum) || math.IsInf(sum, 0) {
			return errors.New("training overflowed: the kernel's values are too large; wrap it in norm(...)")
		}
	}
	return nil
}

// Stage returns the function that reports one stage's progress.
func (job Job) Stage(name string) func(done, total int) {
	return func(done, total int) {
		if job.Progress != nil {
			job.Progress(name, done, total)
		}
	}
}
