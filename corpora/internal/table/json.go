package table

import (
	"bytes"
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"
	"unicode/utf8"

	"golang.org/x/text/transform"

	"github.com/doccls/doccls/corpora/internal/source"
	"github.com/doccls/doccls/internal/base/jsonscan"
	"github.com/doccls/doccls/internal/base/setting"
	"github.com/doccls/doccls/internal/document"
	"github.com/doccls/doccls/internal/document/labellog"
)

// readJSON emits the rows of JSON Lines, of one JSON array of objects, or of a data frame.
func readJSON(file *table) error {
	t := newJSONTable(file)
	head := bytes.TrimLeft(t.file.PeekLine(source.HeadSize), jsonscan.Space)
	switch {
	case labellog.Starts(head):
		return readAnswers(file)
	case startsArray(head) || string(bytes.TrimSpace(head)) == "[":
		return t.review(t.array())
	}
	rows := t.frame()
	if rows == nil {
		return t.review(t.eachLine("", t.document))
	}
	for _, row := range rows {
		d, err := t.document(row)
		if err := t.put(d, 0, err); err != nil {
			return err
		}
	}
	return t.review(io.EOF)
}

// A jsonTable turns objects into documents.
type jsonTable struct {
	*table
	members []jsonscan.Member
	dotted  []string // the wanted names that may reach into a member

	// Most objects have the names of the one before, and so its header.
	written []byte // the names as they are written, one after another
	header  *header

	met       []string // the wanted columns that some object had
	questions []string // of Label Studio, that some task has answered
}

func newJSONTable(file *table) *jsonTable {
	t, w := &jsonTable{table: file}, file.want
	names := slices.Concat(slices.Concat(w.text...), slices.Concat(w.labels...), w.expected.Fields)
	for _, r := range w.roles {
		names = append(names, r.column())
	}
	for _, name := range names {
		if strings.Contains(name, ".") {
			t.dotted = append(t.dotted, strings.ToLower(strings.TrimSpace(name)))
		}
	}
	return t
}

// review looks back on a table that has ended with err. An object may leave out
// one of several columns, but a column that all leave out is missing.
func (t *jsonTable) review(err error) error {
	if !source.IsEnd(err) || t.header == nil || t.Unlabelled {
		return err
	}
	t.meet(t.header.names...)
	for _, f := range t.partition {
		t.meet(f.Name)
	}
	switch {
	case t.want.text.among(t.met, false) == nil && !t.want.mayLackText():
		return t.want.errNoText(t.met)
	case len(t.questions) > 1 && t.takesAnyQuestion():
		return setting.Errorf("the export answers several questions, %s; choose one with %v", quoteAll(t.questions), setting.LabelColumn)
	case t.want.labels.among(t.met, false) == nil && t.inFolder() == nil:
		return t.want.errNoLabels(t.met)
	}
	return nil
}

func (t *jsonTable) meet(names ...string) {
	known := t.met
	for _, name := range names {
		if document.IndexOfName(known, name) < 0 {
			t.met = append(t.met, name)
		}
	}
}

// A guess at another encoding needs the rows nearby, which a lone object lacks.
var errNotUTF8 = errors.New("the row is not UTF-8")

// JSONDecoder is corpora.Reader.JSONDecoder.
func (r *Reader) JSONDecoder(warn func(error)) func(object []byte) (document.Document, error) {
	t := newJSONTable(&table{Options: r.opts, want: r.want, labels: newLabelReader(r.want, warn), warn: warn})
	t.labels.several = true // No later row can be waited for to show it.
	return func(object []byte) (document.Document, error) {
		switch {
		case !utf8.Valid(object):
			return document.Document{}, errNotUTF8
		case int64(len(object)) > t.MaxRow():
			return document.Document{}, t.ErrTooLong()
		}
		d, err := t.document(bytes.TrimSpace(bytes.TrimPrefix(object, []byte(source.ByteOrderMark))))
		if p, ok := errors.AsType[*pending](err); ok {
			d, err = p.settle(d)
		}
		if d.Key = d.ID; err == nil && int64(len(d.Text)) > t.MaxText {
			err = t.ErrTooLong()
		}
		if err = cmp.Or(err, r.Conform(&d)); err != nil {
			return document.Document{}, err
		}
		return d, nil
	}
}

