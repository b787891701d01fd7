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
	// MinConfidence holds back answers below it, with the reason LowConfidence.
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

// ClassifyAll classifies a stream on all cores, and yields one result for each
// document or *corpora.SkipError, in their order. It holds a bounded number of
// documents at a time, and never waits for more input before it yields an answer.
//
// docs is read on a goroutine of its own. If the loop ends early while docs is
// blocked on input, that goroutine ends when the read returns.
func (m *Model) ClassifyAll(ctx context.Context, docs iter.Seq2[corpora.Document, error], opts StreamOptions) iter.Seq2[Result, error] {
	return func(yield func(Result, error) bool) {
		if docs == nil {
			return
		}
		threads := parallel.Threads(opts.Threads)
		w := newWindow(threads)
		var workers sync.WaitGroup
		defer workers.Wait()
		defer w.stop(nil)
		defer context.AfterFunc(ctx, func() { w.stop(ctx.Err()) })()
		go w.fill(docs)
		for range threads {
			workers.Go(func() { w.work(func(s *slot) { m.settle(s, opts) }) })
		}
		for result, err := range w.drain {
			if ctx.Err() != nil {
				result, err = Result{}, ctx.Err()
			}
			if !yield(result, err) || err != nil {
				return
			}
		}
	}
}

func (m *Model) settle(s *slot, opts StreamOptions) {
	if skip, ok := errors.AsType[*corpora.SkipError](s.err); ok {
		s.result = Result{ID: skip.ID, Answer: Answer{Reason: Unreadable}, Err: s.err}
		return
	}
	v, err := m.judge(s.doc)
	defer m.scratch.Put(v)
	s.result = Result{ID: s.doc.ID, Truth: s.doc.Labels, Answer: m.answer(v), Top: m.rank(v, opts.Top)}
	if err != nil {
		s.result.Err = &corpora.SkipError{ID: s.doc.ID, Err: err}
	} else if a := s.result.Answer; a.Reason == "" && a.Confidence < opts.MinConfidence {
		s.result.Answer = Answer{Confidence: a.Confidence, Reason: LowConfidence}
	}
}
