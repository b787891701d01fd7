package corpora

import (
	"errors"
	"slices"
	"strings"
)

const (
	delimiters = "\t,;|"
	// noDelimiter occurs in no line. A table of one column has it.
	noDelimiter = '\n'
)

var errOpenQuote = errors.New("a quote is opened and not closed")

// A csvReader cuts lines into records as RFC 4180 has it. Unlike encoding/csv
// it bounds a record's size, and a stray quote costs one row at most rather
// than swallowing those after it.
type csvReader struct {
	lines *lineReader
	comma byte
	width int // of the header, once it is known
	// backslashes says that a backslash escapes a quote, as Spark has it.
	backslashes bool
	loose       bool // a quoted cell of the last record went on after its closing quote
	cells       []string
	taken       []csvLine // the lines of the last record
	again       []csvLine // lines to be read once more, last first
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
		text, err := r.lines.next()
		line = csvLine{text: string(text), number: r.lines.number, err: err}
		line.start, line.end = r.lines.span()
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
			return nil, &badRow{first.number, errOpenQuote}
		}
		r.cells = strings.SplitN(first.text, string(r.comma), maxColumns+1)
	}
	if len(r.cells) > maxColumns {
		return nil, &badRow{first.number, errTooWide}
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
			if alone || int64(b.Len()+256*len(r.taken)) > r.lines.limit {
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
				b.Grow(min(len(text), headSize))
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
func (r *csvReader) header(s *scan) (*header, error) {
	var search headerSearch
	for search.rows < maxTitleRows {
		var best *header
		var bestComma byte
		blank := false
		for _, r.comma = range []byte(delimiters) {
			cells, err := r.record()
			if isEnd(err) {
				return nil, search.err
			} else if err != nil && !errors.Is(err, errOpenQuote) {
				return nil, err
			}
			if err == nil && isBlank(cells) {
				blank = true
			} else if h := search.try(s, cells); h != nil && (best == nil || beats(h, best, bestComma)) {
				best, bestComma = h, r.comma
			}
			r.keep(0)
		}
		if best == nil || blank {
			if r.take(); !blank {
				search.rows++
			}
			r.taken = r.taken[:0]
			continue
		}
		if r.comma = bestComma; len(best.names) == 1 {
			r.comma = noDelimiter
		}
		if best.numbered {
			return best, nil
		}
		_, err := r.record()
		return best, err
	}
	return nil, search.err
}

// beats says whether h is a likelier reading of a row than the best so far. A
// row of data, unlike a header, may have more commas in its text than it has tabs.
func beats(h, best *header, bestComma byte) bool {
	if h.numbered != best.numbered {
		return best.numbered
	}
	return len(h.names) > len(best.names) && (!best.numbered || bestComma != '\t' || len(best.names) == 1)
}

// delimited emits the rows of a CSV or TSV file.
func (s *scan) delimited(c *content) error {
	r := &csvReader{lines: s.newLineReader(c, s.maxRow())}
	h, err := r.header(s)
	if h == nil || err != nil {
		return err
	}
	r.width = len(h.names)
	s.warnOfAbsent(c.id, h)
	_, c.record.Header = r.span()
	labels := s.newLabelReader(c.id)
	labels.numbers.semicolons = r.comma == ';'
	return labels.review(s.rows(c, func() (Document, error) {
		for {
			cells, err := r.record()
			c.record.Start, c.record.End = r.span()
			if err != nil {
				return Document{}, err
			}
			if h.isFiller(cells) {
				continue
			}
			if s.Cells {
				c.record.Cells = cellsOfRow(h.names, cells, nil)
			}
			d, err := h.document(cells, false, labels)
			if err != nil {
				err = &badRow{r.taken[0].number, err}
			}
			return d, err
		}
	}))
}
