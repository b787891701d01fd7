package corpora

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"
)

// maxTitleRows is how far down a table's header is looked for.
const maxTitleRows = 30

// A header says what each cell of a row is for.
type header struct {
	names           []string
	roles           []role
	text, label, id int  // columns, or -1
	fields          int  // how many columns are fields
	numbered        bool // the table has no header, and its first row is data
	unlabelled      bool
	labels          labelCache
}

// parseHeader reads cells as a header, or says what they lack.
func (s *scan) parseHeader(cells []string) (*header, error) {
	h := &header{text: -1, label: -1, id: -1, unlabelled: s.Unlabelled}
	for i, cell := range cells {
		name, r := strings.TrimSpace(cell), s.roleOf(cell)
		h.names, h.roles = append(h.names, name), append(h.roles, r)
		switch {
		case r == textRole && h.text >= 0, r == labelRole && h.label >= 0 && h.roles[h.label] == labelRole:
			return nil, fmt.Errorf("two columns are named %s; rename one", excerpt(name))
		case r == textRole:
			h.text = i
		case r == labelRole, r == labelsRole && h.label < 0:
			h.label = i
		case r == idRole && h.id < 0:
			h.id = i
		case r == fieldRole:
			h.fields++
		}
	}
	if h.text < 0 {
		return nil, s.errNoColumn(textRole, cells)
	}
	if h.label < 0 && !s.Unlabelled {
		return nil, s.errNoColumn(labelRole, cells)
	}
	return h, nil
}

// numberedHeader stands in for a header where the columns were given by number
// and the first row is wide enough. Otherwise it returns nil.
func (s *scan) numberedHeader(first []string) *header {
	names := make([]string, len(first))
	for i := range names {
		names[i] = strconv.Itoa(i + 1)
	}
	h, err := s.parseHeader(names)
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
	h, err := s.parseHeader(cells)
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
		if s.roleOf(cell) != fieldRole {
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

// document reads a row. A spreadsheet leaves out empty cells at the end, which
// short allows; in a text file they are a sign of a broken row.
func (h *header) document(cells []string, short bool) (Document, error) {
	cell := func(i int) string {
		if i < 0 || i >= len(cells) {
			return ""
		}
		return cells[i]
	}
	d := Document{ID: strings.Clone(strings.TrimSpace(cell(h.id))), Text: strings.TrimSpace(cell(h.text))}
	switch {
	case len(cells) > len(h.names) && !isBlank(cells[len(h.names):]):
		return Document{}, fmt.Errorf("%d cells where %d are expected; a cell that holds the separator needs quotes", len(cells), len(h.names))
	case !short && (h.text >= len(cells) || h.label >= len(cells) && !h.unlabelled):
		return Document{}, fmt.Errorf("only %d of %d cells", len(cells), len(h.names))
	}
	if h.label >= 0 {
		several := h.roles[h.label] == labelsRole
		d.Labels = h.labels.cell(cell(h.label), several)
		if len(d.Labels) == 0 && !several && !h.unlabelled {
			return d, errNoLabel
		}
	}
	for i, r := range h.roles {
		if text := strings.TrimSpace(cell(i)); r == fieldRole && (h.names[i] != "" || text != "") {
			if d.Fields == nil {
				d.Fields = make([]Field, 0, h.fields+1)
			}
			d.Fields = append(d.Fields, Field{cmp.Or(h.names[i], strconv.Itoa(i+1)), text})
		}
	}
	d.Fields = withText(d.Fields, h.names[h.text], d.Text)
	return d, nil
}
