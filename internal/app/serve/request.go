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
	"slices"
	"strings"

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
}

// A message is what was sent, before any work has gone into it.
type message struct {
	query               url.Values
	mediaType, boundary string
	body                []byte
}

func messageOf(r *http.Request) (m message, err error) {
	if encoding := r.Header.Get("Content-Encoding"); encoding != "" && encoding != "identity" {
		return m, problemf(http.StatusUnsupportedMediaType, "Content-Encoding is not supported; upload compressed data as a file")
	}
	m.query, err = url.ParseQuery(r.URL.RawQuery)
	if err != nil {
		return m, problemf(http.StatusBadRequest, "cannot read the query: %w", err)
	}
	if contentType := r.Header.Get("Content-Type"); contentType != "" {
		var attributes map[string]string
		m.mediaType, attributes, err = mime.ParseMediaType(contentType)
		m.boundary = attributes["boundary"]
	}
	if err != nil {
		return m, problemf(http.StatusUnsupportedMediaType, "cannot read the Content-Type: %w", err)
	}
	return m, nil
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
	files []input.File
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
	switch {
	case err != nil:
	case m.isJSON() && isOneText(m.body):
		req.rows = []row{{bytes.TrimSpace(m.body), true}}
	case m.isJSON():
		err = req.parseJSON(m.body, limits)
	case m.mediaType == formType:
		err = req.parseForm(multipart.NewReader(bytes.NewReader(m.body), m.boundary), limits)
	default:
		req.addFile(cmp.Or(m.query.Get(nameParameter), "upload"+extensions[m.mediaType]), m.body)
	}
	return req, err
}

func (req *request) parseForm(form *multipart.Reader, limits Limits) error {
	for {
		part, err := form.NextPart()
		if err == io.EOF { //nolint:errorlint // A wrapped EOF is a form that was cut short.
			break
		}
		var content []byte
		if err == nil {
			content, err = io.ReadAll(part)
		}
		switch {
		case err != nil:
			return problemf(http.StatusBadRequest, "cannot read the form: %w", err)
		case part.FileName() != "" || part.FormName() == "file":
			req.addFile(part.FileName(), content)
		case part.FormName() == "text":
			req.rows = append(req.rows, textRow(string(content)))
		default:
			err = req.set(part.FormName(), string(content))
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

// addFile keeps only the last part of a name, which tells the format and starts the ids.
func (req *request) addFile(name string, content []byte) {
	name = name[strings.LastIndexAny(name, `/\`)+1:]
	req.files = append(req.files, input.File{Name: cmp.Or(name, "upload"), Content: content})
}

// isAlone reports whether the request's first document is all that it could have
// held. That is not so for a list, a table or an archive, even with one entry.
func (req *request) isAlone(first corpora.Document) bool {
	if len(req.files) == 1 && len(req.rows) == 0 {
		return first.ID == req.files[0].Name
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
			for doc, err := range file.RowsOrWhole(ctx, reader) {
				if !yield(doc, err) {
					return
				}
			}
		}
	}
}
