package corpora

import (
	"bytes"
	"errors"
	"fmt"
	"strconv"

	"github.com/doccls/doccls/internal/base/setting"
)

// A badRow is a fault in one row of a table; the rows after it can be read.
type badRow struct {
	line int // 0 where rows are not lines
	err  error
}

func (b *badRow) Error() string {
	if b.line == 0 {
		return b.err.Error()
	}
	return fmt.Sprintf("line %d: %v", b.line, b.err)
}

func (b *badRow) Unwrap() error { return b.err }

func isBadRow(err error) bool {
	_, ok := errors.AsType[*badRow](err)
	return ok
}

// rowIDs makes the ids "path:1", "path:2" and so on, with one allocation each.
type rowIDs struct {
	id     []byte
	prefix int
	row    int
}

func newRowIDs(path string) *rowIDs { return &rowIDs{id: []byte(path + ":"), prefix: len(path) + 1} }

func (r *rowIDs) next() (id, key string) {
	r.row++
	r.id = strconv.AppendInt(r.id[:r.prefix], int64(r.row), 10)
	id = string(r.id)
	return id, id[r.prefix:]
}

// rows emits a table's documents. Next returns the next row, a *badRow, or
// io.EOF. It sets ID, if it can, only where the table has an id column.
func (s *scan) rows(c *content, next func() (Document, error)) error {
	ids := newRowIDs(c.id)
	for {
		d, err := next()
		if err != nil && !isBadRow(err) {
			return ignoreEOF(err)
		}
		d.Record = s.takeRecord(c)
		if d.ID == "" {
			d.ID, d.Key = ids.next()
		} else {
			d.Key = d.ID
			ids.row++
		}
		if err == nil && int64(len(d.Text)) > s.MaxText {
			err = &badRow{err: s.errTooLong()}
		}
		switch {
		case err == nil:
			err = s.emit(d)
		case s.Unlabelled || s.SkipBadRows:
			err = s.skipRow(d.ID, d.Record, err)
		default:
			if bad, _ := errors.AsType[*badRow](err); bad.line == 0 {
				err = fmt.Errorf("row %d: %w", ids.row, err)
			}
			err = setting.Errorf("%w (%v leaves such rows out)", err, setting.SkipBadRows)
		}
		if err != nil {
			return err
		}
	}
}

// lineRows emits a table that has a row a line. It passes over blank lines, and
// over comments if they have a mark.
func (s *scan) lineRows(c *content, comment string, parse func(line []byte) (Document, error)) error {
	lines := s.newLineReader(c, s.maxRow())
	return s.rows(c, func() (Document, error) {
		defer func() { c.record.Start, c.record.End = lines.span() }()
		for {
			line, err := lines.next()
			if err != nil {
				return Document{}, err
			}
			if line = bytes.TrimSpace(line); len(line) == 0 || comment != "" && hasPrefix(line, comment) {
				continue
			}
			d, err := parse(line)
			if err != nil {
				err = &badRow{lines.number, err}
			}
			return d, err
		}
	})
}
