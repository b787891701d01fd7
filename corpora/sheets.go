package corpora

import (
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"iter"
	"slices"
	"strings"
)

// A sheetReader makes one table of all the sheets that have the wanted columns.
// Each has its own header, so their titles and their order of columns may differ.
type sheetReader struct {
	s      *scan
	id     string
	record *Record
	labels *labelReader
	pull   func() (Row, error, bool)
	ahead  *pulledRow // the next row, if it has been looked at
	found  bool       // some sheet had a header

	sheet  sheet
	header *header // of the present sheet, once it is found
	lists  []bool  // the columns of lists, in a format that names its columns
	typed  []bool  // those of lists, numbers and truth values
	number int64   // how many rows have followed the names
	unread []sheet // those that hold something, but no header
}

// A sheet is what is known of one whose header has not been found.
type sheet struct {
	name   string
	length int      // in rows that are not blank
	width  int      // the most cells that a row fills
	above  []string // the last row
	search headerSearch
}

// isProse reports whether a sheet is a cover or a "Read me", whose loss is no fault.
func (s sheet) isProse() bool { return s.width <= 1 && s.length <= maxTitleRows }

type pulledRow struct {
	Row
	err error
	ok  bool
}

var errNotes = errors.New("it describes the columns, and is no table of them")

// formatsTable emits the rows of a spreadsheet or a Parquet file, and then names
// the sheets that were left out.
func (s *scan) formatsTable(c *content) error {
	pull, stop := iter.Pull2(s.Formats.Rows(s.formatsFile(c)))
	defer stop()
	r := &sheetReader{s: s, id: c.id, record: &c.record, labels: s.newLabelReader(c.id), pull: pull}
	err := r.labels.review(s.rows(c, r.next))
	switch {
	case err != nil && !r.found:
		return s.unreadable(c.id, err)
	case err != nil:
		return err
	case !r.found:
		return r.likeliestFault()
	}
	for _, left := range r.unread {
		if left.isProse() {
			s.warn(c.id, fmt.Errorf("sheet %s holds a few lines and no table, and was left out", excerpt(left.name)))
			continue
		}
		if err := s.skip(c.id, fmt.Errorf("sheet %s: %w", excerpt(left.name), left.search.err)); err != nil {
			return err
		}
	}
	return nil
}

func (r *sheetReader) next() (Document, error) {
	for {
		row := r.take()
		if row.err != nil {
			return Document{}, row.err
		}
		// A file without sheets has no later header to wait for.
		if !row.ok || row.Sheet == "" && r.header == nil && (r.lists != nil || r.sheet.length == maxTitleRows) {
			r.turnTo("")
			return Document{}, io.EOF
		}
		if row.Sheet != r.sheet.name {
			r.turnTo(row.Sheet)
		}
		if row.Lists != nil {
			r.lists, r.typed = row.Lists, row.Typed
			r.findsData(row.Cells) // Names are no data, even if the columns are given by number.
			continue
		}
		if r.lists != nil {
			r.number++
		}
		if r.tookTitleForHeader(row.Cells) {
			r.header = nil
		}
		if r.header == nil && !r.findsData(row.Cells) {
			continue
		}
		if r.header.overflows(row.Cells) {
			r.s.warn(r.id, fmt.Errorf("sheet %s has cells to the right of its header, which were left out", excerpt(r.sheet.name)))
			row.Cells = row.Cells[:len(r.header.names)]
		}
		if r.header.isFiller(row.Cells) {
			continue
		}
		r.record.Number = r.number
		if r.s.Cells {
			r.record.Cells = cellsOfRow(r.header.names, row.Cells, r.typed)
		}
		r.joinLists(row.Cells)
		d, err := r.header.document(row.Cells, true, r.labels)
		if err != nil {
			err = &badRow{err: err}
		}
		return d, err
	}
}

func (r *sheetReader) take() (row pulledRow) {
	if r.ahead != nil {
		row, r.ahead = *r.ahead, nil
		return row
	}
	row.Row, row.err, row.ok = r.pull()
	return row
}

// below returns the cells of the sheet's next row, and leaves it to be taken.
func (r *sheetReader) below() []string {
	row := r.take()
	if r.ahead = &row; row.Sheet != r.sheet.name {
		return nil
	}
	return row.Cells
}

// joinLists turns each list that is not one of labels into its items, one a line.
func (r *sheetReader) joinLists(cells []string) {
	for i, isList := range r.lists[:min(len(r.lists), len(cells))] {
		if !isList || slices.ContainsFunc(r.header.labels, func(c column) bool { return c.at == i }) {
			continue
		}
		var items []string
		if json.Unmarshal([]byte(cells[i]), &items) == nil {
			cells[i] = strings.Join(items, "\n")
		}
	}
}

// findsData tries a row as the header, and reports whether it is instead the
// first row of a table that has none.
func (r *sheetReader) findsData(cells []string) bool {
	above := r.sheet.above
	if r.sheet.above = cells; isBlank(cells) {
		return false
	}
	r.sheet.length++
	r.sheet.width = max(r.sheet.width, filled(cells))
	switch {
	case r.sheet.length > maxTitleRows:
	case r.sheet.name != "" && r.s.describesColumn(above, cells, r.below()):
		r.sheet.search.score, r.sheet.search.err = 2, errNotes
	default:
		r.header = r.sheet.search.try(r.s, cells)
		r.sheet.search.rows++
	}
	if r.header == nil {
		return false
	}
	r.found = true
	r.s.warnOfAbsent(r.id, r.header)
	return r.header.numbered
}

// tookTitleForHeader reports whether cells are the header under a title such as
// "Text", which alone passes for one.
func (r *sheetReader) tookTitleForHeader(cells []string) bool {
	if r.header == nil || len(r.header.names) > 1 || !r.header.overflows(cells) {
		return false
	}
	_, err := r.s.newHeader(cells, false)
	return err == nil
}

func (r *sheetReader) turnTo(name string) {
	if r.header == nil && r.sheet.length > 0 {
		r.unread = append(r.unread, r.sheet)
	}
	r.sheet, r.header = sheet{name: name}, nil
}

// likeliestFault says what is missing from the sheet that looks most like the
// table. It returns nil if all were empty.
func (r *sheetReader) likeliestFault() error {
	var best sheet
	for _, s := range r.unread {
		if s.search.score > best.search.score || s.search.score == best.search.score && s.length > best.length {
			best = s
		}
	}
	return best.search.err
}
