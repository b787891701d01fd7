package corpora

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"
	"unicode/utf8"

	"golang.org/x/text/transform"

	"github.com/doccls/doccls/internal/base/labellog"
)

// JSONDecoder returns a function that reads one JSON object as a row of JSON Lines
// is read, for objects that arrive one by one and not in a file. The object must
// be UTF-8. Its document has an ID and a Key only if it has an "id", and keeps no
// reference to its bytes. The function is for one goroutine at a time.
func (r Reader) JSONDecoder() (func(object []byte) (Document, error), error) {
	s, err := r.newScan()
	if err != nil {
		return nil, err
	}
	return s.newJSONTable("").decode, nil
}

// json emits the rows of JSON Lines, of one JSON array of objects, or of a data frame.
func (s *scan) json(c *content) error {
	if labellog.Starts(c.peekLine(headSize)) {
		return s.labelLog(c)
	}
	t := s.newJSONTable(c.id)
	if s.Cells {
		t.record = &c.record
	}
	if head := bytes.TrimLeft(c.peekLine(headSize), jsonSpace); hasPrefix(head, "[") && (startsArray(head) || len(bytes.TrimSpace(head)) == 1) {
		return t.review(t.array(c))
	}
	if rows := t.frame(c); rows != nil {
		return t.review(t.frameRows(c, rows))
	}
	return t.review(s.lineRows(c, "", t.document))
}

// A jsonTable turns objects into documents.
type jsonTable struct {
	s       *scan
	id      string
	labels  *labelReader
	members []member
	record  *Record  // gets the cells, or nil
	dotted  []string // the wanted names that may reach into a member

	// Most objects have the names of the one before, and so its header.
	written []byte // the names as they are written, one after another
	header  *header

	met []string // the wanted columns that some object had
}

func (s *scan) newJSONTable(id string) *jsonTable {
	t := &jsonTable{s: s, id: id, labels: s.newLabelReader(id)}
	for _, name := range slices.Concat(slices.Concat(s.textChoices...), slices.Concat(s.labelChoices...), s.expected.Fields, []string{s.schema.Vector}) {
		if strings.Contains(name, ".") {
			t.dotted = append(t.dotted, strings.ToLower(strings.TrimSpace(name)))
		}
	}
	return t
}

// review looks back on a table that has ended with err. An object may leave out
// one of several columns, but a column that all leave out is missing.
func (t *jsonTable) review(err error) error {
	if err != nil || t.header == nil || t.s.Unlabelled {
		return err
	}
	t.meet(t.header.names...)
	for _, f := range t.s.partition {
		t.meet(f.Name)
	}
	switch {
	case t.s.textChoices.among(t.met, false) == nil && !t.s.mayLackText():
		return t.s.errNoText(t.met)
	case t.s.labelChoices.among(t.met, false) == nil:
		return t.s.errNoLabels(t.met)
	}
	return t.labels.review(nil)
}

func (t *jsonTable) meet(names ...string) {
	known := t.met
	for _, name := range names {
		if indexOfName(known, name) < 0 {
			t.met = append(t.met, name)
		}
	}
}

// A guess at another encoding needs the rows nearby, which a lone object lacks.
var errNotUTF8 = errors.New("the row is not UTF-8")

// decode is document for an object that stands alone, with the checks that a
// file's rows get from lineReader and scan.rows.
func (t *jsonTable) decode(object []byte) (Document, error) {
	switch {
	case !utf8.Valid(object):
		return Document{}, errNotUTF8
	case int64(len(object)) > t.s.maxRow():
		return Document{}, t.s.errTooLong()
	}
	d, err := t.document(bytes.TrimSpace(bytes.TrimPrefix(object, []byte(byteOrderMark))))
	switch {
	case err != nil:
		return Document{}, err
	case int64(len(d.Text)) > t.s.MaxText:
		return Document{}, t.s.errTooLong()
	}
	d.Key = d.ID
	return t.s.conform(d), nil
}

