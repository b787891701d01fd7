package semi

import (
	"context"
	"fmt"
	"slices"

	"github.com/doccls/doccls/internal/base/output"
	"github.com/doccls/doccls/internal/document"
	"github.com/doccls/doccls/internal/train"
	"github.com/doccls/doccls/internal/train/calibrate"
	"github.com/doccls/doccls/internal/train/plan"
)

const folds = 5

// A study is one set of labelled and unlabelled documents, ready for guessing.
type study struct {
	// all holds the labelled documents, and then the others.
	labelled, all *train.Dataset
	view          *view
	// plain is the plan of the model of the labelled documents alone, and
	// errorRate its share of wrong held-out answers.
	plain     plan.Plan
	errorRate float64
	// opinion is the plan whose scores start the guesses. It has no encoder, since
	// the view has that, and its mistakes would count twice.
	opinion  plan.Plan
	progress func(done, total int)
}

func newStudy(ctx context.Context, plain train.Result, unlabelled []document.Document, encoder string, job train.Job) (s *study, err error) {
	s = &study{labelled: plain.Data, errorRate: 1 - plain.Outlook.Accuracy, progress: job.Stage("guessing")}
	recipe := job.Recipe
	recipe.Kernel, recipe.Cs = plain.Model.Kernel.String(), []float64{plain.Model.Options.C}
	s.plain, err = recipe.Resolve(plan.Shape{})
	if err != nil {
		return nil, err
	}
	threads, labelled := s.plain.Settings.Threads, s.labelled.Documents()
	docs := slices.Concat(labelled, unlabelled)
	if err := job.Encoders().Attach(ctx, docs, threads, job.Stage("encoding")); err != nil {
		return nil, err
	}
	meanings, err := s.meaningsOf(ctx, docs, encoder, job)
	if err != nil {
		return nil, err
	}
	for i := range docs {
		if docs[i].Target = nil; i >= len(labelled) {
			docs[i].Labels = s.labelled.Labels[:1] // Every fit to them replaces it.
		}
	}
	s.all, err = train.NewDataset(docs, threads)
	if err != nil {
		return nil, err
	}
	recipe = job.Recipe
	recipe.Embed = ""
	if s.opinion, err = recipe.Resolve(s.all.Census().Shape()); err != nil {
		return nil, err
	}
	s.opinion.AllScores = true
	s.progress(0, 1+folds)
	s.view, err = newView(ctx, docs, meanings, job.Seed, threads)
	return s, err
}

// guess returns the lesson of all true labels and the plan's held-out answers,
// or ErrUnused if those give cause for doubt.
func (s *study) guess(ctx context.Context, p plan.Plan) (l train.Lesson, taught calibrate.Answers, err error) {
	p.Settings.Progress, taught.Targets = nil, s.labelled.Targets.Subset(nil)
	labelled := s.labelled.All()
	var splits []train.Split
	for i, fold := range s.labelled.Folds(labelled, folds, p.Settings.Seed) {
		s.progress(1+i, 1+folds)
		split := s.labelled.Around(labelled, fold)
		if !split.Usable() {
			continue
		}
		answers, err := s.holdOut(ctx, p, split)
		if err != nil {
			return l, taught, err
		}
		splits = append(splits, split)
		taught.Append(answers)
	}
	s.progress(1+folds, 1+folds)
	plain, err := s.labelled.Try(ctx, s.plain, splits...)
	if err != nil {
		return l, taught, err
	}
	// With nothing but the names of the classes, there is nothing to judge by, nor to lose.
	if err := compare(plain[0].Answers, taught).check(); err != nil && s.labelled.Named() < len(labelled) {
		return l, taught, err
	}
	l, err = s.teach(ctx, labelled)
	if err == nil && len(l.Docs) == len(labelled) {
		err = fmt.Errorf("%w: no guess is sure enough among %s", ErrUnused, output.Count(len(l.Classes)-len(labelled), "document"))
	}
	return l, taught, err
}

// holdOut guesses from the labels on one side of a split, fits the plan to that
// lesson, and returns its answers on the other side.
func (s *study) holdOut(ctx context.Context, p plan.Plan, split train.Split) (calibrate.Answers, error) {
	l, err := s.teach(ctx, split.Train)
	if err != nil {
		return calibrate.Answers{}, err
	}
	split.Train = l.Docs
	trials, err := s.all.Relabel(l.Classes).Try(ctx, p, split)
	if err != nil {
		return calibrate.Answers{}, err
	}
	trials[0].Targets = s.labelled.Targets.Subset(split.Test)
	return s.all.Recognise(ctx, p, trials[0], split)
}

// teach returns the known documents and the surer guesses, which come from the
// labels of the known documents only.
func (s *study) teach(ctx context.Context, known []int) (train.Lesson, error) {
	trials, err := s.all.Try(ctx, s.opinion, train.Split{Train: known, Test: s.all.All()})
	if err != nil {
		return train.Lesson{}, err
	}
	truth := s.labelled.Targets
	scores := newDense(len(trials[0].Rows), truth.Classes)
	scores.each(func(i int, row []float32) {
		for c, score := range trials[0].Rows[i].Scores {
			row[c] = float32(score)
		}
	})
	t := teacher{view: s.view, known: known, errorRate: s.errorRate}
	for _, doc := range known {
		t.truth = append(t.truth, truth.Of[doc][0])
	}
	probabilities, err := t.guess(ctx, scores)
	if err != nil {
		return train.Lesson{}, err
	}
	classes, sure := s.view.surest(probabilities, len(truth.Of))
	return train.Lesson{Docs: slices.Concat(known, sure), Classes: classes}, nil
}
