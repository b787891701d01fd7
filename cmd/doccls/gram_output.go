package main

import (
	"bufio"
	"context"
	"fmt"
	"strconv"
	"strings"

	"gonum.org/v1/gonum/mat"

	"github.com/doccls/doccls/corpora"
	"github.com/doccls/doccls/internal/app/render"
	"github.com/doccls/doccls/internal/base/output"
	"github.com/doccls/doccls/internal/kernel/fitted"
	"github.com/doccls/doccls/sparsekernel"
)

// A gramResult is what gram found. It is written a line at a time, since the
// text is several times the size of the numbers.
type gramResult struct {
	rows, columns []corpora.Document
	matrix        mat.Matrix
	eigenvalues   []float64  // nil unless needed
	coordinates   *mat.Dense // likewise
}

func (r *gramResult) write(ctx context.Context, app *app, o *gramOptions) error {
	if o.eigenvalues && o.format != "json" {
		table := output.NewTable("eigenvalue")
		for _, v := range r.eigenvalues {
			table.Add(output.Number(v, fmt.Sprintf("%.6g", v)))
		}
		return table.Write(app.stdout, output.Format(o.format))
	}
	w := bufio.NewWriterSize(app.stdout, 64<<10)
	shown := r.matrix
	if o.coordinates {
		shown = r.coordinates.T()
	}
	var err error
	switch o.format {
	case "json":
		err = r.writeJSON(ctx, w, o)
	case "csv":
		err = r.writeCSV(ctx, w, shown, o)
	case formatLIBSVM:
		err = r.writeLIBSVM(ctx, app, w, shown, o)
	default:
		err = r.writeTable(ctx, w, shown, o)
	}
	if err != nil {
		return err
	}
	return w.Flush()
}

// writeRows writes what line makes of each row of m. A failed write to w shows
// again in the next, so only these need checking.
func writeRows(ctx context.Context, w *bufio.Writer, m mat.Matrix, line func(b []byte, i int, row []float64) []byte) error {
	rows, columns := m.Dims()
	row := make([]float64, columns)
	var b []byte
	for i := 0; i < rows && ctx.Err() == nil; i++ {
		b = line(b[:0], i, mat.Row(row, i, m))
		if _, err := w.Write(b); err != nil {
			return err
		}
	}
	return ctx.Err()
}

func (r *gramResult) writeTable(ctx context.Context, w *bufio.Writer, m mat.Matrix, o *gramOptions) error {
	const cell = " %12.6g"
	_, columns := m.Dims()
	digits, width := len(strconv.Itoa(len(r.rows))), 0
	for _, d := range r.rows {
		width = max(width, output.Width(output.Line(d.ID)))
	}
	_, _ = w.Write(output.AppendSpaces(nil, digits+2+width))
	for j := range columns {
		_, _ = fmt.Fprintf(w, " %12d", j+1)
	}
	_ = w.WriteByte('\n')
	err := writeRows(ctx, w, m, func(b []byte, i int, row []float64) []byte {
		id := output.Line(r.rows[i].ID)
		b = output.AppendSpaces(fmt.Appendf(b, "%*d  %s", digits, i+1, id), width-output.Width(id))
		for _, v := range row {
			b = fmt.Appendf(b, cell, v)
		}
		return append(b, '\n')
	})
	if len(o.against) > 0 {
		_, _ = w.WriteString("\nColumns:\n")
		for j, d := range r.columns {
			_, _ = fmt.Fprintf(w, "%d  %s\n", j+1, output.Line(d.ID))
		}
	}
	if r.eigenvalues != nil {
		verdict := "positive semi-definite"
		if !sparsekernel.PositiveSemidefinite(r.eigenvalues) {
			verdict = "not " + verdict
		}
		_, _ = fmt.Fprintf(w, "\nLeast eigenvalue %.6g: %s.\n", r.eigenvalues[0], verdict)
	}
	return err
}

