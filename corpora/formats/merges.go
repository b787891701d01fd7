package formats

import (
	"maps"
	"slices"
	"strconv"
	"strings"
)

// A merge is a cell that spans several rows of a sheet.
type merge struct {
	column, first, last int // the column from 0, and the rows from 1
	text                string
}

// merges gives a merged cell's text to each of its rows that is not empty.
type merges struct {
	ahead []merge       // by their first rows
	open  map[int]merge // the latest of each column
	row   int
}

// mergesIn looks through a sheet beforehand, since it lists them after its rows.
func (b *bundle) mergesIn(sheet string) (merges, error) {
	rowOf := func(cell string) int {
		row, _ := strconv.Atoi(strings.TrimLeft(cell, "ABCDEFGHIJKLMNOPQRSTUVWXYZ"))
		return row
	}
	m, preview := merges{open: map[int]merge{}}, *b
	preview.opened = maps.Clone(b.opened)
	err := preview.scan(sheet, func(s *xmlScanner) error {
		if s.opens("mergecell") {
			from, to, _ := strings.Cut(s.attrs("ref")[0], ":")
			m.ahead = append(m.ahead, merge{column: columnIndex(from), first: rowOf(from), last: rowOf(to)})
		}
		return nil
	})
	slices.SortFunc(m.ahead, func(a, b merge) int { return a.first - b.first })
	return m, err
}

// fill takes each row in turn, as [workbook.rows] gives it.
func (m *merges) fill(cells []string) []string {
	for m.row++; len(m.ahead) > 0 && m.ahead[0].first <= m.row; m.ahead = m.ahead[1:] {
		if next := m.ahead[0]; 0 <= next.column && next.column < len(cells) {
			next.text = cells[next.column]
			m.open[next.column] = next
		}
	}
	for i := range cells {
		if above := m.open[i]; above.last >= m.row {
			cells[i] = above.text
		}
	}
	return cells
}
