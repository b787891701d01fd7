package document

import (
	"fmt"
	"iter"
	"strings"
)

// A Document is one thing to learn from or to classify.
type Document struct {
	// ID names the document as its user would: its path, "path:row" with rows
	// counted from 1, or the value in a table's id column.
	ID string
	// Key is ID without the location of the data that was opened, so it is the
	// same wherever and however that data is stored. A model that keeps
	// documents keeps this name, or the document's position if it is empty.
	Key string
	// Text is what a kernel sees, unless it names a field.
	Text string
	// Fields are a table's columns or a mail's headers.
	Fields []Field
	// Labels are the document's classes. Most documents have one.
	Labels []string
	// Target is the number that a regression learns, in place of Labels.
	Target *float64 `json:",omitempty"`
	// Vector is the numeric row that the kernel "linear" sees, in ascending
	// order of Index.
	Vector []Component
	// Record is the row as it is stored, if the Reader was asked for that.
	Record *Record `json:"-"`

	embeddings []Embedding
}

// A Field is a named part of a document.
type Field struct {
	Name, Text string
}

// A Component is one coordinate of a sparse numeric row.
type Component struct {
	Index int
	Value float64
}

// Field returns the text of the first field with this name, whatever its case,
// and whether there is one.
func (d Document) Field(name string) (string, bool) {
	for _, f := range d.Fields {
		if strings.EqualFold(f.Name, name) {
			return f.Text, true
		}
	}
	return "", false
}

// A SkipError reports one file or row that could not be read. A stream of
// documents goes on after it; any other error ends the stream.
type SkipError struct {
	// ID is the id that the document would have had.
	ID string
	// Err is the cause, with the line where there is one.
	Err error
}

func (e *SkipError) Error() string { return fmt.Sprintf("%s: %v", e.ID, e.Err) }

// Unwrap returns the cause.
func (e *SkipError) Unwrap() error { return e.Err }

// Slice returns a stream of these documents.
func Slice(docs []Document) iter.Seq2[Document, error] {
	return func(yield func(Document, error) bool) {
		for _, d := range docs {
			if !yield(d, nil) {
				return
			}
		}
	}
}
