package shard

import (
	"bytes"
	"errors"
	"fmt"
	"strings"
	"unicode/utf8"

	"github.com/doccls/doccls/corpora"
)

// A RowFormat says how to read the rows of JSON that a cluster holds.
type RowFormat struct {
	TextColumn, LabelColumn string
	MaxText                 int64
	SkipBadRows             bool
	// Table says that the rows were a table's, whose cells are trimmed.
	Table bool
}

// opening is a row that is put before the others. It fills all that package
// corpora looks at to tell a file's format, so that no row of the data can.
var opening = `{"":0` + strings.Repeat(" ", 16<<10) + "}\n"

// A guess at another encoding would depend on the rows nearby, and so on how the
// data was cut.
var errEncoding = errors.New("the row is not UTF-8")

// A RowReader reads rows as package corpora reads JSON Lines.
type RowReader struct {
	RowFormat
	Unlabelled bool
	text       []byte
}

// Blank reports whether a line holds no row.
func Blank(line []byte) bool {
	return len(bytes.TrimSpace(bytes.TrimPrefix(line, []byte("\ufeff")))) == 0
}

// Read visits each line that is not Blank, in order, with its position and its
// document or the cause of there being none.
func (r *RowReader) Read(lines [][]byte, visit func(line int, doc corpora.Document, cause error) error) error {
	r.text = append(r.text[:0], opening...)
	positions := []int{-1}
	for i, line := range lines {
		if bytes.IndexByte(line, '\n') >= 0 {
			return errors.New("a row of JSON spans lines")
		}
		if !Blank(line) {
			if !utf8.Valid(line) {
				line = []byte(`"`) // a row that fails, in its place
			}
			r.text, positions = append(append(r.text, line...), '\n'), append(positions, i)
		}
	}
	reader := corpora.Reader{
		TextColumn: r.TextColumn, LabelColumn: r.LabelColumn, MaxText: r.MaxText,
		SkipBadRows: true, Unlabelled: r.Unlabelled, Threads: 1,
	}
	for doc, err := range reader.Read(bytes.NewReader(r.text), "rows.jsonl") {
		skip, bad := errors.AsType[*corpora.SkipError](err)
		switch {
		case bad && errors.Unwrap(skip.Err) != nil:
			err = errors.Unwrap(skip.Err) // without a line number, which would be the batch's
		case err != nil:
			return err
		case r.Table:
			doc.Text = strings.TrimSpace(doc.Text)
			for i := range doc.Fields {
				doc.Fields[i].Text = strings.TrimSpace(doc.Fields[i].Text)
			}
		}
		if positions[0] >= 0 {
			if err != nil && !utf8.Valid(lines[positions[0]]) {
				err = errEncoding
			}
			if err := visit(positions[0], doc, err); err != nil {
				return err
			}
		}
		// Stopping here spares a batch of bad rows the error for data with no documents.
		if positions = positions[1:]; len(positions) == 0 {
			return nil
		}
	}
	return errors.New("there are fewer rows than lines")
}

// ingest turns lines of JSON into documents, which it keeps, and emits their census.
func (t *task) ingest(group int, in pieces, emit emitter) error {
	var census Census
	w := documentWriter{size: documentPiece, emit: func(b []byte) error { return emit(piece{keptKey, b}) }}
	reader := RowReader{RowFormat: t.Rows}
	for p, err := range in {
		if err != nil {
			return err
		}
		lines := bytes.Split(p.bytes, []byte("\n"))
		err = reader.Read(lines, func(line int, doc corpora.Document, cause error) error {
			name := func() string { return fmt.Sprintf("the row %.60q in partition %d", lines[line], group) }
			if cause != nil {
				if census.Skipped++; len(census.Causes) < mostCauses {
					census.Causes = append(census.Causes, fmt.Sprintf("%s: %v", name(), cause))
				}
				return nil
			}
			if len(doc.Labels) == 0 && census.Unlabelled == "" {
				doc.ID = name()
			}
			census.Add(&doc)
			return w.add(&doc)
		})
		if err != nil {
			return err
		}
	}
	if err := w.flush(); err != nil {
		return err
	}
	return emitValue(0, census, emit)
}
