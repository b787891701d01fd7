package serve

import (
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"strconv"

	"github.com/doccls/doccls/classifier"
	"github.com/doccls/doccls/corpora"
	"github.com/doccls/doccls/internal/app/input"
)

// parameters are the flags of classify and explain, as a request gives them in
// its query, its form or its JSON.
type parameters struct {
	Top           *int        `json:"top,omitempty" minimum:"0" doc:"Also list this many of the most probable classes or, to explain, of the phrases on each side."`
	MinConfidence confidences `json:"min_confidence,omitempty" doc:"Give no label below this confidence, and no answer for an unfamiliar document. LABEL=P sets one label's own."`
	Precision     *float64    `json:"precision,omitempty" doc:"Answer only when sure enough to be right this share of the time."`
	Score         values      `json:"score,omitempty" doc:"Add these labels' probabilities, as score_LABEL."`
	Label         string      `json:"label,omitempty" doc:"Explain this label's score, not the answer's."`
	Cut           bool        `json:"cut,omitempty" doc:"Explain the start of a text that is too long to explain whole."`
	TextColumn    values      `json:"text_column,omitempty" doc:"The columns of a table that hold its text."`
	Lines         bool        `json:"lines,omitempty" doc:"Take each line of a file as a document."`
}

// set takes one parameter of a query or a form.
func (p *parameters) set(name, value string) (err error) {
	want := "a number"
	switch name {
	case "top":
		p.Top, want = new(int), "a whole number"
		*p.Top, err = strconv.Atoi(value)
	case "min_confidence":
		p.MinConfidence = append(p.MinConfidence, value)
	case "precision":
		p.Precision = new(float64)
		*p.Precision, err = strconv.ParseFloat(value, 64)
	case "score":
		p.Score = append(p.Score, value)
	case "label":
		p.Label = value
	case "text_column":
		p.TextColumn = append(p.TextColumn, value)
	case "cut":
		want = "true or false"
		p.Cut, err = strconv.ParseBool(value)
	case "lines":
		want = "true or false"
		p.Lines, err = strconv.ParseBool(value)
	default:
		return fmt.Errorf("there is no parameter %.40q; /openapi.json lists them", name)
	}
	if err != nil {
		return fmt.Errorf("%s is %.40q; it must be %s", name, value, want)
	}
	return nil
}

func (p parameters) changesPolicy() bool {
	return p.Top != nil || p.MinConfidence != nil || p.Precision != nil || p.Score != nil
}

// policy returns the server's policy with what the request asks for in its place.
func (p parameters) policy(policy classifier.Policy) (classifier.Policy, error) {
	if p.Top != nil {
		policy.Top = *p.Top
	}
	if p.Precision != nil {
		policy.Precision = *p.Precision
	}
	if p.Score != nil {
		policy.Scores = p.Score
	}
	policy.LabelConfidence = maps.Clone(policy.LabelConfidence)
	for _, value := range p.MinConfidence {
		if err := input.SetConfidence(&policy, value); err != nil {
			return policy, fmt.Errorf("min_confidence is %w", err)
		}
	}
	return policy, nil
}

// reader returns the server's reader with what the request asks for.
func (p parameters) reader(reader corpora.Reader) corpora.Reader {
	reader.Lines = p.Lines
	if p.TextColumn != nil {
		reader = withTextColumns(reader, p.TextColumn)
	}
	return reader
}

func withTextColumns(reader corpora.Reader, names []string) corpora.Reader {
	var schema corpora.Schema
	if reader.Schema != nil {
		schema = *reader.Schema
	}
	schema.Text, reader.Schema = names, &schema
	return reader
}

// values are those of a repeatable flag: in JSON one string, or a list.
type values []string

func (v *values) UnmarshalJSON(b []byte) error {
	if b[0] == '"' {
		b = fmt.Appendf(nil, "[%s]", b)
	}
	return json.Unmarshal(b, (*[]string)(v))
}

// confidences are each P or LABEL=P: in JSON a number, a string, or a list of those.
type confidences []string

func (c *confidences) UnmarshalJSON(b []byte) error {
	if b[0] != '[' && string(b) != "null" {
		b = fmt.Appendf(nil, "[%s]", b)
	}
	var items []json.RawMessage
	if err := json.Unmarshal(b, &items); err != nil {
		return err
	}
	for _, item := range items {
		value := string(item)
		if json.Unmarshal(item, &value) != nil && json.Unmarshal(item, new(float64)) != nil {
			return errors.New(`min_confidence must be a number, "LABEL=P", or a list of those`)
		}
		*c = append(*c, value)
	}
	return nil
}
