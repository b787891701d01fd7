package filing

import (
	"errors"

	"github.com/doccls/doccls/classifier"
	"github.com/doccls/doccls/corpora"
)

// An Outcome says what happens to one file, in a plan and once it is done alike.
// What does not apply is null in JSON, or left out.
type Outcome struct {
	ID          string   `json:"id"`
	Action      string   `json:"action"`
	Destination *string  `json:"destination"`
	Label       *string  `json:"label"`
	Confidence  *float64 `json:"confidence"`
	// Reason says why the file stays, or goes to the folder for review.
	Reason string `json:"reason,omitempty"`
	// DuplicateOf is a file of the archive with the same bytes.
	DuplicateOf string `json:"duplicate_of,omitempty"`
	// Err says why the file could not be read or moved.
	Err error `json:"-"`
}

// resumed is the outcome of a move that was left over from a stopped sort.
func resumed(m Move) Outcome { return Outcome{ID: m.From, Action: "resume", Destination: &m.To} }

// outcome joins the answer for a file with what the plan made of it.
func (p *Plan) outcome(result classifier.Decision, m Move) Outcome {
	o := Outcome{ID: m.From, Action: "stay", Reason: string(result.Reason), DuplicateOf: m.twin, Err: result.Err}
	if result.Scored() {
		o.Confidence = &result.Confidence
	}
	if result.Reason == "" {
		o.Label = &result.Label
	}
	if skip, ok := errors.AsType[*corpora.SkipError](o.Err); ok {
		o.Err = skip.Err
	}
	switch {
	case m.Err == nil && p.copy:
		o.Action, o.Destination = "copy", &m.To
	case m.Err == nil:
		o.Action, o.Destination = "move", &m.To
	case errors.Is(o.Err, errUnfinished):
		o.Reason, o.Err = "unfinished", nil
	case errors.Is(m.Err, errFiledAlready):
		o.Reason, o.Err = "already_filed", nil
	case errors.Is(m.Err, errDuplicate):
		o.Reason, o.Err = "duplicate", nil
	case errors.Is(m.Err, errInboxIsClass):
		o.Reason = "inbox_is_class"
	case !errors.Is(m.Err, errNowhere):
		o.Reason, o.Err = "failed", m.Err
	}
	return o
}
