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
	"github.com/doccls/doccls/internal/learn"
	"github.com/doccls/doccls/internal/machine"
	"github.com/doccls/doccls/internal/modelfile"
	"github.com/doccls/doccls/internal/weights"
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
	training, skipped, err := collect(ctx, docs, opts.stage("reading"))
	if err != nil {
		return nil, err
	}
	if len(training) == 0 && len(skipped) > 0 {
		return nil, fmt.Errorf("%w: all %d inputs were skipped, such as %v", learn.ErrNoDocuments, len(skipped), skipped[0].Error())
	}
	data, err := learn.NewDataset(training, opts.Threads)
	if err != nil {
		return nil, err
	}
	if most := cmp.Or(opts.MaxClasses, defaultMaxClasses); len(data.Labels) > most {
		return nil, fmt.Errorf("%d classes are more than the limit of %d; check the label column, or raise --max-classes", len(data.Labels), most)
	}
	var validation []corpora.Document
	if opts.Validate != nil {
		var more []error
		if validation, more, err = collect(ctx, opts.Validate, func(int, int) {}); err != nil {
			return nil, err
		}
		if skipped = append(skipped, more...); !slices.ContainsFunc(learn.TargetsOf(validation, data.Labels, false).Of, func(c []int32) bool { return len(c) > 0 }) {
			return nil, errors.New("no validation document has one of the training labels")
		}
	}

	recipe := opts.recipe()
	if opts.Auto {
		recipe, err = data.Search(ctx, recipe, opts.stage("searching"))
	} else if data.Targets.Multi && opts.Kernel == "" && opts.C == 0 && recipe.Learner == machine.SquaredHinge {
		recipe, err = data.ChooseC(ctx, recipe)
	}
	if err != nil {
		return nil, err
	}
	job, err := opts.job(recipe, data.Shape(data.All()), data.Labels, data.Targets.Multi)
	if err != nil {
		return nil, err
	}
	job.Validation = validation
	result, err := data.Train(ctx, job)
	if small := (*weights.TooSmallError)(nil); errors.As(err, &small) {
		return nil, errTooSmall(opts.MaxSize, opts.MaxSize-job.Compression.MaxSize+small.Least)
	} else if err != nil {
		return nil, err
	}
	return newModel(result, skipped)
}

// newModel goes through the file's bytes, so that a trained model is the same
// as a loaded one.
func newModel(result *learn.Result, skipped []error) (*Model, error) {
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

// collect reads a stream to its end.
func collect(ctx context.Context, docs iter.Seq2[corpora.Document, error], progress func(done, total int)) (all []corpora.Document, skipped []error, err error) {
	if docs == nil {
		return nil, nil, nil
	}
	for doc, err := range docs {
		switch {
		case ctx.Err() != nil:
			return nil, nil, ctx.Err()
		case isSkip(err):
			skipped = append(skipped, err)
		case err != nil:
			return nil, nil, err
		default:
			if all = append(all, doc); len(all)%256 == 0 {
				progress(len(all), 0)
			}
		}
	}
	progress(len(all), len(all))
	return all, skipped, nil
}

func isSkip(err error) bool {
	_, ok := errors.AsType[*corpora.SkipError](err)
	return ok
}

// job settles everything that depends on the data's shape.
func (o Options) job(recipe learn.Recipe, shape learn.Shape, labels []string, multi bool) (learn.Job, error) {
	plan, err := recipe.Resolve(shape)
	if err != nil {
		return learn.Job{}, err
	}
	job := learn.Job{Plan: plan, Answers: learn.MostAnswers}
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
		job.Answers = int(min(learn.MostAnswers, o.MaxSize/200))
		blank := learn.Result{
			Kernel: plan.Kernel, Labels: labels, Counts: make([]int, len(labels)),
			Outcomes: make([]machine.Outcome, machine.Targets{Classes: len(labels), Multi: multi}.Machines()),
			HeldOut:  learn.HeldOut{Answers: make([]float32, job.Answers)},
		}
		if multi {
			blank.Calibration.Curves = make([]learn.Curve, len(labels))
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
