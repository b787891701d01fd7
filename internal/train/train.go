package train

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"iter"
	"math"

	"github.com/doccls/doccls/internal/base/parallel"
	"github.com/doccls/doccls/internal/document"
	"github.com/doccls/doccls/internal/kernel/copies"
	"github.com/doccls/doccls/internal/kernel/embedding"
	"github.com/doccls/doccls/internal/model"
	"github.com/doccls/doccls/internal/train/calibrate"
	"github.com/doccls/doccls/internal/train/plan"
	"github.com/doccls/doccls/internal/train/shard"
)

// A Job asks for a model.
type Job struct {
	plan.Recipe
	// Validation, if not nil, takes the place of held-out training documents.
	Validation iter.Seq2[document.Document, error]
	// Classes are lines that each name a class. They are learned from, but never held out.
	Classes []string
	// Progress, if not nil, is told how far a stage has come: "reading",
	// "encoding", "searching" or "training".
	Progress func(stage string, done, total int)
}

// A Result is a model, and what training noticed.
type Result struct {
	Model *model.Model
	Plan  plan.Plan
	// Data is nil unless the documents were all in memory.
	Data     *Dataset
	Outlook  calibrate.Outlook
	Warnings []error
}

// Train learns a model from a stream of documents.
func Train(ctx context.Context, docs iter.Seq2[document.Document, error], job Job) (Result, error) {
	in := intake{job: job}
	defer in.close()
	src, skipped, err := in.read(ctx, docs)
	if err != nil {
		return Result{}, err
	}
	result, err := job.run(ctx, src)
	result.Warnings = append(skipped, result.Warnings...)
	result.Data, _ = src.(*Dataset)
	return result, err
}

