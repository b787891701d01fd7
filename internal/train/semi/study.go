package semi

import (
	"context"
	"slices"

	"github.com/doccls/doccls/corpora"
	"github.com/doccls/doccls/internal/model"
	"github.com/doccls/doccls/internal/train"
	"github.com/doccls/doccls/internal/train/calibrate"
	"github.com/doccls/doccls/internal/train/plan"
	"github.com/doccls/doccls/internal/train/problem"
)

const folds = 5

// A study is one set of labelled and unlabelled documents, ready for guessing.
type study struct {
	// docs are the labelled documents, and then the others.
	docs     []corpora.Document
	labelled *train.Dataset
	view     *view
	// plain is the plan of the model of the labelled documents alone, and
	// errorRate its share of wrong held-out answers.
	plain     plan.Plan
	errorRate float64
	progress  func(done, total int)
}

func newStudy(ctx context.Context, plain *model.Model, labelled, unlabelled []corpora.Document, job train.Job) (s *study, err error) {
	s = &study{docs: slices.Concat(labelled, unlabelled), errorRate: 1, progress: job.Stage("guessing")}
	s.progress(0, folds+2)
	if held := plain.HeldOut; held.Documents > 0 {
		s.errorRate -= float64(held.Right) / float64(held.Documents)
	}
	recipe := job.Recipe
	recipe.Kernel, recipe.Cs = plain.Kernel.String(), []float64{plain.Options.C}
	s.plain, err = recipe.Resolve(plan.Shape{})
	if err != nil {
		return nil, err
	}
	s.plain.Compression.Lossy = true // It scores several times faster.
	s.labelled, err = train.NewDataset(labelled, job.Threads)
	if err != nil {
		return nil, err
	}
	s.view, err = newView(ctx, s.docs, job.Seed, s.plain.Settings.Threads)
	return s, err
}

// A lesson is what some of the true labels lead to.
type lesson struct {
	// classes has an entry for every document. Docs are those to learn from:
	// the known ones, and the surer guesses.
	classes []int32
	docs    []int
	// plain holds the plain model's answers for every document.
	plain calibrate.Answers
}

// teach guesses classes from the labels of the known documents only.
func (s *study) teach(ctx context.Context, known []int) (lesson, error) {
	scorer, _, err := s.labelled.Fit(ctx, s.plain, known)
	if err != nil {
		return lesson{}, err
	}
	truth := s.labelled.Targets
	plain, err := train.Score(ctx, scorer, s.docs, problem.Targets{Classes: truth.Classes}, s.view.threads)
	if err != nil {
		return lesson{}, err
	}
	scores := newDense(len(s.docs), truth.Classes)
	scores.each(func(i int, row []float32) {
		for c, score := range plain.Scores[i] {
			row[c] = float32(score)
		}
	})
	t := teacher{view: s.view, known: known, errorRate: s.errorRate}
	for _, doc := range known {
		t.truth = append(t.truth, truth.Of[doc][0])
	}
	p, err := t.guess(ctx, scores)
	if err != nil {
		return lesson{}, err
	}
	classes, sure := s.view.surest(p, len(truth.Of))
	return lesson{classes, slices.Concat(known, sure), plain}, nil
}

// guesses returns the lesson of all true labels, as the driver takes it.
func (s *study) guesses(ctx context.Context) (train.Guesses, error) {
	s.progress(1, folds+2)
	l, err := s.teach(ctx, s.labelled.All())
	if err != nil {
		return train.Guesses{}, err
	}
	for i, c := range l.classes {
		s.docs[i].Labels = s.labelled.Labels[c : c+1]
	}
	all, err := train.NewDataset(s.docs, s.view.threads)
	holdOut := func(ctx context.Context, p plan.Plan) (calibrate.Answers, error) { return s.holdOut(ctx, all, p) }
	return train.Guesses{Labelled: s.labelled, All: all, Docs: l.docs, HoldOut: holdOut}, err
}

// holdOut hides each fold of the true labels in turn, guesses anew and fits the
// plan. It returns the answers on the hidden documents, if they show no harm.
func (s *study) holdOut(ctx context.Context, all *train.Dataset, p plan.Plan) (taught calibrate.Answers, err error) {
	var plain calibrate.Answers
	p.Settings.Progress = nil
	labelled := s.labelled.All()
	for i, fold := range s.labelled.Folds(labelled, folds, p.Settings.Seed) {
		s.progress(2+i, folds+2)
		split := s.labelled.Around(labelled, fold)
		if !split.Usable() {
			continue
		}
		l, err := s.teach(ctx, split.Train)
		if err != nil {
			return taught, err
		}
		trials, err := all.Relabel(l.classes).Try(ctx, p, train.Split{Train: l.docs, Test: split.Test})
		if err != nil {
			return taught, err
		}
		answers := trials[0].Answers
		answers.Targets = s.labelled.Targets.Subset(split.Test)
		taught.Append(answers)
		for _, doc := range split.Test {
			plain.Scores, plain.Known = append(plain.Scores, l.plain.Scores[doc]), append(plain.Known, l.plain.Known[doc])
		}
	}
	s.progress(folds+2, folds+2)
	plain.Targets = taught.Targets
	return taught, compare(plain, taught).check()
}
