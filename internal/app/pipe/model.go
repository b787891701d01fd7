package pipe

import (
	"context"
	"errors"
	"fmt"
	"iter"
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/doccls/doccls/classifier"
	"github.com/doccls/doccls/corpora"
	"github.com/doccls/doccls/internal/app/inspect"
	"github.com/doccls/doccls/internal/app/outfile"
	stored "github.com/doccls/doccls/internal/model"
	"github.com/doccls/doccls/internal/model/modelfile"
)

// A model is one that the client has opened.
//
// scikit-learn wants a class or a number for every row. A document that gives the
// model nothing to go on gets what is best with no evidence: the training
// documents' shares, their most frequent class, or their mean.
type model struct {
	*classifier.Model
	info     classifier.Info
	expected *corpora.Expected
	classes  map[string]int64
	shares   []float64
	// offsets are what a balanced model adds to its scores before it decides.
	offsets []float64
}

var modelVerbs = map[string]func(*model, context.Context, *request) (reply, error){
	"predict":       (*model).predict,
	"probabilities": (*model).probabilities,
	"scores":        (*model).scores,
	"answers":       (*model).answers,
	"explain":       (*model).explain,
	"annotate":      (*model).annotate,
	"describe":      (*model).describe,
	"save":          (*model).save,
}

func (s *Session) openModel(r *request) (reply, error) {
	file := r.next()
	loaded, err := classifier.Load(file)
	if err != nil {
		return reply{}, err
	}
	m := &model{Model: loaded, info: loaded.Info(), expected: loaded.Expected(), classes: map[string]int64{}}
	for class, label := range m.info.Labels {
		m.classes[label] = int64(class)
		m.shares = append(m.shares, float64(m.info.Counts[class])/float64(max(1, m.info.Documents)))
	}
	if m.info.Balanced {
		whole, err := modelfile.Decode(file)
		if err != nil {
			return reply{}, err
		}
		if head, ok := whole.Head.(*stored.Classes); ok {
			m.offsets = head.Calibration.Offsets
		}
	}
	s.models[r.Object] = m
	return reply{}, nil
}

// describe replies with the JSON of inspect, and the fields that the kernel reads.
func (m *model) describe(context.Context, *request) (reply, error) {
	return replyOf(struct {
		inspect.Description
		Fields []string `json:"fields"`
	}{inspect.Describe(m.info), append([]string{}, m.expected.Fields...)})
}

// save takes its path as an array, since a file's name need not be UTF-8.
func (m *model) save(_ context.Context, r *request) (reply, error) {
	if err := (outfile.File{Path: string(r.next()), Kinds: []outfile.Kind{outfile.Model}}).Copy(m); err != nil {
		return reply{}, fileError{err}
	}
	return reply{}, nil
}

// decisions yields one for each of the request's documents.
func (m *model) decisions(ctx context.Context, r *request, p classifier.Policy) (iter.Seq2[classifier.Decision, error], error) {
	var settings answering
	all, err := r.documents()
	if err == nil && len(r.Settings) > 0 {
		settings, err = bind(r.Settings, declareAnswering)
	}
	if err != nil {
		return nil, err
	}
	if m.expected.NoText || m.expected.Vector != "" {
		return nil, errors.New("the model reads numeric rows, and Python passes only text; use the command")
	}
	decider, err := settings.decider(m.Model, p)
	if docs := all["X"]; len(docs) != 1 {
		return decider.DecideAll(ctx, corpora.Slice(docs), settings.threads), err
	}
	// Waking other threads would take longer than the answer.
	return func(yield func(classifier.Decision, error) bool) { yield(decider.DecideContext(ctx, all["X"][0]), nil) }, err
}