func (t *jsonTable) document(object []byte) (d document.Document, err error) {
	var ok bool
	t.members, ok = jsonscan.Object(object, t.members[:0])
	if !ok {
		object = withoutNaN(object)
		t.members, ok = jsonscan.Object(object, t.members[:0])
	}
	if ok && t.Cells {
		t.record.Cells, t.record.Sparse = document.CellsOf(t.members), true
	}
	if ok {
		t.members, err = t.fromProdigy(t.unnest(t.fromLabelStudio(t.members)))
	}
	switch {
	case len(t.members) > maxColumns:
		return d, errTooWide
	case !ok:
		return d, errNotObject(object)
	case err == nil:
		err = t.findHeader()
	}
	if err != nil {
		return document.Document{ID: jsonscan.TextOf(t.members, "id")}, err
	}
	return t.header.document(row{members: t.members})
}

// unnest appends what lies inside those members that a dotted name leads into.
// The items of a list are named by number, from 0.
func (t *jsonTable) unnest(members []jsonscan.Member) []jsonscan.Member {
	for i := 0; len(t.dotted) > 0 && i < len(members) && len(members) <= maxColumns; i++ {
		outer := members[i]
		if jsonscan.IsScalar(outer.Value) {
			continue
		}
		prefix := strings.ToLower(strings.TrimSpace(outer.Key())) + "."
		if !slices.ContainsFunc(t.dotted, func(name string) bool { return strings.HasPrefix(name, prefix) }) {
			continue
		}
		for _, inner := range jsonscan.Inside(outer.Value) {
			name := slices.Concat(outer.Name[:len(outer.Name)-1], []byte("."), inner.Name[1:])
			members = append(members, jsonscan.Member{Name: name, Value: inner.Value})
		}
	}
	return members
}

// findHeader makes t.header that of t.members.
func (t *jsonTable) findHeader() error {
	rest, same := t.written, t.header != nil
	for i := 0; same && i < len(t.members); i++ {
		rest, same = bytes.CutPrefix(rest, t.members[i].Name)
	}
	if same && len(rest) == 0 {
		return nil
	}
	h, err := t.newHeader(jsonscan.Names(t.members), true)
	if err != nil {
		return err
	}
	h.warnOfAbsent()
	for _, c := range slices.Concat(h.text, h.label) {
		if !c.isAbsent() {
			t.meet(h.names[c.at])
		}
	}
	t.header, t.written = h, t.written[:0]
	for _, m := range t.members {
		t.written = append(t.written, m.Name...)
	}
	return nil
}

// errNotObject has encoding/json say what is wrong with a line.
func errNotObject(line []byte) error {
	if err := json.Unmarshal(line, new(json.RawMessage)); err != nil {
		return fmt.Errorf("not a JSON object on one line: %w", err)
	}
	return errors.New("not a JSON object")
}

// array emits the objects of one array, which need not fit in memory.
func (t *jsonTable) array() error {
	limited := &io.LimitedReader{R: transform.NewReader(t.file, new(nanToNull)), N: t.MaxRow()}
	decoder := json.NewDecoder(limited)
	lines := t.file.Lines(0) // only to decode with
	var object json.RawMessage
	_, err := decoder.Token()
	for ; err == nil && decoder.More(); limited.N = t.MaxRow() {
		if err = decoder.Decode(&object); err != nil {
			break
		}
		d, fault := t.document(lines.Decode(object))
		if err := t.put(d, 0, fault); err != nil {
			return err
		}
	}
	if err == nil {
		_, err = decoder.Token()
	}
	switch {
	case t.file.Failure() != nil:
		err = t.file.Failure()
	case limited.N <= 0:
		err = t.ErrTooLong()
	case errors.Is(err, io.EOF) || errors.Is(err, io.ErrUnexpectedEOF):
		err = source.Damaged(err)
	case err == nil:
		if _, err = decoder.Token(); source.IsEnd(err) {
			return err
		}
		err = cmp.Or(t.file.Failure(), errors.New("more follows the end of the array"))
	}
	return fmt.Errorf("row %d: %w", t.rows+1, err)
}
