package classifier

import (
	"context"
	"errors"
	"iter"
	"sync"

	"github.com/doccls/doccls/corpora"
	"github.com/doccls/doccls/internal/base/parallel"
	"github.com/doccls/doccls/internal/document"
)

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
			workers.Go(func() { w.work(func(run []*slot) { d.settleAll(scoring, run) }) })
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

func (d *Decider) settleAll(ctx context.Context, run []*slot) {
	if m := d.model; !m.encoders.Empty() { // An encoder is faster on many texts at once.
		docs := make([]corpora.Document, len(run))
		for i, s := range run {
			docs[i] = m.trained.Schema.Fill(s.decision.Document)
		}
		_ = m.encoders.Attach(ctx, docs, 1, nil) // After a failure, each document tries again and reports it.
		for i, s := range run {
			for _, e := range document.Embeddings(&docs[i])[len(document.Embeddings(&s.decision.Document)):] {
				document.AddEmbedding(&s.decision.Document, e)
			}
		}
	}
	for _, s := range run {
		d.settle(ctx, s)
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
