package filing

import (
	"cmp"
	"path/filepath"
	"strings"

	"github.com/doccls/doccls/internal/app/render"
	"github.com/doccls/doccls/internal/base/output"
)

// PrintOptions say how to write outcomes.
type PrintOptions struct {
	// Duplicates adds the column duplicate_of to CSV.
	Duplicates bool
	// Log writes lines that each stand alone, in place of an aligned table.
	Log bool
	// Continued leaves out the header of CSV, which an earlier call has written.
	Continued bool
}

// Print writes what happens to each file of an inbox.
func Print(s render.Screen, rows []Outcome, opts PrintOptions) error {
	switch {
	case s.Format == output.FormatJSON:
		for _, row := range rows {
			if err := output.JSON(s.W, row); err != nil {
				return err
			}
		}
		return nil
	case s.Format == output.FormatCSV:
		return s.Table(fullFiling(rows, opts))
	case len(rows) == 0:
		return nil
	case opts.Log:
		return s.Printf("%s", filingLog(rows))
	}
	return s.Table(briefFiling(rows))
}

func fullFiling(rows []Outcome, opts PrintOptions) *output.Table {
	columns := []string{"id", "action", "destination", "label", "confidence", "reason"}
	if opts.Duplicates {
		columns = append(columns, "duplicate_of")
	}
	table := output.NewTable(columns...)
	if opts.Continued {
		table = output.NewTable()
	}
	for _, row := range rows {
		confidence := output.Text("")
		if row.Confidence != nil {
			confidence = output.Float(*row.Confidence, 2)
		}
		cells := []output.Cell{
			output.Text(row.ID), output.Text(row.Action), output.Text(*cmp.Or(row.Destination, new(""))),
			output.Text(*cmp.Or(row.Label, new(""))), confidence, output.Text(row.Reason), output.Text(row.DuplicateOf),
		}
		table.Add(cells[:len(columns)]...)
	}
	return table
}

func briefFiling(rows []Outcome) *output.Table {
	table := output.NewTable("action", "confidence", "id", "destination")
	for _, row := range rows {
		var confidence output.Cell
		if row.Confidence != nil {
			confidence = output.Percent(*row.Confidence)
		}
		table.Add(output.Text(row.Action), confidence, output.Text(row.ID), output.Text(whereTo(row)))
	}
	return table
}

func filingLog(rows []Outcome) string {
	var log strings.Builder
	for _, row := range rows {
		words := []string{row.Action, row.ID, whereTo(row)}
		if row.Confidence != nil {
			words = append(words, output.Share(*row.Confidence))
		}
		log.WriteString(output.Line(strings.Join(words, "  ")) + "\n")
	}
	return log.String()
}

// whereTo says each thing once, so that a row has a chance of fitting a terminal:
// a destination shows its label, and a file's name only if that changes.
func whereTo(row Outcome) string {
	if row.Destination == nil {
		if row.DuplicateOf != "" {
			return "(" + row.Reason + ": " + row.DuplicateOf + ")"
		}
		return "(" + row.Reason + ")"
	}
	where := *row.Destination
	if folder, name := filepath.Split(where); name == filepath.Base(row.ID) {
		where = folder
	}
	if row.Reason != "" {
		where += " (" + row.Reason + ")"
	}
	return where
}
