package table

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"github.com/doccls/doccls/internal/document"
)

const (
	// maxTitleRows is how far down a table's header is looked for.
	maxTitleRows = 30
	// maxSubtitles is how far it is looked for under a lone "Text", which may be a title.
	maxSubtitles = 4
)

// A headerSearch finds the header among the first rows of a CSV file or a sheet.
type headerSearch struct {
	*table
	offered, left int // rows so far, and how many more that are not blank

	// header is the best so far. It is the reading way of the offered row at.
	header  *header
	at, way int
	// fault says what the likeliest row lacks, if there is no header.
	fault error
	score int
}

func (t *table) newSearch() *headerSearch { return &headerSearch{table: t, left: maxTitleRows} }

// offer takes the next row, in each of the ways in which it can be cut into
// cells, and reports whether the search is over.
func (s *headerSearch) offer(readings ...[]string) (over bool) {
	s.offered++
	if slices.ContainsFunc(readings, func(cells []string) bool { return cells != nil && filled(cells) == 0 }) {
		return false
	}
	var best *header
	way := 0
	for i, cells := range readings {
		if h := s.try(cells); h != nil && (best == nil || beats(h, best, way == 0)) {
			best, way = h, i
		}
	}
	s.left--
	isProse := func(cell string) bool { return strings.HasPrefix(cell, " ") } // as in "call, text, or write"
	if best != nil && (s.header == nil || filled(best.names) > 1 && !slices.ContainsFunc(readings[way], isProse)) {
		s.header, s.at, s.way, s.left = best, s.offered-1, way, 0
		if filled(best.names) == 1 && !best.numbered {
			s.left = maxSubtitles
		}
	}
	return s.left == 0
}

// beats says whether h is a likelier reading of a row than the best so far. A
// row of data, unlike a header, may have more commas in its text than it has tabs.
func beats(h, best *header, bestByTabs bool) bool {
	if h.numbered != best.numbered {
		return best.numbered
	}
	return len(h.names) > len(best.names) && (!best.numbered || !bestByTabs || len(best.names) == 1)
}

// try returns the header that cells are, or nil. A first row may instead be data,
// if the columns were given by number.
func (s *headerSearch) try(cells []string) *header {
	h, err := s.newHeader(cells, false)
	if err == nil {
		return h
	}
	if s.left == maxTitleRows {
		numbers := make([]string, len(cells))
		for i := range numbers {
			numbers[i] = strconv.Itoa(i + 1)
		}
		if h, err := s.newHeader(numbers, false); err == nil {
			h.numbered = true
			return h
		}
	}
	// The likeliest header names a known column, or else is the first row with
	// more than the one cell of a title.
	score := max(1, min(filled(cells), 2))
	if slices.ContainsFunc(cells, s.want.isKnown) {
		score += 2
	}
	if score > s.score {
		s.score, s.fault = score, err
	}
	return nil
}

func filled(cells []string) (n int) {
	for _, cell := range cells {
		if strings.TrimSpace(cell) != "" {
			n++
		}
	}
	return n
}

// isFiller says whether a row is empty, or repeats the header as joined files do.
func (h *header) isFiller(cells []string) bool {
	if len(h.names) == 1 {
		return len(cells) == 0 // An empty cell is an empty text.
	}
	differs := func(c column) bool { return c.at >= len(cells) || !c.isAbsent() && cells[c.at] != h.names[c.at] }
	// The lower row of a header in two rows repeats only its merged cells.
	return filled(cells) == 0 || !h.numbered && (slices.Equal(cells, h.names) ||
		h.text != nil && h.label != nil && !slices.ContainsFunc(h.text, differs) && !slices.ContainsFunc(h.label, differs))
}

// overflows says whether a row has something to the right of the header.
func (h *header) overflows(cells []string) bool {
	return len(cells) > len(h.names) && filled(cells[len(h.names):]) > 0
}

// noteCells pairs a row's values with their names in its record, if that is
// wanted. A format that has types supplies asJSON.
func (h *header) noteCells(values []string, asJSON func(column int) string) {
	for i := 0; h.Cells && i < len(h.names); i++ {
		cell := document.Cell{Name: cmp.Or(h.names[i], strconv.Itoa(i+1))}
		if asJSON != nil {
			cell.Value, cell.JSON = asJSON(i), true
		} else if i < len(values) {
			cell.Value = values[i]
		}
		h.record.Cells = append(slices.Grow(h.record.Cells, len(h.names)-i), cell)
	}
}
