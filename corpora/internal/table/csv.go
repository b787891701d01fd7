package table

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/doccls/doccls/corpora/internal/source"
	"github.com/doccls/doccls/internal/base/output"
	"github.com/doccls/doccls/internal/document"
)

const (
	delimiters = "\t,;|"
	// noDelimiter occurs in no line. A table of one column has it.
	noDelimiter = '\n'
)

var errOpenQuote = errors.New("a quote is opened and not closed")

// A csvReader cuts lines into records as RFC 4180 has it. encoding/csv would
// misread ordinary files: Spark's \", a TSV file with an inch mark, a cell that
// starts with a quotation, and lines that end in CR.
type csvReader struct {
	lines *source.Lines
	limit int64
	comma byte
	width int // of the header, once it is known
	// backslashes says that a backslash escapes a quote, as Spark has it.
	backslashes     bool
	fenced, outside bool // the table is in a Markdown code fence, which has been closed
	loose           bool // a quoted cell of the last record went on after its closing quote
	cells           []string
	taken           []csvLine // the lines of the last record
	again           []csvLine // lines to be read once more, last first
}

type csvLine struct {
	text       string
	number     int
	start, end int64
	// alone marks a line that a failed record has run across. No record that
	// starts there may go on to the next line, which keeps the work linear.
	alone bool
	err   error
}

func (r *csvReader) take() csvLine {
	var line csvLine
	if n := len(r.again); n > 0 {
		line, r.again = r.again[n-1], r.again[:n-1]
	} else {
		text, err := r.lines.Next()
		line = csvLine{text: string(text), number: r.lines.Number, err: err}
		line.start, line.end = r.lines.Span()
	}
	r.taken = append(r.taken, line)
	return line
}

// span returns the offsets of the last record, or zeros before the first.
func (r *csvReader) span() (start, end int64) {
	if len(r.taken) == 0 {
		return 0, 0
	}
	return r.taken[0].start, r.taken[len(r.taken)-1].end
}

// keep puts back all but the first n lines of the last record.
func (r *csvReader) keep(n int) {
	for _, line := range slices.Backward(r.taken[n:]) {
		r.again = append(r.again, line)
	}
	r.taken = r.taken[:n]
}

// record returns the next record's cells, valid until the next call. A blank
// line has none.
func (r *csvReader) record() ([]string, error) {
	r.taken, r.cells = r.taken[:0], r.cells[:0]
	first := r.take()
	if first.err != nil || strings.TrimSpace(first.text) == "" {
		return nil, first.err
	}
	if !r.splitEitherWay(first) || r.joinsRows() {
		for i := 1; i < len(r.taken)-1; i++ {
			r.taken[i].alone = true
		}
		r.keep(1)
		if !r.mayBeUnquoted() {
			return nil, &source.BadRow{Line: first.number, Err: errOpenQuote}
		}
		r.cells = strings.SplitN(first.text, string(r.comma), maxColumns+1)
	}
	if len(r.cells) > maxColumns {
		return nil, &source.BadRow{Line: first.number, Err: errTooWide}
	}
	return r.cells, nil
}

// mayBeUnquoted says whether many writers of this kind of table know no quoting.
func (r *csvReader) mayBeUnquoted() bool { return r.comma == '\t' || r.comma == noDelimiter }

// joinsRows says whether two stray quotes have made one record of lines that are
// each a whole row.
func (r *csvReader) joinsRows() bool {
	isNoRow := func(line csvLine) bool { return line.text != "" && strings.Count(line.text, "\t") != r.width-1 }
	return r.comma == '\t' && len(r.taken) > 1 && !slices.ContainsFunc(r.taken, isNoRow)
}

// splitEitherWay is split. The first record that makes sense only if a backslash
// escapes a quote has the rest of the file read so.
func (r *csvReader) splitEitherWay(first csvLine) bool {
	fits := func(closed bool) bool { return closed && !r.loose && len(r.cells) == r.width }
	again := func(backslashes bool) bool {
		r.keep(1)
		r.backslashes, r.cells = backslashes, r.cells[:0]
		return r.split(first)
	}
	closed := r.split(first)
	hasEscape := func(line csvLine) bool { return strings.Contains(line.text, `\"`) }
	if fits(closed) || r.backslashes || r.width == 0 || !slices.ContainsFunc(r.taken, hasEscape) {
		return closed
	}
	return fits(again(true)) || again(false)
}

// split fills r.cells, and reports whether every quoted cell was closed.
func (r *csvReader) split(first csvLine) bool {
	r.loose = false
	for rest := first.text; len(r.cells) <= maxColumns; rest = rest[1:] {
		if inner, ok := strings.CutPrefix(strings.TrimLeft(rest, " "), `"`); ok {
			before := len(r.taken)
			cell, after, closed := r.quoted(inner, first.alone)
			after = strings.TrimLeft(after, " ")
			if closed && (after == "" || after[0] == r.comma) {
				if r.cells, rest = append(r.cells, cell), after; rest == "" {
					return true
				}
				continue
			}
			if !closed || len(r.taken) > before {
				return false
			}
			r.loose = true // The cell only starts with a quotation, as in: "Jaws" is a film.
		}
		end := strings.IndexByte(rest, r.comma)
		if end < 0 {
			r.cells = append(r.cells, rest)
			return true
		}
		r.cells, rest = append(r.cells, rest[:end]), rest[end:]
	}
	return true
}

