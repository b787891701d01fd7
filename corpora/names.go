package corpora

import (
	"errors"
	"fmt"
	"path"
)

// NameField is the field that holds a file's name, where a [Schema] asks for Names.
const NameField = "filename"

// A NoTextError is the cause for skipping a sound file in which there is no text
// to be had, such as a photo, a scan or a locked PDF.
type NoTextError struct {
	// Err says what the file is.
	Err error
}

func (e *NoTextError) Error() string { return e.Err.Error() }

// Unwrap returns Err.
func (e *NoTextError) Unwrap() error { return e.Err }

// withName adds a file's name to the outcome of reading it, if the schema says
// so. The name then stands for a file that has no text. Rows, lines and a
// mailbox's messages have none.
func (s *scan) withName(e entry, d Document, err error) (Document, error) {
	if !s.schema.Names || e.name == "" || e.name == "-" {
		return d, err
	}
	if _, textless := errors.AsType[*NoTextError](err); textless {
		s.warn(e.id, fmt.Errorf("%w; such files are known by their names alone", err))
		d, err = Document{}, nil
	}
	d.Fields = append([]Field{{NameField, cleanName(path.Base(e.name))}}, d.Fields...)
	return d, err
}
