package render

import (
	"cmp"
	"path/filepath"

	"github.com/doccls/doccls/internal/app/filing"
	"github.com/doccls/doccls/internal/base/output"
)

// Filing writes what happens to each file of an inbox.
func (s Screen) Filing(rows []filing.Outcome) error {
	if s.Format == output.FormatJSON {
		for _, row := range rows {
			if err := output.JSON(s.W, row); err != nil {
				return err
			}
		}
		return nil
	}
	if s.Format == output.FormatTable {
		return s.briefFiling(rows)
	}
	table := output.NewTable("id", "action", "destination", "label", "confidence", "reason")
	for _, row := range rows {
		confidence := output.Text("")
		if row.Confidence != nil {
			confidence = output.Float(*row.Confidence, 2)
		}
		table.Add(output.Text(row.ID), output.Text(row.Action), output.Text(*cmp.Or(row.Destination, new(""))),
			output.Text(*cmp.Or(row.Label, new(""))), confidence, output.Text(row.Reason))
	}
	return s.table(table)
}

// briefFiling says each thing once, so that a row has a chance of fitting a
// terminal: a destination shows its label, and a file's name only if that changes.
func (s Screen) briefFiling(rows []filing.Outcome) error {
	if len(rows) == 0 {
		return nil
	}
	table := output.NewTable("action", "confidence", "id", "destination")
	for _, row := range rows {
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
	return s.table(table)
}
