package matrix

import (
	"bufio"
	"context"
	"fmt"
	"strconv"

	"gonum.org/v1/gonum/mat"

	"github.com/doccls/doccls/corpora"
	"github.com/doccls/doccls/internal/app/render"
	"github.com/doccls/doccls/internal/base/output"
	"github.com/doccls/doccls/sparsekernel"
)

// FormatLIBSVM is the text format of LIBSVM, which only a [Gram] can be written in.
const FormatLIBSVM output.Format = "libsvm"

// A Gram is a matrix of kernel values, and what was worked out from it.
type Gram struct {
	Rows, Columns []corpora.Document
	Matrix        mat.Matrix
	// Against says that the columns are other documents than the rows.
	Against bool
	// Eigenvalues may be nil. They are all written if ListEigenvalues is set, and
	// otherwise only the least.
	Eigenvalues     []float64
	ListEigenvalues bool
	// Coordinates, if not nil, are written in place of the matrix, or in JSON beside it.
	Coordinates *mat.Dense
	// AppendLabel starts a document's row in FormatLIBSVM.
	AppendLabel func(b []byte, doc corpora.Document) []byte
}

// Print writes a line at a time, since the text is several times the size of the numbers.
func (g *Gram) Print(ctx context.Context, s render.Screen) error {
	if g.ListEigenvalues && s.Format != output.FormatJSON {
		table := output.NewTable("eigenvalue")
		for _, v := range g.Eigenvalues {
			table.Add(output.Number(v, fmt.Sprintf("%.6g", v)))
		}
		return s.Table(table)
	}
	w := bufio.NewWriterSize(s.W, 64<<10)
	shown := g.Matrix
	if g.Coordinates != nil {
		shown = g.Coordinates.T()
	}
	var err error
	switch s.Format {
	case output.FormatJSON:
		err = g.writeJSON(ctx, w)
	case output.FormatCSV:
		err = g.writeCSV(ctx, w, shown)
	case FormatLIBSVM:
		err = g.writeLIBSVM(ctx, w, shown)
	default:
		err = g.writeTable(ctx, w, shown)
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

func (g *Gram) writeTable(ctx context.Context, w *bufio.Writer, m mat.Matrix) error {
	const cell = " %12.6g"
	_, columns := m.Dims()
	digits, width := len(strconv.Itoa(len(g.Rows))), 0
	for _, d := range g.Rows {
		width = max(width, output.Width(output.Line(d.ID)))
	}
	_, _ = w.Write(output.AppendSpaces(nil, digits+2+width))
	for j := range columns {
		_, _ = fmt.Fprintf(w, " %12d", j+1)
	}
	_ = w.WriteByte('\n')
	err := writeRows(ctx, w, m, func(b []byte, i int, row []float64) []byte {
		id := output.Line(g.Rows[i].ID)
		b = output.AppendSpaces(fmt.Appendf(b, "%*d  %s", digits, i+1, id), width-output.Width(id))
		for _, v := range row {
			b = fmt.Appendf(b, cell, v)
		}
		return append(b, '\n')
	})
	if g.Against {
		_, _ = w.WriteString("\nColumns:\n")
		for j, d := range g.Columns {
			_, _ = fmt.Fprintf(w, "%d  %s\n", j+1, output.Line(d.ID))
		}
	}
	if g.Eigenvalues != nil {
		verdict := "positive semi-definite"
		if !sparsekernel.PositiveSemidefinite(g.Eigenvalues) {
			verdict = "not " + verdict
		}
		_, _ = fmt.Fprintf(w, "\nLeast eigenvalue %.6g: %s.\n", g.Eigenvalues[0], verdict)
	}
	return err
}

func (g *Gram) writeCSV(ctx context.Context, w *bufio.Writer, m mat.Matrix) error {
	header := []byte("id")
	_, columns := m.Dims()
	for j := range columns {
		name := g.Columns[j].ID
		if g.Coordinates != nil {
			name = "x" + strconv.Itoa(j+1)
		}
		header = output.AppendCSV(append(header, ','), name)
	}
	_, _ = w.Write(append(header, '\n'))
	return writeRows(ctx, w, m, func(b []byte, i int, row []float64) []byte {
		return append(appendNumbers(append(output.AppendCSV(b, g.Rows[i].ID), ','), row), '\n')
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

func (g *Gram) writeJSON(ctx context.Context, w *bufio.Writer) error {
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
	_, _ = fmt.Fprintf(w, `{"ids":[%s]`, ids(g.Rows))
	err := matrix("matrix", g.Matrix)
	if g.Eigenvalues == nil {
		_, _ = fmt.Fprintf(w, `,"against":[%s],"min_eigenvalue":null,"psd":null`, ids(g.Columns))
	} else {
		_, _ = fmt.Fprintf(w, `,"min_eigenvalue":%s,"psd":%t`,
			output.AppendJSONNumber(nil, g.Eigenvalues[0]), sparsekernel.PositiveSemidefinite(g.Eigenvalues))
	}
	if g.ListEigenvalues {
		_, _ = fmt.Fprintf(w, `,"eigenvalues":[%s]`, appendNumbers(nil, g.Eigenvalues))
	}
	if g.Coordinates != nil && err == nil {
		err = matrix("coordinates", g.Coordinates.T())
	}
	_, _ = w.WriteString("}\n")
	return err
}

// writeLIBSVM writes a precomputed kernel, whose rows carry their number at
// index 0, or else coordinates as ordinary rows.
func (g *Gram) writeLIBSVM(ctx context.Context, w *bufio.Writer, m mat.Matrix) error {
	return writeRows(ctx, w, m, func(b []byte, i int, row []float64) []byte {
		b = g.AppendLabel(b, g.Rows[i])
		if g.Coordinates == nil {
			b = AppendComponent(b, corpora.Component{Value: float64(i + 1)})
		}
		for j, v := range row {
			b = AppendComponent(b, corpora.Component{Index: j + 1, Value: v})
		}
		return append(b, '\n')
	})
}
