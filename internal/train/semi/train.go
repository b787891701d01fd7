package semi

import (
	"context"
	"errors"
	"fmt"
	"iter"
	"slices"

	"github.com/doccls/doccls/internal/base/output"
	"github.com/doccls/doccls/internal/document"
	"github.com/doccls/doccls/internal/kernel/embedding"
	"github.com/doccls/doccls/internal/model"
	"github.com/doccls/doccls/internal/train"
)

type documents = iter.Seq2[document.Document, error]

// ErrUnused is the warning that a model was learned from the labelled documents alone.
var ErrUnused = errors.New("the unlabelled documents were not used")

// Train learns a model from labelled and unlabelled documents, or from the
// labelled ones alone where the others cannot be seen to help. encoder, unless
// it is "", names one that helps to guess. The model does not need it.
func Train(ctx context.Context, labelled, unlabelled documents, encoder string, job train.Job) (train.Result, error) {
	if encoder != "" { // A wrong name should not wait for the data.
		if _, err := embedding.Open(ctx, embedding.Identity{Name: encoder}); err != nil {
			return train.Result{}, err
		}
	}
	var validation []document.Document
	skipped, err := job.Read(ctx, job.Validation, func(doc document.Document) { validation = append(validation, doc) })
	if err != nil {
		return train.Result{}, err
	}
	if job.Validation != nil { // It is wanted twice.
		job.Validation = document.Slice(validation)
	}
	alone, err := train.Train(ctx, labelled, job)
	if err != nil {
		return train.Result{}, err
	}
	result, err := improve(ctx, alone, unlabelled, encoder, job)
	if errors.Is(err, ErrUnused) {
		alone.Warnings = slices.Concat(skipped, alone.Warnings, result.Warnings, []error{err})
		return alone, nil
	}
	unread := slices.DeleteFunc(alone.Warnings, func(w error) bool { return !errors.As(w, new(*document.SkipError)) })
	result.Warnings = slices.Concat(skipped, unread, result.Warnings)
	return result, err
}

// improve returns a better model than the plain one of the labelled documents, or ErrUnused.
func improve(ctx context.Context, plain train.Result, stream documents, encoder string, job train.Job) (result train.Result, err error) {
	classes, ok := plain.Model.Head.(*model.Classes)
	if !ok || classes.Multi {
		return result, fmt.Errorf("%w: that needs one class a document", ErrUnused)
	}
	errNoRoom := fmt.Errorf("%w: the labelled ones leave no room for them", ErrUnused)
	if plain.Data == nil {
		return result, errNoRoom
	}
	pile := newPile(plain.Data.Documents(), len(classes.Labels), job.Memory, job.Seed)
	if pile.room <= 0 || pile.space <= 0 {
		return result, errNoRoom
	}
	if result.Warnings, err = job.Read(ctx, stream, pile.add); err != nil {
		return result, err
	}
	unlabelled, skipped := pile.documents(), result.Warnings
	if len(unlabelled) == 0 {
		return result, fmt.Errorf("%w: none has a text that is not labelled already", ErrUnused)
	}
	// Guesses cannot judge the weight of the vectors, so the true labels' choice stands.
	if job.Vectors = &plain.Plan.Vectors; plain.Plan.Vectors == 0 {
		job.Embed = ""
	}
	s, err := newStudy(ctx, plain, unlabelled, encoder, job)
	if err != nil {
		return result, err
	}
	result, err = train.OnGuesses(ctx, train.Guesses{Labelled: s.labelled, All: s.all, Guess: s.guess}, job)
	result.Warnings = append(skipped, result.Warnings...)
	if encoder != "" && s.view.taught == 0 && job.Embed != encoder {
		result.Warnings = append(result.Warnings, fmt.Errorf("the encoder %q did not help with the labelled documents, so n-grams alone guessed", encoder))
	}
	if err == nil && (pile.full || pile.oversized) {
		sampled := fmt.Errorf("only a sample of %s unlabelled documents was looked at, as more would not fit", output.Thousands(len(unlabelled)))
		result.Warnings = append(result.Warnings, sampled)
	}
	return result, err
}