func (r *gramResult) writeCSV(ctx context.Context, w *bufio.Writer, m mat.Matrix, o *gramOptions) error {
	header := []byte("id")
	_, columns := m.Dims()
	for j := range columns {
		name := r.columns[j].ID
		if o.coordinates {
			name = "x" + strconv.Itoa(j+1)
		}
		header = output.AppendCSV(append(header, ','), name)
	}
	_, _ = w.Write(append(header, '\n'))
	return writeRows(ctx, w, m, func(b []byte, i int, row []float64) []byte {
		return append(appendNumbers(append(output.AppendCSV(b, r.rows[i].ID), ','), row), '\n')
	})
}

func appendNumbers(b []byte, values []float64) []byte {
	for j, v := range values {
		if j > 0 {
			b = append(b, ',')
		}
		b = output.AppendJSONNumber(b, v)
	}
	return b
}

func (r *gramResult) writeJSON(ctx context.Context, w *bufio.Writer, o *gramOptions) error {
	ids := func(docs []corpora.Document) (list []byte) {
		for i, d := range docs {
			if i > 0 {
				list = append(list, ',')
			}
			list = output.AppendJSONString(list, d.ID)
		}
		return list
	}
	matrix := func(name string, m mat.Matrix) error {
		_, _ = fmt.Fprintf(w, `,%q:[`, name)
		err := writeRows(ctx, w, m, func(b []byte, i int, row []float64) []byte {
			if i > 0 {
				b = append(b, ',')
			}
			return append(appendNumbers(append(b, '['), row), ']')
		})
		_ = w.WriteByte(']')
		return err
	}
	_, _ = fmt.Fprintf(w, `{"ids":[%s]`, ids(r.rows))
	err := matrix("matrix", r.matrix)
	if r.eigenvalues == nil {
		_, _ = fmt.Fprintf(w, `,"against":[%s],"min_eigenvalue":null,"psd":null`, ids(r.columns))
	} else {
		_, _ = fmt.Fprintf(w, `,"min_eigenvalue":%s,"psd":%t`, output.AppendJSONNumber(nil, r.eigenvalues[0]), sparsekernel.PositiveSemidefinite(r.eigenvalues))
	}
	if o.eigenvalues {
		_, _ = fmt.Fprintf(w, `,"eigenvalues":[%s]`, appendNumbers(nil, r.eigenvalues))
	}
	if o.coordinates && err == nil {
		err = matrix("coordinates", r.coordinates.T())
	}
	_, _ = w.WriteString("}\n")
	return err
}

// writeLIBSVM writes a precomputed kernel, whose rows carry their number at
// index 0, or else coordinates as ordinary rows.
func (r *gramResult) writeLIBSVM(ctx context.Context, app *app, w *bufio.Writer, m mat.Matrix, o *gramOptions) error {
	names, _ := fitted.Classes(r.columns)
	labels := newRowLabels(app, names)
	return writeRows(ctx, w, m, func(b []byte, i int, row []float64) []byte {
		if b = labels.append(b, r.rows[i]); !o.coordinates {
			b = render.AppendComponent(b, corpora.Component{Value: float64(i + 1)})
		}
		for j, v := range row {
			b = render.AppendComponent(b, corpora.Component{Index: j + 1, Value: v})
		}
		return append(b, '\n')
	})
}

// rowLabels write LIBSVM's labels, and tell the user what the numbers mean.
type rowLabels struct {
	app    *app
	labels render.Labels
	warned bool
}

func newRowLabels(app *app, names []string) *rowLabels {
	labels := render.NewLabels(names)
	if legend := labels.Legend(); len(legend) > 0 {
		app.notef("labels: %s", strings.Join(legend, ", "))
	}
	return &rowLabels{app: app, labels: labels}
}

func (l *rowLabels) append(b []byte, doc corpora.Document) []byte {
	b, known := l.labels.Append(b, doc.Labels)
	if !known && !l.warned {
		l.warned = true
		l.app.warnf("%s: labels that the training data lacks, as among %q, are written as 0", doc.ID, doc.Labels)
	}
	return b
}
