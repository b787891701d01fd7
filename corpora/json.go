package corpora

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"strings"
	"unicode/utf8"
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
	return s.newJSONTable().decode, nil
}

// json emits the rows of JSON Lines, or of one JSON array of objects.
func (s *scan) json(c *content) error {
	t := s.newJSONTable()
	if head := bytes.TrimLeft(c.peekLine(headSize), jsonSpace); hasPrefix(head, "[") && (startsArray(head) || len(bytes.TrimSpace(head)) == 1) {
		return t.array(c)
	}
	return s.lineRows(c, "", t.document)
}

// A jsonTable turns objects into documents.
type jsonTable struct {
	s       *scan
	members []member
	fields  []Field
	names   map[string]jsonName // by the name as it is written
	one     labelCache          // for labelRole, by the value as it is written
	several labelCache          // for labelsRole
}

func (s *scan) newJSONTable() *jsonTable { return &jsonTable{s: s, names: map[string]jsonName{}} }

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
	return d, nil
}

type jsonName struct {
	text string
	role role
}

func (t *jsonTable) name(written []byte) jsonName {
	name, ok := t.names[string(written)]
	if !ok {
		name.text, _ = jsonText(written)
		name.text = strings.TrimSpace(name.text)
		name.role = t.s.roleOf(name.text)
		if len(t.names) < 1024 && len(written) < 256 {
			t.names[string(written)] = name
		}
	}
	return name
}

func (t *jsonTable) document(object []byte) (d Document, err error) {
	var ok bool
	t.members, ok = scanObject(object, t.members[:0])
	switch {
	case len(t.members) > maxColumns:
		return d, errTooWide
	case !ok:
		return d, errNotObject(object)
	}
	var (
		text, label []byte
		textName    string
		several     bool
	)
	t.fields = t.fields[:0]
	for _, m := range t.members {
		switch name := t.name(m.name); {
		case name.role == textRole:
			text, textName = m.value, name.text
		case name.role == labelRole, name.role == labelsRole && label == nil:
			label, several = m.value, name.role == labelsRole
		case name.role == idRole:
			id, _ := jsonText(m.value)
			d.ID = strings.TrimSpace(id)
		case name.role == fieldRole && m.value[0] == '"':
			value, _ := jsonText(m.value)
			t.fields = append(t.fields, Field{name.text, value})
		}
	}
	if text == nil {
		return d, t.errNoMember(textRole)
	}
	d.Text, ok = jsonText(text)
	if !ok {
		return d, fmt.Errorf("%s is a list or an object, not text", excerpt(textName))
	}
	if fields := withText(t.fields, textName, d.Text); fields != nil {
		t.fields, d.Fields = fields, append([]Field(nil), fields...)
	}
	if label != nil {
		d.Labels, err = t.labels(label, several)
	}
	switch {
	case t.s.Unlabelled:
		return d, nil
	case label == nil:
		return d, t.errNoMember(labelRole)
	case err == nil && len(d.Labels) == 0 && !several && label[0] != '[':
		return d, errNoLabel
	}
	return d, err
}

func (t *jsonTable) labels(value []byte, several bool) ([]string, error) {
	cache := &t.one
	if several {
		cache = &t.several
	}
	if labels, ok := cache.known[string(value)]; ok {
		return labels, nil
	}
	var labels []string
	var err error
	if value[0] == '[' {
		labels, err = jsonLabels(value)
	} else {
		labels = make([]string, 1)
		if labels[0], err = jsonLabel(value); several {
			labels = splitLabels(labels[0], true)
		}
	}
	if err != nil {
		return nil, err
	}
	return cache.put(string(value), labels), nil
}

func (t *jsonTable) errNoMember(missing role) error {
	names := make([]string, len(t.members))
	for i, m := range t.members {
		names[i] = t.name(m.name).text
	}
	return t.s.errNoColumn(missing, names)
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
	limited := &io.LimitedReader{R: c.buffer, N: t.s.maxRow()}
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
