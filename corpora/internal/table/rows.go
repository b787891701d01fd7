package table

import (
	"bytes"
	"errors"
	"fmt"
	"net/url"
	"path"
	"strconv"
	"strings"

	"github.com/doccls/doccls/corpora/internal/source"
	"github.com/doccls/doccls/internal/base/setting"
	"github.com/doccls/doccls/internal/document"
)

// A table is one file whose rows are being read. It numbers them, and decides
// what a bad one costs.
type table struct {
	Options
	want   *wanted
	labels *labelReader
	file   *source.File
	warn   func(error)
	emit   Emit
	// partition holds the columns that a shard's path has in place of its rows.
	partition []document.Field
	// record is what is known of the row being read.
	record document.Record

	backlog backlog
	rows    int
	id      []byte // "path:", with room for a number
}

func (r *Reader) newTable(f *source.File, emit Emit) *table {
	return &table{
		Options: r.opts, want: r.want, labels: newLabelReader(r.want, f.Warn), file: f, warn: f.Warn, emit: emit,
		partition: partitionOf(f.Key), id: append(make([]byte, 0, len(f.ID)+20), f.ID+":"...),
	}
}

// partitionOf reads the folders such as "year=2024" on the way to a shard.
func partitionOf(key string) (columns []document.Field) {
	for folder := range strings.SplitSeq(path.Dir(key), "/") {
		name, value, ok := strings.Cut(folder, "=")
		if !ok {
			continue
		}
		if plain, err := url.PathUnescape(value); err == nil {
			value = plain
		}
		if value == "__HIVE_DEFAULT_PARTITION__" {
			value = ""
		}
		columns = append(columns, document.Field{Name: name, Text: value})
	}
	return columns
}

// put passes on the next row, or its fault. The row starts on this line, or 0
// where rows are not lines. It has an ID only if the table has a column of them.
func (t *table) put(d document.Document, line int, fault error) error {
	t.rows++
	if d.Record, d.Key = t.takeRecord(), d.ID; d.ID == "" {
		d.ID = string(strconv.AppendInt(t.id, int64(t.rows), 10))
		if d.Key = d.ID[len(t.id):]; t.file.Labels != nil {
			d.Key = t.file.Key + ":" + d.Key
		}
	}
	if int64(len(d.Text)) > t.MaxText && !source.IsBadRow(fault) {
		fault = t.ErrTooLong()
	}
	if fault == nil && len(t.backlog.held) == 0 {
		return t.emit(d, nil)
	}
	t.backlog.add(result{d, t.rows, line, fault})
	return t.backlog.release(t.Unlabelled, t.pass)
}

func (t *table) pass(r result) error {
	switch {
	case r.fault == nil, errors.Is(r.fault, ErrNoLabel) && t.Unlabelled:
		return t.emit(r.doc, nil)
	case errors.Is(r.fault, ErrNoLabel):
		return t.emit(r.doc, r.fault)
	}
	bad, ok := errors.AsType[*source.BadRow](r.fault)
	if !ok {
		bad = &source.BadRow{Line: r.line, Err: r.fault}
	}
	switch r.fault = bad; {
	case t.Unlabelled || t.SkipBadRows:
		return t.emit(r.doc, bad)
	case bad.Line == 0:
		r.fault = fmt.Errorf("row %d: %w", r.row, bad)
	}
	return setting.Errorf("%w (%v leaves such rows out)", r.fault, setting.SkipBadRows)
}

// end finishes a table whose reading has returned err.
func (t *table) end(err error) error {
	if err != nil && !source.IsEnd(err) {
		return err
	}
	if err := t.backlog.release(true, t.pass); err != nil {
		return err
	}
	return t.labels.review()
}

// takeRecord returns what has been noted of the row just read, or nil if that is not wanted.
func (t *table) takeRecord() *document.Record {
	if !t.Cells && !t.Records {
		return nil
	}
	r := t.record
	t.record = document.Record{Header: r.Header}
	for _, f := range t.partition {
		if r.Cells != nil {
			r.Cells = append(r.Cells, document.Cell{Name: f.Name, Value: f.Text})
		}
	}
	t.file.Locate(&r)
	return &r
}

// eachLine reads a table that has a row a line. It passes over blank lines, and
// over comments if they have a mark.
func (t *table) eachLine(comment string, parse func(line []byte) (document.Document, error)) error {
	for lines := t.file.Lines(t.MaxRow()); ; {
		var d document.Document
		line, err := lines.Next()
		switch line = bytes.TrimSpace(line); {
		case source.IsBadRow(err):
		case err != nil:
			return err
		case len(line) == 0, comment != "" && source.HasPrefix(line, comment):
			continue
		default:
			d, err = parse(line)
		}
		t.record.Start, t.record.End = lines.Span()
		if err := t.put(d, lines.Number, err); err != nil {
			return err
		}
	}
}

// ReadLines emits each line of a text file as a document, even an empty one.
func (r *Reader) ReadLines(f *source.File, emit Emit) error {
	t := r.newTable(f, emit)
	t.SkipBadRows, t.partition = true, nil
	for lines := f.Lines(t.MaxText); ; {
		line, err := lines.Next()
		if err != nil && !source.IsBadRow(err) {
			return t.end(err)
		}
		d := document.Document{Text: string(line), Labels: f.Labels}
		if t.record.Start, t.record.End = lines.Span(); t.Cells {
			t.record.Cells = []document.Cell{{Name: "text", Value: d.Text}}
		}
		if err := t.put(d, lines.Number, err); err != nil {
			return err
		}
	}
}
