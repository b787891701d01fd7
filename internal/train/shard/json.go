package shard

import (
	"bytes"
	"errors"
	"fmt"
	"strings"

	"github.com/doccls/doccls/corpora"
	"github.com/doccls/doccls/internal/document"
	"github.com/doccls/doccls/internal/kernel/copies"
)

// A RowFormat says how to read the rows of JSON that a cluster holds.
type RowFormat struct {
	TextColumn, LabelColumn string
	MaxText                 int64
	SkipBadRows             bool
	// Table says that the rows were a table's, whose cells are trimmed.
	Table bool
}

// Schema returns the columns that the format names.
func (f RowFormat) Schema() (schema document.Schema) {
	if f.TextColumn != "" {
		schema.Text = []string{f.TextColumn}
	}
	if f.LabelColumn != "" {
		schema.Labels = []string{f.LabelColumn}
	}
	return schema
}

// A RowReader reads rows as package corpora reads JSON Lines.
type RowReader struct {
	RowFormat
	Unlabelled bool
	Expected   *corpora.Expected
}

// Read visits each line that is not blank, in order, with its position and its
// document or the cause of there being none.
func (r *RowReader) Read(lines [][]byte, visit func(line int, doc document.Document, cause error) error) error {
	reader := corpora.Reader{Schema: new(r.Schema()), Expected: r.Expected, MaxText: r.MaxText, Unlabelled: r.Unlabelled}
	decode, err := reader.JSONDecoder()
	if err != nil {
		return err
	}
	for i, line := range lines {
		if bytes.IndexByte(line, '\n') >= 0 {
			return errors.New("a row of JSON spans lines")
		}
		if isBlank(line) {
			continue
		}
		doc, cause := decode(line)
		if r.Table {
			trimCells(&doc)
		}
		if err := visit(i, doc, cause); err != nil {
			return err
		}
	}
	return nil
}

func isBlank(line []byte) bool {
	return len(bytes.TrimSpace(bytes.TrimPrefix(line, []byte("\ufeff")))) == 0
}

func trimCells(doc *document.Document) {
	doc.Text = strings.TrimSpace(doc.Text)
	for i := range doc.Fields {
		doc.Fields[i].Text = strings.TrimSpace(doc.Fields[i].Text)
	}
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
		err = reader.Read(lines, func(line int, doc document.Document, cause error) error {
			name := func() string { return fmt.Sprintf("the row %.60q in partition %d", lines[line], group) }
			if errors.Is(cause, corpora.ErrNoLabel) {
				census.NoLabel++
				return nil
			} else if cause != nil {
				census.Skipped++
				if len(census.Causes) < mostCauses {
					census.Causes = append(census.Causes, fmt.Sprintf("%s: %v", name(), cause))
				}
				return nil
			}
			if len(doc.Labels) == 0 && census.Unlabelled == "" {
				doc.ID = name()
			}
			census.Add(&doc)
			census.Sketch.Add(copies.Fingerprint(&doc))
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
