package table

import (
	"encoding/json"
	"errors"
	"fmt"
	"iter"
	"math"
	"slices"
	"strings"

	"github.com/doccls/doccls/internal/document"
)

// Row is corpora.Row.
type Row struct {
	Sheet        string
	Cells        []string
	Lists, Typed []bool
	Hidden       bool
	Omit         func(column int)
	JSON         func(column int) string
}

// A workbook makes one table of all the sheets that have the wanted columns.
// Each has its own header, so their titles and their order of columns may differ.
type workbook struct {
	*table
	found  bool     // some sheet had a header
	unread []*sheet // those that hold something, but no header
}

// A sheet holds back its first rows until its header has been looked for.
type sheet struct {
	*headerSearch
	name             string
	head             [][]string
	searched, hidden bool
	length, width    int // in rows that are not blank, and the most cells that one fills
	// columns is the first row of a format that names its columns.
	columns Row
}

// read emits the rows, and then names the sheets that were left out.
func (w *workbook) read(rows iter.Seq2[Row, error]) error {
	s := &sheet{headerSearch: w.newSearch()}
	for row, err := range rows {
		if err != nil && w.Unlabelled && !w.found && s.header == nil { // It is one input among many.
			return w.emit(document.Document{ID: w.file.ID}, err)
		}
		if err == nil && row.Sheet != s.name {
			err = w.finish(s)
			s = &sheet{headerSearch: w.newSearch(), name: row.Sheet, hidden: row.Hidden}
		}
		if err == nil {
			err = s.add(row)
		}
		if err != nil {
			return err
		}
		if s.name == "" && s.searched && s.header == nil { // There is no later header to wait for.
			return s.fault
		}
	}
	if err := w.finish(s); err != nil {
		return err
	}
	if !w.found {
		return w.likeliestFault()
	}
	for _, left := range w.unread {
		if !left.hidden && left.width <= 1 && left.length <= maxTitleRows { // a cover or a "Read me"
			w.warn(fmt.Errorf("sheet %s holds a few lines and no table, and was left out", excerpt(left.name)))
		} else if err := w.emit(document.Document{ID: w.file.ID}, fmt.Errorf("sheet %s: %w", excerpt(left.name), left.fault)); err != nil {
			return err
		}
	}
	return nil
}

func (w *workbook) finish(s *sheet) error {
	err := s.search()
	if w.found = w.found || s.header != nil; s.header == nil && s.length > 0 && (!s.hidden || errors.Is(s.fault, errHidden)) {
		w.unread = append(w.unread, s)
	}
	return err
}

// likeliestFault says what is missing from the sheet that looks most like the
// table. It returns nil if all were empty.
func (w *workbook) likeliestFault() (fault error) {
	score, length := 0, 0
	for _, s := range w.unread {
		if s.score > score || s.score == score && s.length > length {
			fault, score, length = s.fault, s.score, s.length
		}
	}
	return fault
}

func (s *sheet) add(row Row) error {
	width := filled(row.Cells)
	s.length, s.width = s.length+min(width, 1), max(s.width, width)
	switch {
	case s.searched:
		return s.data(row.Cells, row.JSON)
	case width > 0:
		s.head = append(s.head, row.Cells)
	case len(s.head) > 0 && filled(s.head[len(s.head)-1]) > 0: // One blank row stands for any number.
		s.head = append(s.head, []string{})
	}
	if s.columns = row; row.Lists != nil || s.length > maxTitleRows {
		return s.search()
	}
	return nil
}

var (
	errNotes  = errors.New("it describes the columns, and is no table of them")
	errHidden = errors.New("the sheet with these columns is hidden; show it to have it read")
)

// search looks for the header, once, and emits the rows held back under it.
func (s *sheet) search() error {
	if s.searched {
		return nil
	}
	s.searched = true
	for i, cells := range s.head {
		if s.name != "" && s.describesColumn(i) {
			cells, s.score, s.fault = []string{}, 2, errNotes
		}
		if s.offer(cells) {
			break
		}
	}
	if s.header != nil && s.hidden {
		s.header, s.score, s.fault = nil, math.MaxInt, errHidden
	}
	if s.header == nil {
		return nil
	}
	s.header.warnOfAbsent()
	if s.columns.Omit != nil {
		s.header.fields = slices.DeleteFunc(s.header.fields, s.omit)
	}
	if !s.header.numbered || s.columns.Lists != nil { // Names are no data, even if the columns are given by number.
		s.at++
	}
	for _, cells := range s.head[s.at:] {
		if err := s.data(cells, nil); err != nil {
			return err
		}
	}
	return nil
}

// omit has the format leave out a further column, if nobody reads it. A model names
// the fields that it reads. In training any may be read, but for a list of numbers.
func (s *sheet) omit(at int) bool {
	name := s.header.names[at]
	named := document.IndexOfName(s.want.expected.Fields, name) >= 0 || document.IndexOfName(s.Columns, name) >= 0
	if named || s.Cells && s.Columns == nil || !s.want.hasModel && (!s.columns.Lists[at] || !s.columns.Typed[at]) {
		return false
	}
	s.columns.Omit(at)
	return true
}

// describesColumn reports whether a row that could be a header is a line in a
// sheet of notes, which lists the columns of the table from top to bottom: one
// known name, with a phrase beside it, between rows of the same kind.
func (s *sheet) describesColumn(i int) bool {
	row := s.head[i]
	at := slices.IndexFunc(row, s.want.isKnown)
	if at < 0 || slices.ContainsFunc(row[at+1:], s.want.isKnown) {
		return false
	}
	namesColumn := func(j int) bool {
		return 0 <= j && j < len(s.head) && at < len(s.head[j]) && s.want.isKnown(s.head[j][at])
	}
	isPhrase := func(cell string) bool { return len(strings.Fields(cell)) > 2 }
	return filled(row) > 1 && (namesColumn(i-1) || namesColumn(i+1)) ||
		i > 0 && filled(s.head[i-1]) >= filled(row) && slices.ContainsFunc(row, isPhrase) && !isPhrase(row[at])
}

// data emits a row under the header, if there is one.
func (s *sheet) data(cells []string, asJSON func(column int) string) error {
	h := s.header
	if h == nil {
		return nil
	}
	if h.overflows(cells) {
		s.warn(fmt.Errorf("sheet %s has cells to the right of its header, which were left out", excerpt(s.name)))
		cells = cells[:len(h.names)]
	}
	if h.isFiller(cells) && (s.columns.Lists == nil || !s.Unlabelled) { // A stored row gets its answer, even if it is empty.
		return nil
	}
	h.noteCells(cells, asJSON)
	// Each list that is not one of labels becomes its items, one a line.
	for i, isList := range s.columns.Lists[:min(len(s.columns.Lists), len(cells))] {
		var items []string
		if isList && !slices.ContainsFunc(h.label, func(c column) bool { return c.at == i }) && json.Unmarshal([]byte(cells[i]), &items) == nil {
			cells[i] = strings.Join(items, "\n")
		}
	}
	d, err := h.document(row{cells: cells})
	return s.put(d, 0, err)
}
