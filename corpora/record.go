package corpora

import (
	"cmp"
	"encoding/json"
	"strconv"
	"strings"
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
	// Number counts the rows of a Parquet file from 1, with the empty ones.
	Number int64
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
	text, _ := jsonText([]byte(c.Value))
	return text
}

// Cell finds a column as a [Schema] does: in any case, and by a dotted name in
// nested JSON.
func (r *Record) Cell(name string) (Cell, bool) { return findCell(r.Cells, name) }

func findCell(cells []Cell, name string) (Cell, bool) {
	for _, c := range cells {
		if c.Name == name {
			return c, true
		}
	}
	for _, c := range cells {
		if sameName(c.Name, name) {
			return c, true
		}
	}
	outer, inner, dotted := strings.Cut(name, ".")
	if !dotted {
		return Cell{}, false
	}
	if c, ok := findCell(cells, outer); ok && c.JSON && c.Value != "" && !isScalar([]byte(c.Value)) {
		return findCell(cellsOfMembers(inside([]byte(c.Value))), inner)
	}
	return Cell{}, false
}

func cellsOfMembers(members []member) []Cell {
	cells := make([]Cell, len(members))
	for i, m := range members {
		cells[i] = Cell{m.text(), string(m.value), true}
	}
	return cells
}

// cellsOfRow pairs a row's values with the header's names. Those that typed
// marks are JSON wherever they can be.
func cellsOfRow(names, values []string, typed []bool) []Cell {
	cells := make([]Cell, len(names))
	for i, name := range names {
		cells[i].Name = cmp.Or(name, strconv.Itoa(i+1))
		if i < len(values) {
			cells[i].Value = values[i]
		}
		if i < len(typed) && typed[i] {
			cells[i].Value = cmp.Or(cells[i].Value, "null")
			cells[i].JSON = json.Valid([]byte(cells[i].Value))
		}
	}
	return cells
}

// takeRecord returns what the file's reader has noted of the row just read, or
// nil if that is not wanted.
func (s *scan) takeRecord(c *content) *Record {
	if !s.Cells && s.Copy == nil {
		return nil
	}
	r := c.record
	c.record = Record{Header: r.Header}
	for _, f := range s.partition {
		if r.Cells != nil {
			r.Cells = append(r.Cells, Cell{Name: f.Name, Value: f.Text})
		}
	}
	if c.copier == nil || r.End == 0 {
		r.Header, r.Start, r.End = 0, 0, 0
	} else {
		c.copier.locate(&r)
	}
	return &r
}
