package render

import (
	"io"
	"slices"

	"github.com/doccls/doccls/classifier"
	"github.com/doccls/doccls/corpora"
	"github.com/doccls/doccls/internal/base/output"
)

const flushAt = 64 << 10

// mostWaiting is how many unreadable rows may wait for one that shows the columns.
const mostWaiting = 1000

// A layout appends a format's lines.
type layout interface {
	// names are those of the answer's own columns.
	names() []string
	header(b []byte) []byte
	row(b []byte, r *classifier.Decision) []byte
}

// A Writer writes one row a decision.
type Writer struct {
	w       io.Writer
	layout  layout
	extras  *extras
	waiting []classifier.Decision
	buffer  []byte
	begun   bool
}

// NewWriter returns a Writer for a model with these labels, whose decisions list
// the top most probable classes.
func NewWriter(w io.Writer, format output.Format, labels []string, multiLabel bool, top int) *Writer {
	top = min(top, len(labels))
	x := &extras{ragged: format == output.FormatJSON}
	switch format {
	case output.FormatJSON:
		return &Writer{w: w, extras: x, layout: jsonLayout{x, multiLabel, top}}
	case output.FormatCSV:
		return &Writer{w: w, extras: x, layout: csvLayout{x, multiLabel, top}}
	}
	return &Writer{w: w, extras: x, layout: newTableLayout(x, labels, multiLabel, top)}
}

// Write adds a row, and flushes if no further result is ready.
func (w *Writer) Write(r *classifier.Decision) error {
	if !w.begun && len(w.waiting) < mostWaiting && w.extras.waits(r) {
		w.waiting = append(w.waiting, *r)
		return nil
	}
	if err := w.extras.fill(r); err != nil {
		return err
	}
	w.begin()
	w.buffer = w.layout.row(w.buffer, r)
	if r.Last || len(w.buffer) >= flushAt {
		return w.Flush()
	}
	return nil
}

// Flush writes the rows that are waiting.
func (w *Writer) Flush() error {
	if len(w.buffer) == 0 {
		return nil
	}
	_, err := w.w.Write(w.buffer)
	w.buffer = w.buffer[:0]
	return err
}

// Close flushes, and writes the header if there was no row. It reports a wanted
// column that no row had.
func (w *Writer) Close() error {
	empty := !w.begun && len(w.waiting) == 0
	w.begin()
	if err := w.Flush(); err != nil || empty {
		return err
	}
	return w.extras.missing()
}

// begin is put off until the first row, so that input which cannot be opened
// leaves standard output empty.
func (w *Writer) begin() {
	if w.begun {
		return
	}
	x := w.extras
	w.buffer, w.begun, x.restKnown = w.layout.header(w.buffer), true, true
	cells := x.cells
	x.cells = slices.Repeat([]corpora.Cell{null}, len(x.keptNames()))
	for i := range w.waiting {
		w.buffer = w.layout.row(w.buffer, &w.waiting[i])
	}
	x.cells, w.waiting = cells, nil
}
