package answers

import (
	"bytes"
	"encoding/json"
	"errors"
	"slices"

	"github.com/doccls/doccls/classifier"
	"github.com/doccls/doccls/corpora"
	"github.com/doccls/doccls/internal/app/flags"
	"github.com/doccls/doccls/internal/app/render"
	"github.com/doccls/doccls/internal/base/output"
)

const flushAt = 64 << 10

// mostWaiting is how many unreadable rows may wait for one that shows the columns.
const mostWaiting = 1000

// A Writer writes one row a decision.
type Writer struct {
	render.Screen
	extras
	columns []column // none in JSON
	multi   bool
	waiting []classifier.Decision
	buffer  []byte
	begun   bool
}

// NewWriter returns a Writer for a model's decisions. It refuses two columns with one name.
func NewWriter(s render.Screen, info classifier.Info, c Columns) (*Writer, error) {
	w := &Writer{Screen: s, multi: info.MultiLabel}
	top, scores := min(c.Top, len(info.Labels)), []string{}
	for _, label := range c.Scores {
		if !slices.Contains(scores, "score_"+label) {
			scores = append(scores, "score_"+label)
		}
	}
	switch s.Format {
	case output.FormatJSON:
		w.ragged, w.taken = true, append(jsonNames(info, top), scores...)
	case output.FormatCSV:
		w.columns = csvColumns(info, top, scores)
	default:
		w.columns = tableColumns(info, top, scores)
	}
	for _, column := range w.columns {
		w.taken = append(w.taken, column.name)
	}
	return w, w.want(c)
}

// Write adds a row, and flushes if no further result is ready.
func (w *Writer) Write(r *classifier.Decision) error {
	if !w.begun && len(w.waiting) < mostWaiting && w.waits(r) {
		w.waiting = append(w.waiting, *r)
		return nil
	}
	if err := w.fill(r); err != nil {
		return err
	}
	w.begin()
	w.row(r)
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
	_, err := w.W.Write(w.buffer)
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
	return w.missing()
}

// begin is put off until the first row, so that input which cannot be opened
// leaves standard output empty.
func (w *Writer) begin() {
	if w.begun {
		return
	}
	w.begun, w.restKnown = true, true
	if !w.ragged {
		var names []corpora.Cell
		for _, name := range w.keptNames() {
			names = append(names, corpora.Cell{Value: name})
		}
		w.line(nil, names)
	}
	cells := w.cells
	w.cells = slices.Repeat([]corpora.Cell{null}, len(w.keptNames()))
	for i := range w.waiting {
		w.row(&w.waiting[i])
	}
	w.cells, w.waiting = cells, nil
}

// row adds a decision and the present cells to the buffer.
func (w *Writer) row(d *decision) {
	if w.multi && d.Labels == nil {
		d.Labels = []string{}
	}
	if !w.ragged {
		w.line(d, w.cells)
		return
	}
	b := bytes.TrimSuffix(AppendJSON(w.buffer, *d), []byte("}"))
	for _, cell := range w.cells {
		b = appendJSONCell(append(output.AppendJSONString(append(b, ','), cell.Name), ':'), cell)
	}
	w.buffer = append(b, "}\n"...)
}

// AppendJSON appends a decision as the command gives it, whose error names flags.
func AppendJSON(b []byte, d classifier.Decision) []byte {
	if d.Err != nil {
		d.Err = errors.New(flags.Message(d.Err))
	}
	return d.AppendJSON(b)
}

// line adds a row of CSV or of a table, or with no decision the header.
func (w *Writer) line(d *decision, cells []corpora.Cell) {
	b, csv, last := w.buffer, w.Format == output.FormatCSV, len(w.columns)+len(cells)-1
	text := output.AppendCSV
	if !csv {
		text = func(b []byte, s string) []byte { return append(b, output.Line(s)...) }
	}
	for i := 0; i <= last; i++ {
		start, width := len(b), keptWidth
		switch {
		case i >= len(w.columns):
			b = text(b, cells[i-len(w.columns)].Text())
		case d == nil:
			b, width = text(b, w.columns[i].name), w.columns[i].width
		default:
			b, width = w.columns[i].cell(b, d), w.columns[i].width
		}
		if i < last && csv {
			b = append(b, ',')
		} else if i < last {
			b = align(b, start, width)
		}
	}
	if !csv && d != nil && d.Reason == "" && d.Familiarity < 0 {
		b = append(b, "  (unfamiliar)"...)
	}
	w.buffer = append(b, '\n')
}

// appendJSONCell keeps a value's type, unless it is one that JSON lacks, such as NaN.
func appendJSONCell(b []byte, cell corpora.Cell) []byte {
	if cell.JSON && cell.Value[0] != '"' {
		var line bytes.Buffer
		if output.JSON(&line, json.RawMessage(cell.Value)) == nil {
			return append(b, bytes.TrimSpace(line.Bytes())...)
		}
	}
	return output.AppendJSONString(b, cell.Text())
}
