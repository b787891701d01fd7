package pipe

import (
	"context"
	"errors"
	"strings"

	"github.com/doccls/doccls/classifier"
	"github.com/doccls/doccls/internal/app/explain"
	"github.com/doccls/doccls/internal/app/render"
	"github.com/doccls/doccls/internal/base/output"
)

// A stretch is a part of a field's text, and what it adds to the score.
type stretch struct {
	Field string  `json:"field"`
	Text  string  `json:"text"`
	Value float64 `json:"value"`
}

// explain replies with the command's JSON and its table, and the text cut at its marks.
func (m *model) explain(ctx context.Context, r *request) (reply, error) {
	all, err := r.documents()
	if err != nil || len(all["X"]) != 1 {
		return reply{}, errProtocol
	}
	if r.Top < 1 {
		return reply{}, parameterError{"top", errors.New("it must be at least 1")}
	}
	doc := m.info.Schema.Fill(all["X"][0])
	doc.ID = output.Excerpt(doc.Text, 60)
	e, err := explain.Explainer{Model: m.Model, Label: r.Label, Top: r.Top}.Explain(ctx, doc)
	if _, ok := errors.AsType[*classifier.UnknownLabelError](err); ok {
		err = parameterError{"label", err}
	}
	var printed strings.Builder
	if err == nil {
		err = e.Print(render.Screen{W: &printed, Format: output.FormatTable}, r.Top, false, true)
	}
	if err != nil {
		return reply{}, err
	}
	stretches, layout := []stretch{}, explain.LayOut(doc, e.Parts)
	for _, field := range layout.Fields() {
		text, at := explain.FieldText(doc, field), 0
		for _, mark := range layout.Words(field, 2*r.Top) {
			start := max(at, mark.Start) // One character may fold to several words.
			end := max(start, mark.End)
			stretches, at = append(stretches, stretch{field, text[at:start], 0}, stretch{field, text[start:end], mark.Value}), end
		}
		stretches = append(stretches, stretch{field, text[at:], 0})
	}
	return replyOf(struct {
		explain.Explanation
		Printed   string    `json:"printed"`
		Stretches []stretch `json:"stretches"`
	}{e, printed.String(), stretches})
}
