package render

import (
	"fmt"
	"io"

	"github.com/doccls/doccls/internal/base/output"
)

// A Screen is where results go, and in what form.
type Screen struct {
	W      io.Writer
	Format output.Format
	// Columns is the width of the terminal, or 0 if W is none.
	Columns int
}

// Print writes a result in the screen's format: value as JSON, or the table as CSV,
// or the text. Only the form that is written is made.
func Print[T any](s Screen, value T, table func() *output.Table, text func() string) error {
	switch s.Format {
	case output.FormatJSON:
		return output.JSON(s.W, value)
	case output.FormatCSV:
		return s.Table(table())
	}
	return s.Printf("%s", text())
}

// Printf writes text. Pass users' text through [output.Line].
func (s Screen) Printf(format string, args ...any) error {
	_, err := fmt.Fprintf(s.W, format, args...)
	return err
}

// Table writes a table in the screen's format.
func (s Screen) Table(t *output.Table) error { return t.Write(s.W, s.Format) }

// Facts are named lines of prose, aligned. The zero Facts is empty.
type Facts struct{ table output.Table }

// Add appends a line.
func (f *Facts) Add(name, format string, args ...any) {
	f.table.Add(output.Text(name), output.Text(fmt.Sprintf(format, args...)))
}

func (f *Facts) String() string { return f.table.String() }