// each visits the decisions, and fails at a document that cannot be scored.
func (m *model) each(ctx context.Context, r *request, p classifier.Policy, visit func(*classifier.Decision)) error {
	decisions, err := m.decisions(ctx, r, p)
	if err != nil {
		return err
	}
	for d, err := range decisions {
		if d.Err != nil {
			err = fmt.Errorf("the text %.40q cannot be scored: %w", d.Document.Text, errors.Unwrap(d.Err))
		}
		if err != nil {
			return err
		}
		visit(&d)
	}
	return nil
}

// predict replies with a regression's values (float64), or each row's list of classes (int64).
func (m *model) predict(ctx context.Context, r *request) (reply, error) {
	if m.info.Regression != nil {
		var values []float64
		err := m.each(ctx, r, classifier.Policy{}, func(d *classifier.Decision) {
			if d.Estimate == nil {
				values = append(values, m.info.Regression.Mean)
			} else {
				values = append(values, d.Estimate.Value)
			}
		})
		return reply{arrays: [][]byte{bytesOf(values)}}, err
	}
	offsets, classes := []int64{0}, []int64{}
	err := m.each(ctx, r, classifier.Policy{}, func(d *classifier.Decision) {
		switch {
		case m.info.MultiLabel:
			for _, label := range d.Labels {
				classes = append(classes, m.classes[label])
			}
		case d.Scored():
			classes = append(classes, m.classes[d.Label])
		default:
			classes = append(classes, int64(stored.Best(m.shares)))
		}
		offsets = append(offsets, int64(len(classes)))
	})
	return reply{arrays: [][]byte{bytesOf(offsets), bytesOf(classes)}}, err
}

// matrix replies with a row (float64) for each document, and a column for each class.
func (m *model) matrix(ctx context.Context, r *request, fill func(row []float64, d *classifier.Decision)) (reply, error) {
	var values []float64
	n := len(m.shares)
	err := m.each(ctx, r, classifier.Policy{Scores: m.info.Labels}, func(d *classifier.Decision) {
		values = slices.Grow(values, n)[:len(values)+n]
		fill(values[len(values)-n:], d)
	})
	return reply{arrays: [][]byte{bytesOf(values)}}, err
}

// probabilities of exclusive classes add up to 1. The confidences of an unfamiliar
// document do not, since they allow that no class is right.
func (m *model) probabilities(ctx context.Context, r *request) (reply, error) {
	return m.matrix(ctx, r, func(row []float64, d *classifier.Decision) {
		for class, c := range d.Scores {
			row[class] = c.Confidence
		}
		if !d.Scored() {
			copy(row, m.shares)
		}
		if sum := floats.Sum(row); !m.info.MultiLabel && sum > 0 && (d.Familiarity < 0 || !d.Scored()) {
			floats.Scale(1/sum, row)
		}
	})
}

// scores are greatest for the class that predict gives. With no evidence, each is
// the mean of its machine's targets, which are ±1.
func (m *model) scores(ctx context.Context, r *request) (reply, error) {
	return m.matrix(ctx, r, func(row []float64, d *classifier.Decision) {
		for class, c := range d.Scores {
			switch row[class] = c.Score; {
			case !d.Scored():
				row[class] = 2*m.shares[class] - 1
			case m.offsets != nil:
				row[class] += m.offsets[class]
			}
		}
	})
}

// answers replies with a list of classify's JSON.
func (m *model) answers(ctx context.Context, r *request) (reply, error) {
	if r.Top < 0 {
		return reply{}, parameterError{"top", errors.New("it cannot be negative")}
	}
	decisions, err := m.decisions(ctx, r, classifier.Policy{Top: r.Top})
	if err != nil {
		return reply{}, err
	}
	list := []byte{'['}
	for d, err := range decisions {
		if err != nil {
			return reply{}, err
		}
		if len(list) > 1 {
			list = append(list, ',')
		}
		if d.Err != nil {
			d.Err = errors.New(inPython(errors.Unwrap(d.Err)))
		}
		list = d.AppendJSON(list)
	}
	return reply{arrays: [][]byte{append(list, ']')}}, nil
}
