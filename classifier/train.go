package classifier

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"iter"
	"math"
	"slices"

	"github.com/doccls/doccls/corpora"
	"github.com/doccls/doccls/internal/model"
	"github.com/doccls/doccls/internal/model/modelfile"
	"github.com/doccls/doccls/internal/model/weights"
	"github.com/doccls/doccls/internal/train"
	"github.com/doccls/doccls/internal/train/problem"
	"github.com/doccls/doccls/internal/train/shard"
)

// Train learns a model from labelled documents. If any has several labels, so
// may the model's answers.
//
// A *corpora.SkipError among the documents goes into the model's Warnings, and
// training goes on; any other error ends it.
func Train(ctx context.Context, docs iter.Seq2[corpora.Document, error], opts Options) (*Model, error) {
	if err := opts.Check(); err != nil {
		return nil, err
	}
	if cluster := shard.ClusterOf(ctx); cluster != nil {
		return opts.trainShards(ctx, cluster, nil)
	}
	in := intake{opts: opts, bounded: opts.Memory > 0 && opts.explicit()}
	defer in.close()
	skipped, err := each(ctx, docs, opts.stage("reading"), in.add)
	if err == nil {
		err = in.finish()
	}
	if err != nil {
		return nil, err
	}
	if in.spill != nil {
		return opts.trainShards(ctx, in.spill, skipped)
	}
	training := in.docs.Take()
	if len(training) == 0 && len(skipped) > 0 {
		return nil, fmt.Errorf("%w: all %d inputs were skipped, such as %v", train.ErrNoDocuments, len(skipped), skipped[0].Error())
	}
	data, err := train.NewDataset(training, opts.Threads)
	if err != nil {
		return nil, err
	}
	if err := opts.checkClasses(len(data.Labels)); err != nil {
		return nil, err
	}
	validation, more, err := opts.validation(ctx, data.Labels)
	if err != nil {
		return nil, err
	}
	recipe, err := opts.choose(ctx, data)
	if err != nil {
		return nil, err
	}
	job, err := opts.job(recipe, data.Shape(data.All()), data.Labels, data.Targets.Multi)
	if err != nil {
		return nil, err
	}
	job.Validation = validation
	result, err := data.Train(ctx, job)
	if err != nil {
		return nil, opts.explain(err, job)
	}
	return newModel(result, append(skipped, more...))
}

func (o Options) checkClasses(n int) error {
	if most := cmp.Or(o.MaxClasses, defaultMaxClasses); n > most {
		return fmt.Errorf("%d classes are more than the limit of %d; check the label column, or raise --max-classes", n, most)
	}
	return nil
}

// validation reads the validation documents, if there are any.
func (o Options) validation(ctx context.Context, labels []string) (docs []corpora.Document, skipped []error, err error) {
	if o.Validate == nil {
		return nil, nil, nil
	}
	skipped, err = each(ctx, o.Validate, func(int, int) {}, func(doc corpora.Document) error {
		docs = append(docs, doc)
		return nil
	})
	if err == nil && !slices.ContainsFunc(train.TargetsOf(docs, labels, false).Of, func(c []int32) bool { return len(c) > 0 }) {
		err = errors.New("no validation document has one of the training labels")
	}
	return docs, skipped, err
}

// tries reports whether the recipe depends on trial fits.
func (o Options) tries(multi bool) bool {
	return o.Auto || multi && o.Kernel == "" && o.C == 0 && o.learner() == model.SquaredHinge
}

// choose returns the recipe, with what trial fits on data decide.
func (o Options) choose(ctx context.Context, data *train.Dataset) (train.Recipe, error) {
	switch {
	case o.Auto:
		return data.Search(ctx, o.recipe(), o.stage("searching"))
	case o.tries(data.Targets.Multi):
		return data.ChooseC(ctx, o.recipe())
	}
	return o.recipe(), nil
}

// explain puts a job's error in terms of the options.
func (o Options) explain(err error, job train.Job) error {
	if small, ok := errors.AsType[*weights.TooSmallError](err); ok {
		return errTooSmall(o.MaxSize, o.MaxSize-job.Compression.MaxSize+small.Least)
	}
	return err
}

// newModel goes through the file's bytes, so that a trained model is the same
// as a loaded one.
func newModel(result *model.Model, skipped []error) (*Model, error) {
	for _, o := range result.Outcomes {
		if math.IsNaN(o.Objective+o.Margin) || math.IsInf(o.Objective+o.Margin, 0) {
			return nil, errors.New("training overflowed: the kernel's values are too large; wrap it in norm(...)")
		}
	}
	m, err := Load(modelfile.Encode(result))
	if err != nil {
		return nil, err
	}
	m.warnings = append(skipped, warnings(result)...)
	return m, nil
}

// each visits a stream's documents to its end.
func each(ctx context.Context, docs iter.Seq2[corpora.Document, error], progress func(done, total int), visit func(corpora.Document) error) (skipped []error, err error) {
	if docs == nil {
		return nil, nil
	}
	n := 0
	for doc, err := range docs {
		switch {
		case ctx.Err() != nil:
			return nil, ctx.Err()
		case isSkip(err):
			skipped = append(skipped, err)
		case err != nil:
			return nil, err
		default:
			if err := visit(doc); err != nil {
				return nil, err
			}
			if n++; n%256 == 0 {
				progress(n, 0)
			}
		}
	}
	progress(n, n)
	return skipped, nil
}

func isSkip(err error) bool {
	_, ok := errors.AsType[*corpora.SkipError](err)
	return ok
}

// job settles everything that depends on the data's shape.
func (o Options) job(recipe train.Recipe, shape train.Shape, labels []string, multi bool) (train.Job, error) {
	plan, err := recipe.Resolve(shape)
	if err != nil {
		return train.Job{}, err
	}
	job := train.Job{Plan: plan, Answers: train.MostAnswers}
	job.Settings.Progress = o.stage("training")
	if plan.Form == nil {
		return job, nil
	}
	if o.Kernel != "" || shape.Numeric {
		job.Settings.Tolerance = cmp.Or(o.Tolerance, exactTolerance)
	} else {
		job.Compression.Lossy = true
	}
	if o.MaxSize > 0 {
		job.Answers = int(min(train.MostAnswers, o.MaxSize/200))
		blank := model.Model{
			Kernel: plan.Kernel, Labels: labels, Counts: make([]int, len(labels)),
			Outcomes: make([]model.Outcome, problem.Targets{Classes: len(labels), Multi: multi}.Machines()),
			HeldOut:  model.HeldOut{Answers: make([]float32, job.Answers)},
		}
		if multi {
			blank.Calibration.Curves = make([]model.Curve, len(labels))
		}
		overhead := int64(len(modelfile.Encode(&blank)))
		if overhead >= o.MaxSize {
			return job, errTooSmall(o.MaxSize, overhead)
		}
		job.Compression = weights.Compression{Lossy: true, MaxSize: o.MaxSize - overhead}
	}
	return job, nil
}

func errTooSmall(limit, least int64) error {
	return fmt.Errorf("no model of this data fits in %d bytes; raise --max-size well above %d", limit, least)
}