// quoted reads from just after an opening quote to the closing one, on this
// line or a later one, and returns also what follows that.
func (r *csvReader) quoted(text string, alone bool) (cell, after string, closed bool) {
	var b strings.Builder
	for {
		var i int
		if r.backslashes {
			i = strings.IndexAny(text, `"\`)
		} else {
			i = strings.IndexByte(text, '"')
		}
		switch {
		case i < 0:
			b.WriteString(text)
			b.WriteByte('\n')
			// Each line that is held for going back costs more than its text.
			if alone || int64(b.Len()+256*len(r.taken)) > r.limit {
				return "", "", false
			}
			line := r.take()
			if line.err != nil {
				return "", "", false
			}
			text = line.text
		case text[i] == '\\':
			b.WriteString(text[:i])
			if strings.HasPrefix(text[i:], `\"`) || strings.HasPrefix(text[i:], `\\`) {
				i++
			}
			b.WriteByte(text[i])
			text = text[i+1:]
		case i+1 < len(text) && text[i+1] == '"':
			if b.Len() == 0 {
				b.Grow(min(len(text), source.HeadSize))
			}
			b.WriteString(text[:i+1])
			text = text[i+2:]
		case b.Len() == 0:
			return text[:i], text[i+1:], true
		default:
			b.WriteString(text[:i])
			return b.String(), text[i+1:], true
		}
	}
}

// header finds the header, and with it the delimiter: the one that cuts the
// most cells out of a row that names the wanted columns. It returns nil and no
// error for an empty file.
func (r *csvReader) header(search *headerSearch) (*header, error) {
	var passed []csvLine
	for over := false; !over; {
		var readings [len(delimiters)][]string
		for i := range readings {
			r.comma = delimiters[i]
			cells, err := r.record()
			if err == nil {
				readings[i] = append([]string{}, cells...)
			} else if !source.IsEnd(err) && !errors.Is(err, errOpenQuote) && search.header == nil {
				return nil, err
			}
			r.keep(0)
		}
		passed, r.taken = append(passed, r.take()), r.taken[:0]
		line := passed[len(passed)-1]
		if isFence(line.text) && search.header == nil {
			r.fenced, readings[0] = true, []string{} // It counts as a blank row.
		}
		over = line.err != nil || search.offer(readings[:]...)
	}
	h := search.header
	if h == nil {
		return nil, search.fault
	}
	r.taken = passed[search.at:]
	r.keep(0)
	if r.comma, r.width = delimiters[search.way], len(h.names); r.width == 1 {
		r.comma = noDelimiter
	}
	if h.numbered {
		return h, nil
	}
	_, err := r.record()
	return h, err
}

// readCSV emits the rows of a CSV or TSV file.
func readCSV(t *table) error {
	r := &csvReader{lines: t.file.Lines(t.MaxRow()), limit: t.MaxRow()}
	h, err := r.header(t.newSearch())
	if h == nil || err != nil {
		return err
	}
	h.warnOfAbsent()
	_, t.record.Header = r.span()
	t.labels.numbers.semicolons = r.comma == ';'
	for {
		var d document.Document
		cells, err := r.record()
		switch {
		case err != nil && !source.IsBadRow(err):
			return err
		case r.isMarkdown(), err == nil && h.isFiller(cells):
			continue
		case err == nil:
			for i, cell := range cells {
				cells[i] = output.Unguard(cell)
			}
			h.noteCells(cells, nil)
			if err = checkWidth(h, cells); err == nil {
				d, err = h.document(row{cells: cells})
			}
		}
		t.record.Start, t.record.End = r.span()
		if err := t.put(d, r.taken[0].number, err); err != nil {
			return err
		}
	}
}

func isFence(line string) bool {
	return strings.HasPrefix(line, "```") || strings.HasPrefix(line, "~~~")
}

// isMarkdown reports whether the last record is a code fence round the table, or lies outside one.
func (r *csvReader) isMarkdown() bool {
	fence := r.fenced && isFence(r.taken[0].text)
	r.outside = r.outside != fence
	return fence || r.outside
}

// checkWidth finds the signs of a broken row.
func checkWidth(h *header, cells []string) error {
	isCut := func(c column) bool { return c.at >= len(cells) }
	switch {
	case h.overflows(cells):
		return fmt.Errorf("%d cells where %d are expected; a cell that holds the separator needs quotes", len(cells), len(h.names))
	case slices.ContainsFunc(h.text, isCut), slices.ContainsFunc(h.label, isCut) && !h.Unlabelled:
		return fmt.Errorf("only %d of %d cells", len(cells), len(h.names))
	}
	return nil
}
