package serve

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"io"
	"maps"
	"mime"
	"mime/multipart"
	"net/http"
	"net/url"
	"path"
	"slices"
	"strings"

	"golang.org/x/net/html/charset"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"github.com/doccls/doccls/corpora"
	"github.com/doccls/doccls/internal/app/input"
)

const (
	formType = "multipart/form-data"
	// nameParameter names a file that is the whole body.
	nameParameter = "name"
)

// extensions are those of the media types whose content may not tell their format.
var extensions = map[string]string{
	"text/plain": ".txt", "text/html": ".html", "text/markdown": ".md", "message/rfc822": ".eml",
	"text/csv": ".csv", "text/tab-separated-values": ".tsv", "application/x-ndjson": ".jsonl",
	"application/jsonl": ".jsonl", jsonType: ".json", "application/xhtml+xml": ".html", "application/mbox": ".mbox",
}

// A message is what was sent, before any work has gone into it.
type message struct {
	query url.Values
	contentType
	body []byte
}

// A contentType is what the header of a body, or of a form's part, declares.
type contentType struct {
	mediaType, boundary string
	charset             string // as [corpora.Reader] names it, or ""
}

func parseContentType(header string) (t contentType, err error) {
	if header == "" {
		return t, nil
	}
	var attributes map[string]string
	if t.mediaType, attributes, err = mime.ParseMediaType(header); err != nil {
		return t, problemf(http.StatusUnsupportedMediaType, "cannot read the Content-Type: %w", err)
	}
	t.boundary = attributes["boundary"]
	// A mail declares its own, and many a client claims ASCII for any text.
	name := strings.ToLower(attributes["charset"])
	if name == "" || name == "binary" || name == "us-ascii" || t.mediaType == "message/rfc822" {
		return t, nil
	}
	if _, t.charset = charset.Lookup(name); t.charset == "" || t.charset == "replacement" {
		return t, problemf(http.StatusUnsupportedMediaType, "the charset %.40q is not supported; send UTF-8", name)
	}
	return t, nil
}

// decode returns text in UTF-8. A byte-order mark overrules the declared charset.
func (t contentType) decode(text []byte) []byte {
	if t.charset == "" || t.charset == "utf-8" {
		return text
	}
	e, _ := charset.Lookup(t.charset)
	text, _, _ = transform.Bytes(unicode.BOMOverride(e.NewDecoder()), text) // What it lacks becomes U+FFFD.
	return text
}

func messageOf(r *http.Request) (m message, err error) {
	if encoding := r.Header.Get("Content-Encoding"); encoding != "" && encoding != "identity" {
		return m, problemf(http.StatusUnsupportedMediaType, "Content-Encoding is not supported; upload compressed data as a file")
	}
	m.query, err = url.ParseQuery(r.URL.RawQuery)
	if err != nil {
		return m, problemf(http.StatusBadRequest, "cannot read the query: %w", err)
	}
	m.contentType, err = parseContentType(r.Header.Get("Content-Type"))
	return m, err
}

// isJSON takes a form's type for JSON too, since curl and urllib send it unless told otherwise.
func (m message) isJSON() bool {
	switch m.mediaType {
	case jsonType, "", "application/x-www-form-urlencoded":
		return !m.query.Has(nameParameter)
	}
	return false
}

// A request holds rows or files, and how to answer for them.
type request struct {
	parameters
	rows  []row
	files []upload
	// listed says that the rows came as a list, however short.
	listed bool
}

func (m message) parse(limits Limits) (req request, err error) {
	for _, name := range slices.Sorted(maps.Keys(m.query)) {
		for _, value := range m.query[name] {
			if name != nameParameter {
				err = cmp.Or(err, req.set(name, value))
			}
		}
	}
	if m.isJSON() {
		m.body = m.decode(m.body)
	}
	switch {
	case err != nil:
	case m.isJSON() && isOneText(m.body):
		req.rows = []row{{bytes.TrimSpace(m.body), true}}
	case m.isJSON():
		err = req.parseJSON(m.body, limits)
	case m.mediaType == formType:
		err = req.parseForm(m, limits)
	default:
		req.addFile(m.query.Get(nameParameter), m.contentType, m.body)
	}
	return req, err
}

func (req *request) parseForm(m message, limits Limits) error {
	form := multipart.NewReader(bytes.NewReader(m.body), m.boundary)
	for {
		part, err := form.NextPart()
		if err == io.EOF { //nolint:errorlint // A wrapped EOF is a form that was cut short.
			break
		}
		var content []byte
		if err == nil {
			content, err = io.ReadAll(part)
		}
		if err != nil {
			return problemf(http.StatusBadRequest, "cannot read the form: %w", err)
		}
		declared, err := parseContentType(part.Header.Get("Content-Type"))
		field := contentType{charset: cmp.Or(declared.charset, m.charset)}
		switch name := part.FormName(); {
		case err != nil:
		case part.FileName() != "" || name == "file" || name == "text" && cmp.Or(extensions[declared.mediaType], ".txt") != ".txt":
			req.addFile(part.FileName(), declared, content)
		case name == "text":
			req.rows = append(req.rows, textRow(string(field.decode(content))))
		default:
			err = req.set(name, string(field.decode(content)))
		}
		if err != nil {
			return err
		}
		if len(req.files)+len(req.rows) > limits.MaxBatch {
			return limits.errTooMany()
		}
	}
	if len(req.files)+len(req.rows) == 0 {
		return errors.New(`the form has no file and no "text"`)
	}
	return nil
}

// An upload is a file, under a Name whose ending tells its format. Its ids start with name.
type upload struct {
	input.File
	name, charset string
}

// addFile keeps only the last part of a name. The declared type tells the format
// in its place, unless that is plain text, which clients give to much that is not.
func (req *request) addFile(name string, declared contentType, content []byte) {
	ending := extensions[declared.mediaType]
	name = cmp.Or(name[strings.LastIndexAny(name, `/\`)+1:], "upload"+ending)
	file := upload{input.File{Name: name, Content: content}, name, declared.charset}
	if its := strings.ToLower(path.Ext(name)); its == "" || its != ending && ending != ".txt" && ending != ".json" {
		file.Name += ending
	}
	req.files = append(req.files, file)
}

// isAlone reports whether the request's first document is all that it could have
// held. That is not so for a list, a table or an archive, even with one entry.
func (req *request) isAlone(first corpora.Document) bool {
	if len(req.files) == 1 && len(req.rows) == 0 {
		return first.ID == req.files[0].name
	}
	return len(req.files) == 0 && len(req.rows) == 1 && !req.listed
}

func (req *request) documents(ctx context.Context, model *servedModel, reader corpora.Reader) documents {
	return func(yield func(corpora.Document, error) bool) {
		for doc, err := range model.decodeRows(reader, req.rows) {
			if !yield(doc, err) {
				return
			}
		}
		for _, file := range req.files {
			reader := reader
			reader.Encoding = cmp.Or(file.charset, reader.Encoding)
			for doc, err := range file.RowsOrWhole(ctx, reader) {
				if rest, ok := strings.CutPrefix(doc.ID, file.Name); ok {
					doc.ID = file.name + rest
				}
				if !yield(doc, err) {
					return
				}
			}
		}
	}
}
