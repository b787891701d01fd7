package serve

import (
	"bytes"
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net/http"
	"slices"
	"strconv"
	"strings"
	"unicode/utf8"

	"github.com/doccls/doccls/corpora"
	"github.com/doccls/doccls/internal/base/output"
)

// A row is a document as a line of JSON Lines holds it, so that it is read by
// the same code as in classify.
type row struct {
	object []byte
	// bare rows have only "text", whatever the model's columns are called.
	bare bool
}

func textRow(text string) row {
	return row{append(output.AppendJSONString([]byte(`{"text":`), text), '}'), true}
}

// jsonRequest is the body of a request in JSON.
type jsonRequest struct {
	parameters
	ID        json.RawMessage `json:"id"`
	Text      json.RawMessage `json:"text"`
	Fields    json.RawMessage `json:"fields"`
	Documents json.RawMessage `json:"documents"`
}

// isOneText reports whether a body is the usual {"text": "..."}, which is a row as
// it stands. A second member would need more quotes.
func isOneText(body []byte) bool {
	rest, ok := bytes.CutPrefix(body, []byte(`{"text":`))
	return ok && bytes.HasPrefix(bytes.TrimSpace(rest), []byte(`"`)) && bytes.Count(rest, []byte(`"`)) == 2 &&
		json.Valid(body) && utf8.Valid(body)
}

func (req *request) parseJSON(body []byte, limits Limits) error {
	sent := jsonRequest{parameters: req.parameters}
	if err := decodeStrictly(bytes.TrimPrefix(body, []byte("\ufeff")), &sent); err != nil {
		return err
	}
	req.parameters = sent.parameters
	hasText, hasFields := isGiven(sent.Text), isGiven(sent.Fields)
	switch {
	case isGiven(sent.Documents) == (hasText || hasFields):
		return errors.New(`send "text" or "fields" for one document, or else "documents"`)
	case isGiven(sent.Documents):
		return req.parseList(sent.Documents, limits)
	case hasText && sent.Text[0] != '"':
		return errors.New(`"text" must be a string; a list belongs in "documents"`)
	case hasFields && sent.Fields[0] != '{':
		return errors.New(`"fields" must be an object`)
	}
	object := []byte("{}")
	if isGiven(sent.ID) {
		object = withMembers(object, []byte(`"id":`), sent.ID)
	}
	if hasText {
		object = withMembers(object, []byte(`"text":`), sent.Text)
	}
	if hasFields {
		object = withMembers(object, membersOf(sent.Fields), nil)
	}
	req.rows = []row{{object, !hasFields}}
	return nil
}

func decodeStrictly(body []byte, sent *jsonRequest) error {
	if !utf8.Valid(body) {
		return problemf(http.StatusBadRequest, "the body is not JSON in UTF-8; to send a file, add ?name=FILE or use a form")
	}
	decoder := json.NewDecoder(bytes.NewReader(body))
	decoder.DisallowUnknownFields()
	err := decoder.Decode(sent)
	_, isSyntax := errors.AsType[*json.SyntaxError](err)
	mistyped, isType := errors.AsType[*json.UnmarshalTypeError](err)
	switch {
	case isSyntax || errors.Is(err, io.EOF) || errors.Is(err, io.ErrUnexpectedEOF):
		return problemf(http.StatusBadRequest, "the body is not JSON: %w; to send a file, add ?name=FILE or use a form", err)
	case isType && mistyped.Field == "":
		return errors.New(`the body must be a JSON object, such as {"text": "..."}`)
	case isType:
		return fmt.Errorf("%q cannot be this %.40s", strings.TrimPrefix(mistyped.Field, "parameters."), mistyped.Value)
	case err != nil:
		return fmt.Errorf("%.100s; /openapi.json describes a request", strings.TrimPrefix(err.Error(), "json: "))
	case len(bytes.TrimSpace(body[decoder.InputOffset():])) > 0:
		return problemf(http.StatusBadRequest, "more follows the JSON object; to send JSON Lines, add ?name=rows.jsonl")
	}
	return nil
}

// parseList takes the items one by one, so that a list too long costs no memory.
func (req *request) parseList(list json.RawMessage, limits Limits) error {
	decoder := json.NewDecoder(bytes.NewReader(list))
	if opening, _ := decoder.Token(); opening != json.Delim('[') {
		return errors.New(`"documents" must be a list`)
	}
	req.listed = true
	for decoder.More() {
		if len(req.rows) == limits.MaxBatch {
			return limits.errTooMany()
		}
		var item json.RawMessage
		if err := decoder.Decode(&item); err != nil {
			return err
		}
		req.rows = append(req.rows, rowOf(item))
	}
	return nil
}

// rowOf takes a text, or an object whose columns may also lie in its "fields".
func rowOf(item json.RawMessage) row {
	if item[0] == '"' {
		return row{withMembers([]byte("{}"), []byte(`"text":`), item), true}
	}
	var nested struct{ Fields json.RawMessage }
	if json.Unmarshal(item, &nested) == nil && bytes.HasPrefix(nested.Fields, []byte("{")) {
		return row{object: withMembers(item, membersOf(nested.Fields), nil)}
	}
	return row{object: item}
}

func isGiven(value json.RawMessage) bool { return value != nil && string(value) != "null" }

func membersOf(object []byte) []byte { return bytes.TrimSpace(object[1 : len(object)-1]) }

// withMembers returns a JSON object with more members, whose text is in two parts.
func withMembers(object, start, rest []byte) []byte {
	members, comma := membersOf(object), []byte(",")
	if len(members) == 0 || len(start) == 0 {
		comma = nil
	}
	return slices.Concat([]byte("{"), members, comma, start, rest, []byte("}"))
}

type rowDecoder = func(object []byte) (corpora.Document, error)

// decodeRows gives a row without an id its position, counted from 1.
func (m *servedModel) decodeRows(reader corpora.Reader, rows []row) documents {
	return func(yield func(corpora.Document, error) bool) {
		var decode rowDecoder
		for i, row := range rows {
			var doc corpora.Document
			var err error
			if !row.bare && decode == nil {
				decode, err = reader.JSONDecoder()
			}
			switch {
			case err != nil:
				yield(doc, err)
				return
			case row.bare:
				doc, err = m.decodeBare(row.object)
			default:
				doc, err = decode(row.object)
			}
			doc.ID = cmp.Or(doc.ID, strconv.Itoa(i+1))
			if err != nil {
				err = &corpora.SkipError{ID: doc.ID, Err: err}
			}
			if !yield(doc, err) {
				return
			}
		}
	}
}

// decodeBare reads a bare row. No parameter bears on that, so requests share the decoders.
func (m *servedModel) decodeBare(object []byte) (corpora.Document, error) {
	decode, ok := m.bareDecoders.Get().(rowDecoder)
	if !ok {
		var err error
		decode, err = withTextColumns(m.reader, nil).JSONDecoder()
		if err != nil {
			return corpora.Document{}, err
		}
	}
	defer m.bareDecoders.Put(decode)
	return decode(object)
}
