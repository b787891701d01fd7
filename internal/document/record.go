package document

import (
	"slices"
	"strings"

	"github.com/doccls/doccls/internal/base/jsonscan"
)

// A Record is a row as its table stores it. A document has one if it is a row
// or a line, even a bad one, and Reader.Cells or Reader.Copy asks for it.
type Record struct {
	// Cells are all of the row's columns, with Reader.Cells.
	Cells []Cell
	// Sparse says that other rows of the table may have other columns.
	Sparse bool
	// Start and End are the offsets of the row, with its line end, in what
	// Reader.Copy gets of its file. Header is where the header ends, with any
	// title above it. All are 0 unless the rows are lines of text.
	Header, Start, End int64
}

// A Cell is a column's value in one row.
type Cell struct {
	Name, Value string
	// JSON says that Value is written in JSON, which keeps its type.
	JSON bool
}

// Text returns the value with no quotes round a string, and "" for null.
func (c Cell) Text() string {
	if !c.JSON || c.Value != "null" && !strings.HasPrefix(c.Value, `"`) {
		return c.Value
	}
	text, _ := jsonscan.Text([]byte(c.Value))
	return text
}

// Cell finds a column as a [Schema] does: in any case, and by a dotted name in
// nested JSON. Where a header repeats the name, it has all their texts, one a line.
func (r *Record) Cell(name string) (Cell, bool) { return findCell(r.Cells, name) }

func findCell(cells []Cell, name string) (Cell, bool) {
	at := slices.IndexFunc(cells, func(c Cell) bool { return c.Name == name })
	if at < 0 {
		at = slices.IndexFunc(cells, func(c Cell) bool { return SameName(c.Name, name) })
	}
	if at >= 0 {
		found := cells[at]
		for _, c := range cells[at+1:] {
			if c.Name == found.Name && c.Value != "" && !found.JSON {
				found.Value = strings.TrimPrefix(found.Value+"\n"+c.Value, "\n")
			}
		}
		return found, true
	}
	outer, inner, dotted := strings.Cut(name, ".")
	if !dotted {
		return Cell{}, false
	}
	if c, ok := findCell(cells, outer); ok && c.JSON && c.Value != "" && !jsonscan.IsScalar([]byte(c.Value)) {
		return findCell(CellsOf(jsonscan.Inside([]byte(c.Value))), inner)
	}
	return Cell{}, false
}

// CellsOf returns the members of a JSON object as cells.
func CellsOf(members []jsonscan.Member) []Cell {
	cells := make([]Cell, len(members))
	for i, m := range members {
		cells[i] = Cell{m.Key(), string(m.Value), true}
	}
	return cells
}
