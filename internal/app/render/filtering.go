package render

import (
	"github.com/doccls/doccls/internal/app/filter"
	"github.com/doccls/doccls/internal/base/output"
)

// Filtering writes a filter's counts for a program. People get them on standard error.
func (s Screen) Filtering(c filter.Counts) error {
	if s.Format == output.FormatJSON {
		return output.JSON(s.W, c)
	}
	if s.Format == output.FormatTable {
		return nil
	}
	table := output.NewTable("rows", "kept", "rest", "unreadable", "finished_shards")
	table.Add(output.Int(c.Rows), output.Int(c.Kept), output.Int(c.Rest), output.Int(c.Unreadable), output.Int(c.Finished))
	return s.table(table)
}
