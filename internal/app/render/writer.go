package render

import (
	"io"

	"github.com/doccls/doccls/classifier"
	"github.com/doccls/doccls/internal/base/output"
)

const flushAt = 64 << 10

// A layout appends a format's lines.
type layout interface {
	header(b []byte) []byte
	row(b []byte, r *classifier.Decision) []byte
}

// A Writer writes one row a result.
type Writer struct {
	w      io.Writer
	layout layout
	buffer []byte
	begun  bool
}

// NewWriter returns a Writer for a model with these labels, whose results list
// the top most probable classes.
func NewWriter(w io.Writer, format output.Format, labels []string, multiLabel bool, top int) *Writer {
	top = min(top, len(labels))
	switch format {
	case output.FormatJSON:
		return &Writer{w: w, layout: jsonLayout{}}
	case output.FormatCSV:
		return &Writer{w: w, layout: csvLayout{multiLabel, top}}
	}
	return &Writer{w: w, layout: newTableLayout(labels, multiLabel, top)}
}

// Write adds a row, and flushes if no further result is ready.
func (w *Writer) Write(r *classifier.Decision) error {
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

// Close flushes, and writes the header if there was no row.
func (w *Writer) Close() error {
	w.begin()
	return w.Flush()
}

// begin is put off until the first row, so that input which cannot be opened
// leaves standard output empty.
func (w *Writer) begin() {
	if !w.begun {
		w.buffer, w.begun = w.layout.header(w.buffer), true
	}
}