// OnCluster learns a model from the documents of a cluster.
func OnCluster(ctx context.Context, cluster *shard.Cluster, job Job) (Result, error) {
	if !job.Explicit() {
		return Result{}, fmt.Errorf("%s has no explicit map, so learning it needs every pair of documents in one place; use sums of words and chars, with norm, field and weights, or train on one machine", job.Kernel)
	}
	if !job.Encoders().Empty() {
		return Result{}, errors.New("an encoder does not run on Spark; train on one machine, or put its vectors in a column")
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
	// sample returns documents in memory on which to hold a search that starts from
	// a plan, or nil if there are none to spare.
	sample(ctx context.Context, job Job, start plan.Plan, search plan.Search) (*Dataset, error)
	// extract does the work that all fits of the chosen plan share. holdOut says
	// whether held-out answers will be asked for.
	extract(ctx context.Context, chosen choice, holdOut bool) (extraction, error)
}

// An extraction is a source made ready for one plan.
type extraction interface {
	// holdOut splits the documents, fits to one side and scores the other. With
	// dates, it also says how the latest documents fared.
	holdOut(ctx context.Context) (calibrate.Answers, *calibrate.Latest, error)
	// fitAll fits to all documents, and gives m its kernel and machines.
	fitAll(ctx context.Context, m *model.Model) error
	// abreast reports whether those two are to run side by side.
	abreast() bool
}

// run is the driver.
func (job Job) run(ctx context.Context, src source) (Result, error) {
	census := src.Census()
	if err := cmp.Or(census.Check(), job.CheckClasses(len(census.Counts))); err != nil {
		return Result{}, err
	}
	validation, skipped, err := job.readValidation(ctx, census.Labels(), census.Sketch.Trimmed(copies.MostPrints))
	if err != nil {
		return Result{}, err
	}

	chosen, err := job.choose(ctx, src)
	if err != nil {
		return Result{}, job.inTermsOfFile(err, chosen.Plan)
	}
	p := chosen.Plan
	extracted, err := src.extract(ctx, chosen, validation == nil)
	if err != nil {
		return Result{}, job.inTermsOfFile(err, p)
	}
	m := describe(census, p)
	if m.Encoders, err = embedding.Of(p.Kernel).Identities(ctx); err != nil {
		return Result{}, err
	}
	outlook, err := job.fitAndAssess(ctx, m, extracted, validation, calibrate.Goal{Balanced: p.Balanced, Keep: p.Answers})
	if err != nil {
		return Result{}, job.inTermsOfFile(err, p)
	}
	outlook.Recipes = chosen.kernels
	return Result{Model: m, Plan: p, Outlook: outlook, Warnings: append(skipped, job.warnings(m, p)...)}, nil
}

// assess gives m all that comes from answers on documents that it did not see.
func assess(m *model.Model, answers calibrate.Answers, goal calibrate.Goal) (outlook calibrate.Outlook) {
	m.Familiarity, goal.Unfamiliar = calibrate.Familiarity(answers)
	m.Head, outlook = taskOf(m.Head).calibrated(answers, goal)
	return outlook
}

// choose lets held-out documents settle what the job's recipe leaves open. With an
// error, the choice is the plan that the search started from.
func (job Job) choose(ctx context.Context, src source) (choice, error) {
	census := src.Census()
	search := job.Search(census.Shape())
	start, err := job.plan(search.Start, census)
	unchosen := choice{Plan: start, kernels: 1}
	if err != nil {
		return unchosen, err
	}
	if err := census.CheckReads(start.Kernel); err != nil {
		return unchosen, err
	}
	data, err := src.sample(ctx, job, start, search)
	if err != nil || data == nil {
		return unchosen, err
	}
	chosen, err := data.choose(ctx, search, data.All(), func(c plan.Candidate) (plan.Plan, error) {
		p, err := job.plan(c, census)
		other := c.WithC(0) != search.Start.WithC(0)
		if err == nil && other && job.Memory > 0 && p.Form != nil && shard.Need(data.census, start)+shard.Need(data.census, p) > job.Memory {
			err = errUnaffordable
		}
		return p, err
	}, job.Stage("searching"))
	if err != nil {
		return unchosen, err
	}
	if source(data) != src { // Its trials were on other documents.
		chosen = choice{Plan: chosen.Plan, kernels: chosen.kernels}
	}
	return chosen, nil
}

// fitAndAssess gives m the machines of all documents, and assesses it on documents
// that were not seen: held-out ones, or else validation.
func (job Job) fitAndAssess(
	ctx context.Context, m *model.Model, extracted extraction, validation []document.Document, goal calibrate.Goal,
) (outlook calibrate.Outlook, err error) {
	var answers calibrate.Answers
	var latest *calibrate.Latest
	holdOut := func() (err error) {
		answers, latest, err = extracted.holdOut(ctx)
		return err
	}
	validate := func() (err error) {
		answers, err = job.answersOf(ctx, m, validation)
		return err
	}
	fit := func() error {
		if err := extracted.fitAll(ctx, m); err != nil {
			return err
		}
		return checkFit(m)
	}
	judge := func() error {
		outlook = assess(m, answers, goal)
		outlook.Latest = latest
		return nil
	}
	// The steps of a chain run in turn, and chains side by side.
	chains := [][]func() error{{holdOut, fit, judge}}
	if validation != nil {
		chains = [][]func() error{{fit, validate, judge}}
	} else if extracted.abreast() {
		chains = [][]func() error{{holdOut, judge}, {fit}}
	}
	err = parallel.For(ctx, len(chains), len(chains), func(_, chain int) error {
		for _, step := range chains[chain] {
			if err := step(); err != nil {
				return err
			}
		}
		return nil
	})
	return outlook, err
}

// describe returns a model with all that is known before a fit.
func describe(census *plan.Census, p plan.Plan) *model.Model {
	schema := p.Schema
	schema.Group, schema.Time = "", ""
	return &model.Model{
		Kernel: p.Kernel, Schema: schema, Options: p.Settings.Options(), Lossy: p.Compression.Lossy,
		Documents: census.Documents, Head: census.Head(p.Schema.Target), Trained: census.Sketch.Trimmed(p.Prints),
	}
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
