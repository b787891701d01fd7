package serve

import (
	"context"
	"fmt"
	"net/http"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/doccls/doccls/classifier"
	"github.com/doccls/doccls/corpora"
	"github.com/doccls/doccls/internal/app/inspect"
)

// pollInterval is how often the model's file is looked at.
const pollInterval = 100 * time.Millisecond

// A servedModel is a model with what every request needs of it. A request takes
// one at its start, so all its answers come from the same.
type servedModel struct {
	*classifier.Model
	decider        *classifier.Decider // by the server's own policy
	count          func(*classifier.Decision)
	reader         corpora.Reader
	keepsDocuments bool
	bareDecoders   sync.Pool // of rowDecoder
}

func (s *Server) load(path string) (*servedModel, error) {
	model, err := classifier.LoadFile(path)
	if err != nil {
		return nil, err
	}
	decider, err := model.Decider(s.Policy)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", path, err)
	}
	reader := s.Reader
	reader.Unlabelled, reader.Threads, reader.Listener, reader.Expected = true, 1, nil, model.Expected()
	reader.Expected.Classes = nil // No answer shows a row's labels, so their spelling is wasted work.
	info := model.Info()
	return &servedModel{Model: model, decider: decider, count: s.metrics.counterFor(info), reader: reader, keepsDocuments: len(info.SupportVectors) > 0}, nil
}

func (s *Server) follow(ctx context.Context) {
	ticks := time.Tick(pollInterval)
	for {
		select {
		case <-ctx.Done():
			return
		case <-ticks:
			s.refresh()
		}
	}
}

func (s *Server) refresh() {
	replaced, err := s.model.Refresh()
	if err != nil {
		s.metrics.reloads.WithLabelValues(reloadFailed).Inc()
		s.Logf("warning: keeping the earlier model: %v", err)
	} else if replaced {
		s.metrics.reloads.WithLabelValues(reloadDone).Inc()
		s.Logf("Loaded the new %s.", s.path)
	}
}

// textSize returns the bytes of the longest text that the model reads in a document.
func (m *servedModel) textSize(doc corpora.Document) int64 {
	size := len(doc.Text)
	for _, name := range m.reader.Expected.Fields {
		text, _ := doc.Field(name)
		size = max(size, len(text))
	}
	return int64(size)
}

// A modelDescription is the JSON of inspect, and what a client should send.
type modelDescription struct {
	inspect.Description
	Input modelInput `json:"input"`
}

type modelInput struct {
	Columns      []string `json:"columns" doc:"The names that count in a document's fields."`
	Vector       string   `json:"vector,omitempty" doc:"The one among them that is a list of numbers."`
	VectorLength int      `json:"vector_length,omitempty"`
}

func (s *Server) describeModel(w http.ResponseWriter, _ *http.Request) error {
	model := s.model.Current()
	return sendValue(w, modelDescription{inspect.Describe(model.Info()), model.input()})
}

func (m *servedModel) input() modelInput {
	e := m.reader.Expected
	r := modelInput{Columns: []string{}, Vector: e.Vector, VectorLength: e.VectorLength}
	text := e.Text
	switch {
	case e.NoText:
		text = nil
	case len(text) == 0:
		text = []string{"text"}
	}
	for _, name := range slices.Concat(text, e.Fields, []string{e.Vector}) {
		if name != "" && !slices.ContainsFunc(r.Columns, func(c string) bool { return strings.EqualFold(c, name) }) {
			r.Columns = append(r.Columns, name)
		}
	}
	return r
}
