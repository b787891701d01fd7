package labellog

import (
	"bytes"
	"crypto/sha256"
	"encoding/json"
	"errors"
	"fmt"
)

// magic starts a header, and a version ends it.
const magic = `{"doccls_labels"`

// Starts reports whether head is the start of such a file, of any version.
func Starts(head []byte) bool { return bytes.HasPrefix(trimLine(head), []byte(magic)) }

func trimLine(line []byte) []byte { return bytes.TrimSpace(bytes.TrimPrefix(line, []byte("\ufeff"))) }

// An Entry is a line after the header. With a Class it adds, renames or removes
// one, and otherwise it is an answer.
type Entry struct {
	ID string `json:"id,omitempty"`
	// Label is the document's class, unless it is skipped.
	Label string `json:"label,omitempty"`
	Skip  bool   `json:"skip,omitempty"`
	// Text is what the document is known by, wherever it has moved.
	Text   string  `json:"text,omitempty"`
	Fields []Field `json:"fields,omitempty"`
	// Apart says that it is known by its Fields too, since the text is empty or
	// also another document's.
	Apart bool `json:"apart,omitempty"`

	// Class is new, or with Was the new name of that one.
	Class string `json:"class,omitempty"`
	Was   string `json:"was,omitempty"`
	// Remove takes back the adding of Class.
	Remove bool `json:"remove,omitempty"`
}

// A Field is a named part of a document.
type Field struct {
	Name string `json:"name"`
	Text string `json:"text"`
}

// A Key is what an answer's document is known by.
type Key struct {
	text   string
	fields [sha256.Size]byte
}

// Key returns the same for the answers that replace one another.
func (e Entry) Key() Key {
	key := Key{text: e.Text}
	if e.Apart {
		var fields []byte
		for _, f := range e.Fields {
			fields = append(append(append(append(fields, f.Name...), 0xff), f.Text...), 0xff) // which UTF-8 never holds
		}
		key.fields = sha256.Sum256(fields)
	}
	return key
}

// version returns the first version that can hold the entry, so that as many
// releases as possible can read a file.
func (e Entry) version() int {
	if e.Apart || e.Remove {
		return 2
	}
	return 1
}

// line returns the entry as it is stored.
func (e Entry) line() []byte {
	var line bytes.Buffer
	encoder := json.NewEncoder(&line)
	encoder.SetEscapeHTML(false)
	_ = encoder.Encode(e) // Strings always encode.
	return line.Bytes()
}

// parseLine returns the version of a header, or else an entry.
func parseLine(line []byte) (version int, e Entry, err error) {
	var row struct {
		Entry
		Version *int `json:"doccls_labels"`
	}
	err = json.Unmarshal(line, &row)
	isAnswer := row.Text != "" || row.Apart
	switch {
	case err != nil:
		return 0, e, fmt.Errorf("it is damaged: %w", err)
	case row.Version != nil && *row.Version != 1 && *row.Version != 2:
		return 0, e, fmt.Errorf("the file has version %d, and this doccls reads versions 1 and 2; use a newer one", *row.Version)
	case row.Version != nil:
		return *row.Version, e, nil
	case isAnswer == (row.Class != ""):
		return 0, e, errors.New(`it must have either a "text" or a "class"`)
	case isAnswer && (row.Label != "") == row.Skip:
		return 0, e, errors.New(`it must have either a "label" or "skip"`)
	}
	return 0, row.Entry, nil
}
