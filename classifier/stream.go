package classifier

import (
	"context"
	"errors"
	"iter"
	"sync"

	"github.com/doccls/doccls/corpora"
	"github.com/doccls/doccls/internal/base/parallel"
)

// StreamOptions say how to classify a stream. The zero value of each is its default.
type StreamOptions struct {
	// Threads is the number of cores to use, by default all.
	Threads int
	// Top is how many candidates each result lists.
	Top int
	// MinConfidence holds back answers below it, as in a [Policy].
	MinConfidence float64
}

// A Result is the answer for one input of a stream.
type Result struct {
	ID string
	// Truth is the labels that the document came with.
	Truth []string
	Answer
	Top []Candidate
	// Err is the cause where the Reason is Unreadable.
	Err error
	// Last says that no further result is ready, so buffered output should be
	// flushed now.
	Last bool
}

// ClassifyAll is [Decider.DecideAll] for a caller that needs no more of a Policy
// than these options. Its results do not hold on to the documents.
func (m *Model) ClassifyAll(ctx context.Context, docs iter.Seq2[corpora.Document, error], opts StreamOptions) iter.Seq2[Result, error] {
	return func(yield func(Result, error) bool) {
		if m.empty() {
			yield(Result{}, ErrEmptyModel)
			return
		}
		for d, err := range m.plainDecider(opts.MinConfidence, opts.Top).DecideAll(ctx, docs, opts.Threads) {
			if d.Reason != "" {
				d.Labels = nil
			}
			if !d.Scored() {
				d.Top = nil
			}
			if !yield(d.Result, err) {
				return
			}
		}
	}
}

// DecideAll classifies a stream on the given number of threads or, with 0, on
// all. It yields one decision for each document or *corpora.SkipError, in their
// order. It holds a bounded number of documents at a time, and never waits for
// more input before it yields an answer.
//
// docs is read on a goroutine of its own. If the loop ends early while docs is
// blocked on input, that goroutine ends when the read returns.
func (d *Decider) DecideAll(ctx context.Context, docs iter.Seq2[corpora.Document, error], threads int) iter.Seq2[Decision, error] {
	threads = parallel.Threads(threads)
	return func(yield func(Decision, error) bool) {
		if d == nil || d.model.empty() {
			yield(Decision{}, ErrEmptyModel)
			return
		}
		if docs == nil {
			return
		}
		w := newWindow(threads)
		var workers sync.WaitGroup
		defer workers.Wait()
		scoring, abandon := context.WithCancel(ctx)
		defer abandon()
		defer w.stop(nil)
		defer context.AfterFunc(ctx, func() { w.stop(ctx.Err()) })()
		go w.fill(docs)
		for range threads {
			workers.Go(func() { w.work(func(s *slot) { d.settle(scoring, s) }) })
		}
		for decision, err := range w.drain {
			if ctx.Err() != nil {
				decision, err = Decision{}, ctx.Err()
			}
			if !yield(decision, err) || err != nil {
				return
			}
		}
	}
}

func (d *Decider) settle(ctx context.Context, s *slot) {
	doc := s.decision.Document
	if skip, ok := errors.AsType[*corpora.SkipError](s.err); ok {
		doc.ID, doc.Labels = skip.ID, nil
		s.decision = d.decision(doc, &verdict{reason: Unreadable}, s.err)
		return
	}
	s.decision = d.DecideContext(ctx, doc)
}
