package serve

import (
	"cmp"
	"context"
	"fmt"
	"iter"
	"net/http"

	"github.com/doccls/doccls/classifier"
	"github.com/doccls/doccls/corpora"
	"github.com/doccls/doccls/internal/app/answers"
	"github.com/doccls/doccls/internal/app/explain"
	"github.com/doccls/doccls/internal/app/input"
)

type documents = iter.Seq2[corpora.Document, error]

// An answerer appends the JSON of its answer for one document, or for the
// reason why that was skipped. In a batch such a document need be no error.
type answerer func(ctx context.Context, b []byte, doc corpora.Document, skipped error, inBatch bool) ([]byte, error)

// A task prepares the answerer for a request's parameters.
type task func(*servedModel, parameters) (answerer, error)

type reply struct {
	body   []byte
	doubts doubts
}

// onDocuments is the way of every request that brings documents.
func (s *Server) onDocuments(t task) func(http.ResponseWriter, *http.Request) error {
	return func(w http.ResponseWriter, r *http.Request) error {
		m, err := messageOf(r)
		if err != nil {
			return err
		}
		c := &claim{capacity: s.capacity}
		m.body, err = c.readBody(r)
		if err == nil {
			err = c.admit(r.Context(), !m.isJSON() || len(m.body) > smallBody)
		}
		if err != nil {
			c.release()
			return err
		}
		result, err := s.work(r.Context(), c, func(ctx context.Context) (reply, error) { return s.answer(ctx, c, m, t) })
		result.doubts.noteColumns(err)
		result.doubts.addTo(w.Header())
		if err != nil {
			return err
		}
		send(w, http.StatusOK, jsonType, result.body)
		return nil
	}
}

func (s *Server) answer(ctx context.Context, c *claim, m message, t task) (reply, error) {
	release, err := c.reading.reserve(ctx, costOfReading(m.body))
	if err != nil {
		return reply{}, err
	}
	defer release()
	req, err := m.parse(s.Limits)
	if err != nil {
		return reply{}, err
	}
	model := s.model.Current()
	answer, err := t(model, req.parameters)
	if err != nil {
		return reply{}, err
	}
	var doubts doubts
	reader := req.reader(model.reader)
	reader.Listener = &doubts

	// Whether a file is a batch shows only at its first document.
	body, count, batch := make([]byte, 0, 256), 0, true
	for doc, err := range req.documents(ctx, model, reader) {
		count++
		switch {
		case ctx.Err() != nil:
			return reply{}, ctx.Err()
		case err != nil && !input.IsSkip(err):
			return reply{}, err
		case count > s.Limits.MaxBatch:
			return reply{}, s.Limits.errTooMany()
		case count > 1:
			body, batch = append(body, ','), true
		default:
			batch = !req.isAlone(doc)
		}
		body, err = answer(ctx, body, doc, err, batch)
		if err != nil {
			return reply{}, err
		}
		if int64(len(body)) > int64(s.Limits.maxAnswer()) {
			return reply{}, s.Limits.errAnswerTooLarge()
		}
		if len(body) > smallBody && !c.hold(int64(len(m.body)+len(body))) {
			return reply{}, errBusy
		}
	}
	if batch {
		body = fmt.Appendf(nil, `{"answers":[%s]}`, body)
	}
	return reply{append(body, '\n'), doubts}, nil
}

func (s *Server) classifying(model *servedModel, p parameters) (answerer, error) {
	decider := model.decider
	if p.changesPolicy() {
		policy, err := p.policy(s.Policy)
		if err != nil {
			return nil, err
		}
		decider, err = model.Decider(policy)
		if err != nil {
			return nil, err
		}
	}
	return func(ctx context.Context, b []byte, doc corpora.Document, skipped error, inBatch bool) ([]byte, error) {
		release, err := s.capacity.reserveScoring(ctx, model, doc.ID, model.textSize(doc))
		if err != nil {
			return nil, err
		}
		defer release()
		var d classifier.Decision
		if skipped == nil {
			d = decider.DecideContext(ctx, doc)
		} else {
			d, err = unreadable(ctx, decider, doc, skipped)
		}
		err = cmp.Or(ctx.Err(), err)
		if err != nil {
			return nil, err
		}
		model.count(&d)
		if d.Err != nil && !inBatch {
			return nil, d.Err
		}
		return answers.AppendJSON(b, d), nil
	}, nil
}

// unreadable words a skipped document as a stream does.
func unreadable(ctx context.Context, decider *classifier.Decider, doc corpora.Document, skipped error) (classifier.Decision, error) {
	only := func(yield func(corpora.Document, error) bool) { yield(doc, skipped) }
	for d, err := range decider.DecideAll(ctx, only, 1) {
		return d, err
	}
	return classifier.Decision{}, skipped
}

func (s *Server) explaining(model *servedModel, p parameters) (answerer, error) {
	explainer := explain.Explainer{Model: model.Model, Label: p.Label, Top: explain.DefaultTop}
	if p.Top != nil {
		explainer.Top = *p.Top
	}
	return func(ctx context.Context, b []byte, doc corpora.Document, skipped error, _ bool) ([]byte, error) {
		if skipped != nil {
			return nil, skipped
		}
		cutAt := 0
		if model.textSize(doc) > int64(s.Limits.MaxExplain) {
			if !p.Cut {
				return nil, s.Limits.errTooLongToExplain(doc.ID)
			}
			cutAt = int(s.Limits.MaxExplain)
			doc = explain.Opening(doc, cutAt)
		}
		release, err := s.capacity.scoring.reserve(ctx, explainingCost*model.textSize(doc))
		if err != nil {
			return nil, err
		}
		defer release()
		e, err := explainer.Explain(ctx, doc)
		if err != nil {
			return nil, fmt.Errorf("%s: %w", doc.ID, err)
		}
		e.CutAt = cutAt
		return appendJSON(b, e)
	}, nil
}
