package classifier

import (
	"github.com/doccls/doccls/corpora"
	"github.com/doccls/doccls/internal/base/output"
)

// A Decision is the answer for one document under a [Policy]. It marshals to the
// JSON of "doccls classify", whose rows all have the same lists: so Labels is never
// nil for a model with several labels a document, nor Top if the policy asks for it.
type Decision struct {
	// ID is the document's.
	ID string
	Answer
	// Top are the most probable classes, and Scores those that Policy.Scores names,
	// in that order. The numbers of Scores are 0 unless the document was Scored.
	Top, Scores []Candidate
	// Err is the cause where the Reason is Unreadable.
	Err error
	// Document is the input. Of one that could not be read, it may hold only the ID.
	Document corpora.Document
	// Last says that [Decider.DecideAll] has no further decision ready, so buffered
	// output should be flushed now.
	Last bool

	regression bool
}

// MarshalJSON implements [encoding/json.Marshaler].
func (d Decision) MarshalJSON() ([]byte, error) { return d.AppendJSON(nil), nil }

// AppendJSON appends the decision to b as one JSON object.
func (d *Decision) AppendJSON(b []byte) []byte {
	b = output.AppendJSONString(append(b, `{"id":`...), d.ID)
	b = d.appendAnswer(b)
	if d.Labels != nil {
		b = appendList(append(b, `,"labels":`...), d.Labels, output.AppendJSONString)
	}
	if d.Reason != "" {
		b = output.AppendJSONString(append(b, `,"reason":`...), string(d.Reason))
	}
	if d.Reason == "" && d.Familiarity < 0 {
		b = append(b, `,"unfamiliar":true`...)
	}
	if d.Err != nil {
		b = output.AppendJSONString(append(b, `,"error":`...), d.Err.Error())
	}
	if d.Top != nil {
		b = appendList(append(b, `,"top":`...), d.Top, appendCandidate)
	}
	for _, c := range d.Scores {
		b = append(output.AppendJSONString(append(b, ','), "score_"+c.Label), ':')
		if d.Scored() {
			b = output.AppendJSONNumber(b, c.Confidence)
		} else {
			b = append(b, "null"...)
		}
	}
	return append(b, '}')
}

func (d *Decision) appendAnswer(b []byte) []byte {
	switch e := d.Estimate; {
	case e != nil:
		b = output.AppendJSONNumber(append(b, `,"value":`...), e.Value)
		b = output.AppendJSONNumber(append(b, `,"low":`...), e.Low)
		return output.AppendJSONNumber(append(b, `,"high":`...), e.High)
	case d.regression:
		return append(b, `,"value":null,"low":null,"high":null`...)
	case d.Reason == "":
		b = output.AppendJSONString(append(b, `,"label":`...), d.Label)
	default:
		b = append(b, `,"label":null`...)
	}
	return output.AppendJSONNumber(append(b, `,"confidence":`...), d.Confidence)
}

func appendCandidate(b []byte, c Candidate) []byte {
	b = output.AppendJSONString(append(b, `{"label":`...), c.Label)
	b = output.AppendJSONNumber(append(b, `,"confidence":`...), c.Confidence)
	b = output.AppendJSONNumber(append(b, `,"score":`...), c.Score)
	return append(b, '}')
}

func appendList[T any](b []byte, items []T, appendItem func([]byte, T) []byte) []byte {
	b = append(b, '[')
	for i, item := range items {
		if i > 0 {
			b = append(b, ',')
		}
		b = appendItem(b, item)
	}
	return append(b, ']')
}
