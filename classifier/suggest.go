package classifier

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"iter"
	"math/rand/v2"
	"strings"

	"github.com/doccls/doccls/corpora"
	"github.com/doccls/doccls/internal/base/parallel"
	"github.com/doccls/doccls/internal/train/active"
)

// SuggestOptions say what to suggest. The zero value of each is its default.
type SuggestOptions struct {
	// Top is the most documents to suggest, 20 by default.
	Top int
	// Except is what is labelled already. Its documents are left out, with their
	// near copies, whatever their ids.
	Except []corpora.Document
	// Seed chooses the sample that is looked at where there is no model.
	Seed uint64
	// Threads is the number of cores to use, by default all.
	Threads int
	// Skipped, if not nil, is told of each *corpora.SkipError.
	Skipped func(error)
}

// A Suggestion is a document that is worth labelling.
type Suggestion struct {
	Document corpora.Document
	// Position is its place in the stream, counted from 0 with skipped inputs.
	Position int
	// Answer is the model's, if there is a model.
	Answer
}

// Suggest returns the documents whose labels would teach a model most, the best
// first: those with the smallest margin between their two best classes, or in
// which the model knows nothing. Empty documents and near copies are left out.
//
// With a nil model, for when there are no labels yet, it returns documents that
// are typical of the stream and unlike each other.
//
// It holds a bounded number of documents, and goes on after a *corpora.SkipError.
func Suggest(ctx context.Context, m *Model, docs iter.Seq2[corpora.Document, error], opts SuggestOptions) ([]Suggestion, error) {
	choose := varied
	if m != nil {
		h, err := m.classes()
		if err == nil {
			_, err = m.encoders.Identities(ctx)
		}
		if err != nil {
			return nil, err
		}
		choose = func(ctx context.Context, docs iter.Seq2[corpora.Document, error], opts SuggestOptions) ([]active.Candidate, error) {
			return shortlist(ctx, docs, opts, func(c active.Candidate) (float64, error) { return m.margin(ctx, h, c.Document) })
		}
	}
	if opts.Top < 0 {
		return nil, fmt.Errorf("cannot suggest %d documents", opts.Top)
	}
	opts.Top, opts.Threads = cmp.Or(opts.Top, 20), parallel.Threads(opts.Threads)
	if opts.Skipped == nil {
		opts.Skipped = func(error) {}
	}
	chosen, err := choose(ctx, docs, opts)
	if err != nil {
		return nil, err
	}
	suggestions := make([]Suggestion, len(chosen))
	return suggestions, parallel.For(ctx, opts.Threads, len(chosen), func(_, i int) error {
		suggestions[i] = Suggestion{Document: chosen[i].Document, Position: chosen[i].Position}
		if m == nil {
			return nil
		}
		v, err := m.judge(ctx, chosen[i].Document)
		defer m.release(v)
		suggestions[i].Answer = m.answer(v, nil)
		return err
	})
}

// margin returns how sure the model is of a document.
func (m *Model) margin(ctx context.Context, h classHead, doc corpora.Document) (float64, error) {
	v, err := m.judge(ctx, doc)
	defer m.release(v)
	if v.reason != "" {
		return 0, err
	}
	return active.Margin(h.Calibration, v.scores, v.probabilities), nil
}

func varied(ctx context.Context, docs iter.Seq2[corpora.Document, error], opts SuggestOptions) ([]active.Candidate, error) {
	sampling := opts
	sampling.Top = max(opts.Top, active.Sample)
	sample, err := shortlist(ctx, docs, sampling, func(c active.Candidate) (float64, error) {
		return rand.New(rand.NewPCG(opts.Seed, uint64(c.Position))).Float64(), nil
	})
	if err != nil {
		return nil, err
	}
	return active.Varied(ctx, sample, opts.Except, opts.Top, opts.Threads)
}

// shortlist returns the documents of least key, which it asks for on all threads.
func shortlist(
	ctx context.Context, docs iter.Seq2[corpora.Document, error], opts SuggestOptions, key func(active.Candidate) (float64, error),
) ([]active.Candidate, error) {
	list := active.NewShortlist(opts.Top, opts.Except, opts.Threads)
	for batch, err := range batches(ctx, docs, opts.Skipped) {
		if err != nil {
			return nil, err
		}
		failures := make([]error, len(batch))
		err = parallel.For(ctx, opts.Threads, len(batch), func(_, i int) error {
			batch[i].Key, failures[i] = key(batch[i])
			return ctx.Err()
		})
		for i := 0; i < len(batch) && err == nil; i++ {
			if failures[i] != nil {
				opts.Skipped(&corpora.SkipError{ID: batch[i].Document.ID, Err: failures[i]})
				continue
			}
			err = list.Add(ctx, batch[i])
		}
		if err != nil {
			return nil, err
		}
	}
	return list.Best(ctx)
}

// batches yields a stream's documents, but for the empty ones, some megabytes at a time.
func batches(ctx context.Context, docs iter.Seq2[corpora.Document, error], skipped func(error)) iter.Seq2[[]active.Candidate, error] {
	const mostDocuments, mostBytes = 1024, 8 << 20
	return func(yield func([]active.Candidate, error) bool) {
		if docs == nil {
			return
		}
		var batch []active.Candidate
		position, bytes := -1, 0
		for doc, err := range docs {
			position++
			err = cmp.Or(ctx.Err(), err)
			_, skip := errors.AsType[*corpora.SkipError](err)
			switch {
			case skip:
				skipped(err)
			case err != nil:
				yield(nil, err)
				return
			case strings.TrimSpace(doc.Text) != "" || len(doc.Vector) > 0:
				batch, bytes = append(batch, active.Candidate{Document: doc, Position: position}), bytes+len(doc.Text)
			}
			if len(batch) == mostDocuments || bytes >= mostBytes {
				if !yield(batch, nil) {
					return
				}
				batch, bytes = batch[:0], 0
			}
		}
		yield(batch, nil)
	}
}
