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
			mayRetry := path != "-" && !namesText(reader)
			for doc, err := range o.Open(reader, path) {
				if mayRetry && err != nil && !IsSkip(err) && mayBeWhole(reader, path) {
					if whole, ok := readWhole(reader, path); ok {
						o.TakenWhole(err)
						doc, err = whole, nil
					}
				}
				mayRetry = false
				if !yield(doc, err) || err != nil && !IsSkip(err) {
					return
				}
			}
		}
	}
}

func namesText(reader corpora.Reader) bool {
	return reader.TextColumn != "" || reader.Schema != nil && len(reader.Schema.Text) > 0
}

func readWhole(reader corpora.Reader, path string) (corpora.Document, bool) {
	reader.Whole, reader.Lines = true, false
	for doc, err := range reader.Open(path) {
		return doc, err == nil
	}
	return corpora.Document{}, false
}

// AnyTable lets every table be taken whole.
func AnyTable(corpora.Reader, string) bool { return true }

// IsSpreadsheet tells a workbook, which is as often a form or an invoice as it is
// a list of texts, from a CSV or JSON table, whose column the user forgot to name.
func IsSpreadsheet(reader corpora.Reader, path string) bool {
	if info, err := os.Stat(path); err != nil || !info.Mode().IsRegular() {
		return false
	}
	file, err := os.Open(path)
	if err != nil {
		return false
	}
	defer file.Close() //nolint:errcheck // It was only read.
	head, err := io.ReadAll(io.LimitReader(file, 4096))
	return err == nil && bytes.HasPrefix(head, []byte("PK")) && reader.Formats.Recognize(path, head) == corpora.Table
}
