package labellog

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
)

// Header is the first line of a file.
const Header = magic + ":1}\n"

const magic = `{"doccls_labels"`

// Starts reports whether head is the start of such a file, of any version.
func Starts(head []byte) bool { return bytes.HasPrefix(trimLine(head), []byte(magic)) }

func trimLine(line []byte) []byte { return bytes.TrimSpace(bytes.TrimPrefix(line, []byte("\ufeff"))) }

// An Entry is a line after the header. It is an answer if it has a Text, and
// otherwise adds a class or renames one.
type Entry struct {
	ID string `json:"id,omitempty"`
	// Label is the document's class, unless it is skipped.
	Label string `json:"label,omitempty"`
	Skip  bool   `json:"skip,omitempty"`
	// Text is what the document is known by, wherever it has moved.
	Text   string  `json:"text,omitempty"`
	Fields []Field `json:"fields,omitempty"`

	// Class is new, or with Was the new name of that one.
	Class string `json:"class,omitempty"`
	Was   string `json:"was,omitempty"`
}

// A Field is a named part of a document.
type Field struct {
	Name string `json:"name"`
	Text string `json:"text"`
}

// Line returns the entry as it is stored.
func (e Entry) Line() []byte {
	var line bytes.Buffer
	encoder := json.NewEncoder(&line)
	encoder.SetEscapeHTML(false)
	_ = encoder.Encode(e) // Strings always encode.
	return line.Bytes()
}

// parseLine returns nil for a header, which files that were joined repeat.
func parseLine(line []byte) (*Entry, error) {
	var row struct {
		Entry
		Version *int `json:"doccls_labels"`
	}
	err := json.Unmarshal(line, &row)
	switch {
	case err != nil:
		return nil, fmt.Errorf("it is damaged: %w", err)
	case row.Version != nil && *row.Version != 1:
		return nil, fmt.Errorf("the file has version %d, and this doccls reads version 1; use a newer one", *row.Version)
	case row.Version != nil:
		return nil, nil
	case (row.Text == "") == (row.Class == ""):
		return nil, errors.New(`it must have either a "text" or a "class"`)
	case row.Text != "" && (row.Label != "") == row.Skip:
		return nil, errors.New(`it must have either a "label" or "skip"`)
	}
	return &row.Entry, nil
}
