package main

import (
	"cmp"
	"errors"
	"fmt"

	"github.com/doccls/doccls/classifier"
	"github.com/doccls/doccls/corpora"
	"github.com/doccls/doccls/internal/filing"
	"github.com/doccls/doccls/internal/output"
)

// A sortRow says what happens to one file. What does not apply is null in JSON.
type sortRow struct {
	ID          string   `json:"id"`
	Action      string   `json:"action"`
	Destination *string  `json:"destination"`
	Label       *string  `json:"label"`
	Confidence  *float64 `json:"confidence"`
	Reason      string   `json:"reason,omitempty"`
}

// A sortReport is the output of sort, for a plan and for what was done alike.
type sortReport struct {
	app   *app
	flags *sortFlags
	rows  []sortRow
	filed int
}

// addResumed adds the moves left over from a sort that was stopped. One that
// failed is still in the inbox, and gets its row from the new plan.
func (r *sortReport) addResumed(moves []filing.Move) {
	for _, m := range moves {
		if m.Err != nil {
			r.app.warnf("%s was left out of the stopped sort: %v", m.From, m.Err)
			continue
		}
		r.rows = append(r.rows, sortRow{ID: m.From, Action: "resume", Destination: &m.To})
		r.filed++
	}
}

// addResults adds a row for each result. Those with an answer have a move each.
func (r *sortReport) addResults(inbox *filing.Inbox, results []classifier.Result, moves []filing.Move) {
	for _, result := range results {
		row := sortRow{ID: inbox.Path(result.ID), Action: "stay", Reason: string(result.Reason)}
		if result.Reason == "" || result.Reason == classifier.LowConfidence {
			row.Confidence = &result.Confidence
		}
		err := result.Err
		if skip, ok := errors.AsType[*corpora.SkipError](err); ok {
			err = skip.Err
		}
		if result.Reason == "" {
			move := moves[0]
			row.Label, moves = &result.Label, moves[1:]
			switch {
			case errors.Is(move.Err, filing.ErrFiledAlready):
				row.Reason = "already_filed"
			case move.Err != nil:
				row.Reason, err = "failed", move.Err
			default:
				row.Action, row.Destination = r.verb("move", "copy"), &move.To
				r.filed++
			}
		}
		if err != nil {
			r.app.skip(fmt.Errorf("%s: %w", row.ID, err))
		}
		r.rows = append(r.rows, row)
	}
}

func (r *sortReport) verb(moving, copying string) string {
	if r.flags.copy {
		return copying
	}
	return moving
}

func (r *sortReport) write() error {
	if err := r.writeRows(); err != nil {
		return err
	}
	filed, left := output.Count(r.filed, "file"), len(r.rows)-r.filed
	switch {
	case r.filed == 0:
		r.app.notef("Nothing to %s among %s.", r.verb("move", "copy"), output.Count(left, "file"))
	case r.flags.apply:
		r.app.notef("%s %s and left %d. To take it back: doccls undo %s", r.verb("Moved", "Copied"), filed, left, output.ShellWord(r.flags.into))
	default:
		r.app.notef("This would %s %s and leave %d. Nothing has changed: add --apply to carry it out.", r.verb("move", "copy"), filed, left)
	}
	return nil
}

func (r *sortReport) writeRows() error {
	if r.app.format == output.FormatJSON {
		for _, row := range r.rows {
			if err := output.JSON(r.app.stdout, row); err != nil {
				return err
			}
		}
		return nil
	}
	if len(r.rows) == 0 && r.app.format == output.FormatTable {
		return nil
	}
	table := output.NewTable("id", "action", "destination", "label", "confidence", "reason")
	for _, row := range r.rows {
		confidence := output.Text("")
		if row.Confidence != nil {
			confidence = output.Float(*row.Confidence, 2)
		}
		table.Add(output.Text(row.ID), output.Text(row.Action), output.Text(*cmp.Or(row.Destination, new(""))),
			output.Text(*cmp.Or(row.Label, new(""))), confidence, output.Text(row.Reason))
	}
	return table.Write(r.app.stdout, r.app.format)
}
