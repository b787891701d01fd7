package classifier

import (
	"slices"
	"strings"

	"github.com/doccls/doccls/corpora"
	"github.com/doccls/doccls/internal/kernel/expr"
)

// Expected returns how the model's training data was read, and what the model
// needs of a document. A corpora.Reader that is given it reads other data alike.
func (m *Model) Expected() *corpora.Expected {
	if m.empty() {
		return nil
	}
	t := m.trained
	e := &corpora.Expected{Schema: ownSchema(t.Schema), Fields: expr.Fields(t.Kernel), Classes: slices.Clone(m.labels)}
	switch {
	case !expr.ReadsVector(t.Kernel):
		e.Vector = ""
	case e.Vector != "":
		e.VectorLength = t.Sizes.Coordinates
	}
	e.NoText, e.MultiLabel = !expr.ReadsText(t.Kernel), m.Info().MultiLabel
	return e
}

// ownSchema returns a copy of a schema without what goes without saying, so
// that saying it makes no other model.
func ownSchema(s corpora.Schema) corpora.Schema {
	unless := func(usual string, names []string) []string {
		if len(names) == 1 && strings.EqualFold(names[0], usual) {
			return nil
		}
		return slices.Clone(names)
	}
	s.Text, s.Labels = unless("text", s.Text), unless("label", s.Labels)
	if s.Depth == 1 {
		s.Depth = 0
	}
	return s
}
