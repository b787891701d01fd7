package train

import (
	"context"
	"iter"

	"github.com/doccls/doccls/corpora"
	"github.com/doccls/doccls/internal/model"
	"github.com/doccls/doccls/internal/train/calibrate"
	"github.com/doccls/doccls/internal/train/plan"
)

// Guesses are training documents of which only some have true labels. Those
// alone choose the recipe, calibrate the model, and count in its classes.
type Guesses struct {
	// Labelled has the true labels. All has the other documents too, under any of them.
	Labelled, All *Dataset
	// Guess returns a lesson for a plan, and the plan's answers on labelled
	// documents, each after a lesson that was made without that document's label.
	Guess func(context.Context, plan.Plan) (Lesson, calibrate.Answers, error)
}

// A Lesson is documents to learn from, and a class for every document of their dataset.
type Lesson struct {
	Docs    []int
	Classes []int32
}

// OnGuesses learns a model from true and guessed labels.
func OnGuesses(ctx context.Context, g Guesses, job Job) (Result, error) {
	result, err := job.run(ctx, g)
	result.Outlook.Recipes = 1 // There is no race.
	return result, err
}

// Census describes all the documents.
func (g Guesses) Census() *plan.Census { return g.All.census }

func (g Guesses) sample(context.Context, Job) (*Dataset, error) { return g.Labelled, nil }

// extract takes the first plan, since a race would be judged by guesses.
func (g Guesses) extract(ctx context.Context, plans []plan.Plan, _ bool) (extraction, plan.Plan, error) {
	_, p, err := g.All.extract(ctx, plans[:1], false)
	if err != nil {
		return nil, p, err
	}
	lesson, answers, err := g.Guess(ctx, p)
	return onGuesses{g, p, lesson, answers}, p, err
}

// onGuesses is the extraction of Guesses.
type onGuesses struct {
	Guesses
	plan    plan.Plan
	lesson  Lesson
	answers calibrate.Answers
}

func (x onGuesses) holdOut(context.Context) (calibrate.Answers, error) { return x.answers, nil }

func (x onGuesses) fitAll(ctx context.Context, m *model.Model) (err error) {
	m.Documents, m.Counts = len(x.lesson.Docs), x.Labelled.Counts(x.Labelled.All())
	m.Sizes, err = x.All.corpus.Sizes(ctx, x.plan.Kernel)
	if err != nil {
		return err
	}
	m.Scorer, m.Outcomes, err = x.All.Relabel(x.lesson.Classes).Fit(ctx, x.plan, x.lesson.Docs)
	return err
}

// Relabel returns the dataset with another class for each document. The two
// share their extraction.
func (d *Dataset) Relabel(classes []int32) *Dataset {
	other := *d
	other.Targets.Of = make([][]int32, len(classes))
	for i := range classes {
		other.Targets.Of[i] = classes[i : i+1]
	}
	return &other
}

// Read visits a stream's documents to its end, and returns its *corpora.SkipErrors.
func (job Job) Read(ctx context.Context, docs iter.Seq2[corpora.Document, error], visit func(corpora.Document)) (skipped []error, err error) {
	return each(ctx, docs, job.Stage("reading"), func(doc corpora.Document) error {
		visit(doc)
		return nil
	})
}
