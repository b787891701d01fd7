package output

import (
	"bytes"
	"io"
	"strconv"
)

// A Cell is one value of a [Table]: rounded for the eye, and exact in CSV and
// JSON. The zero Cell is empty, and null in JSON.
type Cell struct {
	shown  string
	exact  string
	isText bool
}

// Text returns a cell that holds s as text, whatever s is.
func Text(s string) Cell { return Cell{shown: Line(s), exact: s, isText: true} }

// Int returns a cell that holds a whole number.
func Int(n int) Cell { return Cell{shown: Thousands(n), exact: strconv.Itoa(n)} }

// Float returns a cell that shows x with this many decimals.
func Float(x float64, decimals int) Cell { return Number(x, strconv.FormatFloat(x, 'f', decimals, 64)) }

// Percent returns a cell that shows a fraction as a percentage.
func Percent(fraction float64) Cell { return Number(fraction, Share(fraction)) }

// Number returns a cell that holds x and shows it as given.
func Number(x float64, shown string) Cell {
	if exact := string(AppendJSONNumber(nil, x)); exact != "null" {
		return Cell{shown: shown, exact: exact}
	}
	return Cell{shown: shown}
}

// A Table is rows of cells under named columns.
type Table struct {
	// Indent starts each line of the aligned form.
	Indent string
	header []Cell
	rows   [][]Cell
}

// NewTable returns an empty table. Without columns it has no header, and no JSON form.
func NewTable(columns ...string) *Table {
	t := &Table{}
	for _, name := range columns {
		t.header = append(t.header, Text(name))
	}
	return t
}

// Add appends a row.
func (t *Table) Add(cells ...Cell) { t.rows = append(t.rows, cells) }

// Len returns the number of rows.
func (t *Table) Len() int { return len(t.rows) }

// Write writes the table: aligned, as CSV, or as one JSON object a row.
func (t *Table) Write(w io.Writer, format Format) error {
	var out []byte
	switch format {
	case FormatCSV:
		out = t.csv()
	case FormatJSON:
		out = t.json()
	default:
		out = t.aligned()
	}
	_, err := w.Write(out)
	return err
}

// String returns the aligned form.
func (t *Table) String() string { return string(t.aligned()) }

func (t *Table) withHeader() [][]Cell {
	if t.header == nil {
		return t.rows
	}
	return append([][]Cell{t.header}, t.rows...)
}

// aligned sets text to the left of its column, and numbers to the right.
func (t *Table) aligned() (out []byte) {
	rows := t.withHeader()
	var widths []int
	var numeric []bool
	for _, row := range rows {
		for i, cell := range row {
			if i == len(widths) {
				widths, numeric = append(widths, 0), append(numeric, false)
			}
			widths[i] = max(widths[i], Width(cell.shown))
			numeric[i] = numeric[i] || !cell.isText && cell.shown != ""
		}
	}
	for _, row := range rows {
		out = append(out, t.Indent...)
		for i, cell := range row {
			if numeric[i] {
				out = append(AppendSpaces(out, widths[i]-Width(cell.shown)), cell.shown...)
			} else {
				out = AppendSpaces(append(out, cell.shown...), widths[i]-Width(cell.shown))
			}
			out = append(out, "  "...)
		}
		out = append(bytes.TrimRight(out, " "), '\n')
	}
	return out
}

func (t *Table) csv() (out []byte) {
	for _, row := range t.withHeader() {
		for i := range max(len(row), len(t.header)) {
			if i > 0 {
				out = append(out, ',')
			}
			switch {
			case i >= len(row):
			case row[i].isText:
				out = AppendCSV(out, row[i].exact)
			default:
				out = append(out, row[i].exact...)
			}
		}
		out = append(out, '\n')
	}
	return out
}

func (t *Table) json() (out []byte) {
	for _, row := range t.rows {
		out = append(out, '{')
		for i, name := range t.header {
			if i > 0 {
				out = append(out, ',')
			}
			out = append(AppendJSONString(out, name.exact), ':')
			switch {
			case i < len(row) && row[i].isText:
				out = AppendJSONString(out, row[i].exact)
			case i < len(row) && row[i].exact != "":
				out = append(out, row[i].exact...)
			default:
				out = append(out, "null"...)
			}
		}
		out = append(out, "}\n"...)
	}
	return out
}

// AppendSpaces appends n spaces to b, or none if n is negative.
func AppendSpaces(b []byte, n int) []byte {
	const spaces = "                                "
	for ; n > 0; n -= len(spaces) {
		b = append(b, spaces[:min(n, len(spaces))]...)
	}
	return b
}
