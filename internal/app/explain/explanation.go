package explain

import (
	"context"
	"errors"
	"math"
	"slices"

	"github.com/doccls/doccls/classifier"
	"github.com/doccls/doccls/corpora"
	"github.com/doccls/doccls/internal/base/output"
)

// An Explanation is what explain says about one document.
type Explanation struct {
	ID    string  `json:"id"`
	Label *string `json:"label"`
	*Estimate
	Reason        string            `json:"reason,omitempty"`
	Unfamiliar    bool              `json:"unfamiliar,omitempty"`
	Confidence    float64           `json:"confidence"`
	Score         float64           `json:"score"`
	Bias          float64           `json:"bias"`
	For           []Phrase          `json:"for" doc:"The strongest contributions for the score, gathered under whole words."`
	Against       []Phrase          `json:"against" doc:"The same against it."`
	CutAt         int               `json:"cut_at,omitempty" doc:"Only so many bytes of the text were explained."`
	SpansWithin   int               `json:"spans_within,omitempty"`
	Contributions []contribution    `json:"contributions"`
	Similar       []similarDocument `json:"similar,omitempty"`

	Document corpora.Document          `json:"-"`
	Labels   []string                  `json:"-"` // of a multi-label answer
	Ranking  []classifier.Candidate    `json:"-"`
	Parts    []classifier.Contribution `json:"-"`
	layout   Layout
}

// An Estimate is a regression's answer, which has no label.
type Estimate struct {
	Value float64 `json:"value"`
	Low   float64 `json:"low"`
	High  float64 `json:"high"`
}

type contribution struct {
	Text          string   `json:"text"`
	Field         string   `json:"field,omitempty"`
	Spans         [][2]int `json:"spans,omitempty"`
	SupportVector bool     `json:"support_vector,omitempty"`
	Encoder       bool     `json:"encoder,omitempty"`
	Value         float64  `json:"value"`
}

type similarDocument struct {
	ID         string   `json:"id"`
	Labels     []string `json:"labels"`
	Target     *float64 `json:"target,omitempty"`
	Similarity float64  `json:"similarity"`
	Excerpt    string   `json:"excerpt"`
}

// DefaultTop is the usual number of phrases on each side.
const DefaultTop = 8

// An Explainer explains the answers of a model.
type Explainer struct {
	Model *classifier.Model
	// Label is the label whose score is explained, or "" for each answer's.
	Label string
	// Top is how many phrases to list on each side.
	Top int
	// Index, if not nil, supplies up to Similar documents like each one.
	Index   *Index
	Similar int
	// Whole lists every occurrence of an n-gram, however long the text.
	Whole bool
}

// A text of a megabyte has millions of spans. Of a longer one, the start is a fair
// sample of the words that an n-gram lies in.
const long, spansWithin = 1 << 20, 256 << 10

func options(doc corpora.Document, label string) classifier.ExplainOptions {
	opts := classifier.ExplainOptions{Label: label}
	if len(doc.Text) > long || slices.ContainsFunc(doc.Fields, func(f corpora.Field) bool { return len(f.Text) > long }) {
		opts.SpansWithin = spansWithin
	}
	return opts
}

// Opening returns a document with the first bytes of its text, and of each field.
func Opening(doc corpora.Document, bytes int) corpora.Document {
	doc.Text, doc.Fields = output.Head(doc.Text, bytes), slices.Clone(doc.Fields)
	for i, f := range doc.Fields {
		doc.Fields[i].Text = output.Head(f.Text, bytes)
	}
	return doc
}

func (e Explanation) confidenceOf(label string) float64 {
	if i := slices.IndexFunc(e.Ranking, func(c classifier.Candidate) bool { return c.Label == label }); i >= 0 {
		return e.Ranking[i].Confidence
	}
	return 0
}

// Explain explains one document. Without an answer it gives only the reason.
func (x Explainer) Explain(ctx context.Context, doc corpora.Document) (Explanation, error) {
	e := Explanation{ID: doc.ID, For: []Phrase{}, Against: []Phrase{}, Contributions: []contribution{}, Document: doc}
	opts := options(doc, x.Label)
	opts.Top = math.MaxInt
	if x.Whole {
		opts.SpansWithin = 0
	}
	parts, err := x.Model.Explain(ctx, doc, opts)
	e.Reason = string(parts.Answer.Reason)
	if errors.Is(err, classifier.ErrNoAnswer) {
		return e, nil
	}
	if err != nil || e.Reason != "" {
		return e, err
	}
	e.Labels, e.Estimate, e.Ranking = parts.Answer.Labels, (*Estimate)(parts.Answer.Estimate), parts.Top
	e.Score, e.Bias, e.Parts, e.SpansWithin = parts.Score, parts.Bias, parts.Contributions, opts.SpansWithin
	e.Unfamiliar, e.layout = parts.Answer.Familiarity < 0, LayOut(doc, e.Parts)
	e.For, e.Against = e.layout.Sides(x.Top)
	if e.Estimate == nil {
		e.Label = &parts.Label
	}
	e.Confidence = e.confidenceOf(parts.Label)
	e.Contributions = slices.Grow(e.Contributions, len(e.Parts))
	for _, c := range e.Parts {
		e.Contributions = append(e.Contributions, contribution{c.Text, c.Field, c.Spans, c.SupportVector, c.Encoder, c.Value})
	}
	if x.Index == nil {
		return e, nil
	}
	neighbours, err := x.Index.Search(doc, x.Similar)
	for _, n := range neighbours {
		labels := append([]string{}, n.Document.Labels...) // a list in JSON, even if there are none
		e.Similar = append(e.Similar, similarDocument{n.Document.ID, labels, n.Document.Target, n.Similarity, output.Excerpt(n.Document.Text, 200)})
	}
	return e, err
}
