package main

import (
	"cmp"
	"errors"
	"fmt"
	"path/filepath"

	"github.com/doccls/doccls/classifier"
	"github.com/doccls/doccls/corpora"
	"github.com/doccls/doccls/internal/app/filing"
	"github.com/doccls/doccls/internal/base/output"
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
	if n := r.doubtful(); n > 0 && !r.flags.abstain.given() && !r.flags.apply {
		r.app.warnf("for %s the label is more likely wrong than right; --min-confidence 0.8 leaves unsure files in the inbox", output.Count(n, "file"))
	}
	switch {
	case len(r.rows) == 0:
		r.app.notef("Nothing to %s: the inbox has no files, apart from hidden or filed ones.", r.verb("move", "copy"))
	case r.filed == 0:
		r.app.notef("Nothing to %s among %s.", r.verb("move", "copy"), output.Count(left, "file"))
	case r.flags.apply:
		r.app.notef("%s %s and left %d. To take it back: doccls undo %s", r.verb("Moved", "Copied"), filed, left, output.ShellWord(r.flags.into))
	default:
		r.app.notef("This would %s %s and leave %d. Nothing has changed: add --apply to carry it out.", r.verb("move", "copy"), filed, left)
	}
	return nil
}

// doubtful counts the files that are filed with a confidence below a half.
func (r *sortReport) doubtful() (n int) {
	for _, row := range r.rows {
		if row.Destination != nil && row.Confidence != nil && *row.Confidence < 0.5 {
			n++
		}
	}
	return n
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
	if r.app.format == output.FormatTable {
		return r.writeBriefRows()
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

// writeBriefRows says each thing once, so that a row has a chance of fitting a
// terminal: a destination shows its label, and a file's name only if that changes.
func (r *sortReport) writeBriefRows() error {
	if len(r.rows) == 0 {
		return nil
	}
	table := output.NewTable("action", "confidence", "id", "destination")
	for _, row := range r.rows {
		var confidence output.Cell
		if row.Confidence != nil {
			confidence = output.Percent(*row.Confidence)
		}
		where := "(" + row.Reason + ")"
		if row.Destination != nil {
			where = *row.Destination
			if folder, name := filepath.Split(where); name == filepath.Base(row.ID) {
				where = folder
			}
		}
		table.Add(output.Text(row.Action), confidence, output.Text(row.ID), output.Text(where))
	}
	return table.Write(r.app.stdout, output.FormatTable)
}