func (t *jsonTable) document(object []byte) (d Document, err error) {
	var ok bool
	t.members, ok = scanObject(object, t.members[:0])
	if !ok {
		object = withoutNaN(object)
		t.members, ok = scanObject(object, t.members[:0])
	}
	if ok && t.record != nil {
		t.record.Cells, t.record.Sparse = cellsOfMembers(t.members), true
	}
	if ok {
		t.members, err = t.fromProdigy(t.unnest(t.fromLabelStudio(t.members)))
	}
	switch {
	case len(t.members) > maxColumns:
		return d, errTooWide
	case !ok:
		return d, errNotObject(object)
	case err != nil:
		return Document{ID: textOf(t.members, "id")}, err
	}
	h, err := t.headerOfMembers()
	if err != nil {
		return Document{ID: textOf(t.members, "id")}, err
	}
	cell := func(at int) string {
		if at < 0 {
			return ""
		}
		text, _ := jsonText(t.members[at].value)
		return text
	}
	d.ID = strings.TrimSpace(cell(h.id))
	for _, c := range h.text {
		if !c.isAbsent() && !isScalar(t.members[c.at].value) {
			return d, fmt.Errorf("%s is a list or an object, not text", excerpt(h.names[c.at]))
		}
	}
	d.Text, d.Fields = h.content(func(at int) (string, bool) {
		return cell(at), at >= 0 && t.members[at].value[0] == '"'
	})
	labelled := len(h.labels) == 1 && !h.labels[0].isAbsent()
	if labelled && !t.s.regression {
		d.Labels, err = t.labels.value(t.members[h.labels[0].at].value, h.several)
	} else {
		d.Labels, err = h.labelsOf(cell, t.labels)
	}
	if err == nil {
		err = h.numbersOf(&d, t.source, labelled && t.members[h.labels[0].at].value[0] != '"', t.labels)
	}
	return d, err
}

// source returns a member's text or, for a list or an object, its JSON.
func (t *jsonTable) source(at int) string {
	return Cell{Value: string(t.members[at].value), JSON: true}.Text()
}

// unnest appends what lies inside those members that a dotted name leads into.
// The items of a list are named by number, from 0.
func (t *jsonTable) unnest(members []member) []member {
	for i := 0; len(t.dotted) > 0 && i < len(members) && len(members) <= maxColumns; i++ {
		outer := members[i]
		if isScalar(outer.value) {
			continue
		}
		prefix := strings.ToLower(strings.TrimSpace(outer.text())) + "."
		if !slices.ContainsFunc(t.dotted, func(name string) bool { return strings.HasPrefix(name, prefix) }) {
			continue
		}
		for _, inner := range inside(outer.value) {
			name := slices.Concat(outer.name[:len(outer.name)-1], []byte("."), inner.name[1:])
			members = append(members, member{name, inner.value})
		}
	}
	return members
}

func (t *jsonTable) headerOfMembers() (*header, error) {
	rest, same := t.written, t.header != nil
	for i := 0; same && i < len(t.members); i++ {
		rest, same = bytes.CutPrefix(rest, t.members[i].name)
	}
	if same && len(rest) == 0 {
		return t.header, nil
	}
	h, err := t.s.newHeader(namesOf(t.members), true)
	if err != nil {
		return nil, err
	}
	t.s.warnOfAbsent(t.id, h)
	for _, c := range slices.Concat(h.text, h.labels) {
		if !c.isAbsent() {
			t.meet(h.names[c.at])
		}
	}
	t.header, t.written = h, t.written[:0]
	for _, m := range t.members {
		t.written = append(t.written, m.name...)
	}
	return h, nil
}

// errNotObject has encoding/json say what is wrong with a line.
func errNotObject(line []byte) error {
	if err := json.Unmarshal(line, new(json.RawMessage)); err != nil {
		return fmt.Errorf("not a JSON object on one line: %w", err)
	}
	return errors.New("not a JSON object")
}

// array emits the objects of one array, which need not fit in memory.
func (t *jsonTable) array(c *content) error {
	limited := &io.LimitedReader{R: transform.NewReader(c.buffer, new(nanToNull)), N: t.s.maxRow()}
	decoder := json.NewDecoder(limited)
	lines := t.s.newLineReader(c, 0) // only to decode with
	if _, err := decoder.Token(); err != nil {
		return err
	}
	var object json.RawMessage
	row := 0
	return t.s.rows(c, func() (d Document, err error) {
		row++
		limited.N = t.s.maxRow()
		if decoder.More() {
			if err = decoder.Decode(&object); err == nil {
				if d, err = t.document(lines.decode(object)); err != nil {
					err = &badRow{err: err}
				}
				return d, err
			}
		} else if _, err = decoder.Token(); err == nil {
			if _, err = decoder.Token(); isEnd(err) {
				return d, io.EOF
			}
			err = errors.New("more follows the end of the array")
		}
		switch {
		case c.failure() != nil:
			err = c.failure()
		case limited.N <= 0:
			err = t.s.errTooLong()
		case errors.Is(err, io.EOF) || errors.Is(err, io.ErrUnexpectedEOF):
			err = damaged(err)
		}
		return d, fmt.Errorf("row %d: %w", row, err)
	})
}
