package train

import (
	"context"
	"iter"

	"github.com/doccls/doccls/internal/document"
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
func OnGuesses(ctx context.Context, g Guesses, job Job) (Result, error) { return job.run(ctx, g) }

// Census describes all the documents.
func (g Guesses) Census() *plan.Census { return g.All.census }

// sample returns the true labels, which are too few to choose on unless that was asked for.
func (g Guesses) sample(_ context.Context, job Job, _ plan.Plan, _ plan.Search) (*Dataset, error) {
	if job.Auto {
		return g.Labelled, nil
	}
	return nil, nil
}

func (g Guesses) extract(ctx context.Context, c choice, _ bool) (extraction, error) {
	if _, err := g.All.sample(ctx, Job{}, c.Plan, plan.Search{}); err != nil {
		return nil, err
	}
	lesson, answers, err := g.Guess(ctx, c.Plan)
	return onGuesses{g, c.Plan, lesson, answers}, err
}

// onGuesses is the extraction of Guesses.
type onGuesses struct {
	Guesses
	plan    plan.Plan
	lesson  Lesson
	answers calibrate.Answers
}

func (x onGuesses) holdOut(context.Context) (calibrate.Answers, *calibrate.Latest, error) {
	return x.answers, nil, nil
}

func (onGuesses) abreast() bool { return false }

func (x onGuesses) fitAll(ctx context.Context, m *model.Model) (err error) {
	m.Documents, m.Head = len(x.lesson.Docs), x.Labelled.census.Head("")
	m.Trained = x.Labelled.census.Sketch.Trimmed(x.plan.Prints)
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

// Read visits a stream's documents to its end, and returns its *document.SkipErrors.
func (job Job) Read(ctx context.Context, docs iter.Seq2[document.Document, error], visit func(document.Document)) (skipped []error, err error) {
	return each(ctx, docs, job.Stage("reading"), func(doc document.Document) error {
		visit(doc)
		return nil
	})
}
