package semi

import (
	"context"
	"errors"
	"fmt"
	"iter"
	"slices"

	"github.com/doccls/doccls/corpora"
	"github.com/doccls/doccls/internal/base/output"
	"github.com/doccls/doccls/internal/model"
	"github.com/doccls/doccls/internal/model/modelfile"
	"github.com/doccls/doccls/internal/train"
)

type documents = iter.Seq2[corpora.Document, error]

// ErrUnused is the warning that a model was learned from the labelled documents alone.
var ErrUnused = errors.New("the unlabelled documents were not used")

// Train learns a model from labelled and unlabelled documents, or from the
// labelled ones alone where the others cannot be seen to help.
func Train(ctx context.Context, labelled, unlabelled documents, job train.Job) (train.Result, error) {
	if unlabelled == nil {
		return train.Train(ctx, labelled, job)
	}
	docs, skipped, err := collect(ctx, labelled, job)
	if err != nil {
		return train.Result{}, err
	}
	if job.Validation != nil { // It is wanted twice.
		validation, more, err := collect(ctx, job.Validation, job)
		if err != nil {
			return train.Result{}, err
		}
		job.Validation, skipped = corpora.Slice(validation), append(skipped, more...)
	}
	alone, err := train.Train(ctx, corpora.Slice(docs), job)
	if err != nil {
		return train.Result{}, err
	}
	plain, err := modelfile.Decode(alone.File)
	if err != nil {
		return train.Result{}, err
	}
	pile := newPile(docs, max(1, len(plain.Labels)), job.Memory, job.Seed)
	more, err := job.Read(ctx, unlabelled, pile.add)
	if err != nil {
		return train.Result{}, err
	}
	result, err := improve(ctx, plain, docs, pile, job)
	if errors.Is(err, ErrUnused) {
		alone.Warnings = append(alone.Warnings, err)
		result, err = alone, nil
	}
	result.Warnings = slices.Concat(skipped, more, result.Warnings)
	return result, err
}

func collect(ctx context.Context, stream documents, job train.Job) (docs []corpora.Document, skipped []error, err error) {
	skipped, err = job.Read(ctx, stream, func(doc corpora.Document) { docs = append(docs, doc) })
	return docs, skipped, err
}

// improve returns a better model than the plain one of the labelled documents, or ErrUnused.
func improve(ctx context.Context, plain *model.Model, labelled []corpora.Document, pile *pile, job train.Job) (train.Result, error) {
	unlabelled := pile.documents()
	switch {
	case plain.Multi || len(plain.Labels) < 2:
		return train.Result{}, fmt.Errorf("%w: that needs one class a document", ErrUnused)
	case pile.room <= 0 || pile.space <= 0:
		return train.Result{}, fmt.Errorf("%w: the labelled ones leave no room for them", ErrUnused)
	case len(unlabelled) == 0:
		return train.Result{}, fmt.Errorf("%w: none has a text that is not labelled already", ErrUnused)
	}
	s, err := newStudy(ctx, plain, labelled, unlabelled, job)
	if err != nil {
		return train.Result{}, err
	}
	result, err := train.OnGuesses(ctx, train.Guesses{Labelled: s.labelled, All: s.all, Guess: s.guess}, job)
	if pile.full || pile.oversized {
		sampled := fmt.Errorf("only a sample of %s unlabelled documents was looked at, as more would not fit", output.Thousands(len(unlabelled)))
		result.Warnings = append(result.Warnings, sampled)
	}
	return result, err
}
