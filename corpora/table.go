package corpora

import (
	"fmt"
	"slices"
	"strconv"
	"strings"
)

// maxTitleRows is how far down a table's header is looked for.
const maxTitleRows = 30

// numberedHeader stands in for a header where the columns were given by number
// and the first row is wide enough. Otherwise it returns nil.
func (s *scan) numberedHeader(first []string) *header {
	names := make([]string, len(first))
	for i := range names {
		names[i] = strconv.Itoa(i + 1)
	}
	h, err := s.newHeader(names, false)
	if err != nil {
		return nil
	}
	h.numbered = true
	return h
}

// A headerSearch keeps the best explanation of why no row was the header.
type headerSearch struct {
	rows  int
	score int
	err   error
}

// try returns the header that cells are, or nil.
func (f *headerSearch) try(s *scan, cells []string) *header {
	h, err := s.newHeader(cells, false)
	if err == nil {
		return h
	}
	if h := s.numberedHeader(cells); h != nil && f.rows == 0 {
		return h
	}
	// The likeliest header names a known column, or else is the first row with
	// more than the one cell of a title.
	filled, known := 0, 0
	for _, cell := range cells {
		if strings.TrimSpace(cell) != "" {
			filled++
		}
		if s.isKnownColumn(cell) {
			known = 1
		}
	}
	score := 1 + 2*known
	if filled > 1 {
		score++
	}
	if score > f.score {
		f.score, f.err = score, err
	}
	return nil
}

// isFiller says whether a row is empty, or repeats the header as joined files do.
func (h *header) isFiller(cells []string) bool {
	if len(h.names) == 1 {
		return len(cells) == 0 // An empty cell is an empty text.
	}
	return isBlank(cells) || !h.numbered && slices.Equal(cells, h.names)
}

func isBlank(cells []string) bool {
	return !slices.ContainsFunc(cells, func(cell string) bool { return strings.TrimSpace(cell) != "" })
}

// overflows says whether a row has something to the right of the header.
func (h *header) overflows(cells []string) bool {
	return len(cells) > len(h.names) && !isBlank(cells[len(h.names):])
}

// document reads a row. A spreadsheet leaves out empty cells at the end, which
// short allows; in a text file they are a sign of a broken row.
func (h *header) document(cells []string, short bool, labels *labelReader) (d Document, err error) {
	isCut := func(c column) bool { return c.at >= len(cells) }
	switch {
	case h.overflows(cells):
		return d, fmt.Errorf("%d cells where %d are expected; a cell that holds the separator needs quotes", len(cells), len(h.names))
	case short:
	case slices.ContainsFunc(h.text, isCut), slices.ContainsFunc(h.labels, isCut) && !labels.s.Unlabelled:
		return d, fmt.Errorf("only %d of %d cells", len(cells), len(h.names))
	}
	cell := func(at int) string {
		if at < 0 || at >= len(cells) {
			return ""
		}
		return strings.TrimSpace(cells[at])
	}
	d.ID = strings.Clone(cell(h.id))
	d.Text, d.Fields = h.content(func(at int) (string, bool) {
		text := cell(at)
		return text, text != "" || h.names[at] != ""
	})
	d.Labels, err = h.labelsOf(cell, labels)
	if err == nil {
		err = h.numbersOf(&d, cell, false, labels)
	}
	return d, err
}
