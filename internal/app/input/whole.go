package input

import (
	"bytes"
	"errors"
	"io"
	"io/fs"
	"os"

	"github.com/doccls/doccls/corpora"
)

// RowsOrWhole is [Opener.Open], except that a table with no text column is one
// document, as it would be inside a folder, if mayBeWhole agrees.
func (o Opener) RowsOrWhole(reader corpora.Reader, mayBeWhole func(corpora.Reader, string) bool, paths ...string) documents {
	for _, path := range paths {
		if _, err := os.Stat(path); path != "-" && errors.Is(err, fs.ErrNotExist) {
			return reader.Open(path) // A mistyped path is reported before the others are worked through.
		}
	}
	return func(yield func(corpora.Document, error) bool) {
		for _, path := range paths {
			open := func(reader corpora.Reader) documents { return o.Open(reader, path) }
			for doc, err := range rowsOrWhole(reader, open, func() bool { return path != "-" && mayBeWhole(reader, path) }, o.TakenWhole) {
				if !yield(doc, err) || err != nil && !IsSkip(err) {
					return
				}
			}
		}
	}
}

// rowsOrWhole reads the one file that open gives.
func rowsOrWhole(reader corpora.Reader, open func(corpora.Reader) documents, mayBeWhole func() bool, takenWhole func(error)) documents {
	return func(yield func(corpora.Document, error) bool) {
		mayRetry := reader.Schema == nil || len(reader.Schema.Text) == 0
		for doc, err := range open(reader) {
			if mayRetry && err != nil && !IsSkip(err) && mayBeWhole() {
				if whole, ok := readWhole(reader, open); ok {
					takenWhole(err)
					doc, err = whole, nil
				}
			}
			mayRetry = false
			if !yield(doc, err) {
				return
			}
		}
	}
}

func readWhole(reader corpora.Reader, open func(corpora.Reader) documents) (corpora.Document, bool) {
	reader.Whole, reader.Lines = true, false
	for doc, err := range open(reader) {
		return doc, err == nil
	}
	return corpora.Document{}, false
}

// AnyTable lets every table be taken whole.
func AnyTable(corpora.Reader, string) bool { return true }

// IsSpreadsheet tells a workbook, which is as often a form or an invoice as it is
// a list of texts, from a CSV or JSON table, whose column the user forgot to name.
func IsSpreadsheet(reader corpora.Reader, path string) bool {
	return isSpreadsheet(reader, path, headOf(path))
}

// headOf returns as much of a regular file's start as can be read.
func headOf(path string) []byte {
	if info, err := os.Stat(path); err != nil || !info.Mode().IsRegular() {
		return nil
	}
	file, err := os.Open(path)
	if err != nil {
		return nil
	}
	defer file.Close()                                    //nolint:errcheck // It was only read.
	head, _ := io.ReadAll(io.LimitReader(file, headSize)) // Whoever reads the file reports its errors.
	return head
}

// headSize is how much of a file [corpora.Formats] recognizes it by.
const headSize = 4096

func isSpreadsheet(reader corpora.Reader, name string, head []byte) bool {
	return bytes.HasPrefix(head, []byte("PK")) && reader.Formats.Recognize(name, head) == corpora.Table
}
