package filing

import (
	"errors"

	"github.com/doccls/doccls/classifier"
	"github.com/doccls/doccls/corpora"
)

// An Outcome says what happens to one file, in a plan and once it is done alike.
// What does not apply is null in JSON.
type Outcome struct {
	ID          string   `json:"id"`
	Action      string   `json:"action"`
	Destination *string  `json:"destination"`
	Label       *string  `json:"label"`
	Confidence  *float64 `json:"confidence"`
	Reason      string   `json:"reason,omitempty"`
	// Err says why the file could not be read or moved.
	Err error `json:"-"`
}

// Resumed is the outcome of a move that was left over from a stopped sort.
func Resumed(m Move) Outcome { return Outcome{ID: m.From, Action: "resume", Destination: &m.To} }

// Outcomes returns one outcome a result. The plan has a move for each result that
// has an answer, in their order, and action is what it does: "move" or "copy".
func Outcomes(inbox *Inbox, results []classifier.Result, moves []Move, action string) []Outcome {
	outcomes := make([]Outcome, len(results))
	for i, result := range results {
		o := Outcome{ID: inbox.Path(result.ID), Action: "stay", Reason: string(result.Reason), Err: result.Err}
		if result.Reason == "" || result.Reason == classifier.LowConfidence {
			o.Confidence = &result.Confidence
		}
		if skip, ok := errors.AsType[*corpora.SkipError](o.Err); ok {
			o.Err = skip.Err
		}
		if result.Reason == "" {
			move := moves[0]
			o.Label, moves = &result.Label, moves[1:]
			switch {
			case errors.Is(move.Err, ErrFiledAlready):
				o.Reason = "already_filed"
			case move.Err != nil:
				o.Reason, o.Err = "failed", move.Err
			default:
				o.Action, o.Destination = action, &move.To
			}
		}
		outcomes[i] = o
	}
	return outcomes
}
