package explain

import (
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
	Confidence    float64           `json:"confidence"`
	Score         float64           `json:"score"`
	Bias          float64           `json:"bias"`
	Contributions []contribution    `json:"contributions"`
	Similar       []similarDocument `json:"similar,omitempty"`

	Document corpora.Document          `json:"-"`
	Labels   []string                  `json:"-"` // of a multi-label answer
	Ranking  []classifier.Candidate    `json:"-"`
	Parts    []classifier.Contribution `json:"-"`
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
	Value         float64  `json:"value"`
}

type similarDocument struct {
	ID         string   `json:"id"`
	Labels     []string `json:"labels"`
	Target     *float64 `json:"target,omitempty"`
	Similarity float64  `json:"similarity"`
	Excerpt    string   `json:"excerpt"`
}

// An Explainer explains the answers of a x.Model.
type Explainer struct {
	Model *classifier.Model
	// Label is the label whose score is explained, or "" for each answer's.
	Label string
	// Index, if not nil, supplies up to Similar documents like each one.
	Index   *Index
	Similar int
}

// Explain explains one document. Without an answer it gives only the reason.
func (x Explainer) Explain(doc corpora.Document) (Explanation, error) {
	e := Explanation{ID: doc.ID, Contributions: []contribution{}, Document: doc}
	answer, err := x.Model.ClassifyDocument(doc)
	e.Reason = string(answer.Reason)
	if err != nil || e.Reason != "" {
		return e, err
	}
	parts, err := x.Model.Explain(doc, x.Label)
	if err != nil {
		return e, err
	}
	e.Labels, e.Estimate = answer.Labels, (*Estimate)(answer.Estimate)
	e.Score, e.Bias, e.Parts = parts.Score, parts.Bias, parts.Contributions
	if e.Estimate == nil {
		e.Label = &parts.Label
		e.Ranking, err = x.Model.Rank(doc)
		if err != nil {
			return e, err
		}
	}
	for _, c := range e.Ranking {
		if c.Label == parts.Label {
			e.Confidence = c.Confidence
		}
	}
	for _, c := range parts.Contributions {
		e.Contributions = append(e.Contributions, contribution{c.Text, c.Field, c.Spans, c.SupportVector, c.Value})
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
