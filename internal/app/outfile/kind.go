package outfile

import (
	"bytes"
	"io"
	"os"

	"github.com/klauspost/compress/gzip"
	"github.com/klauspost/compress/zstd"

	"github.com/doccls/doccls/internal/document/labellog"
	"github.com/doccls/doccls/internal/model/modelfile"
)

// A Kind is what a file holds, as far as its start shows, in the words of a refusal.
type Kind string

// The kinds.
const (
	Empty   Kind = "empty"
	Model   Kind = "a model"
	Page    Kind = "an HTML page"
	Answers Kind = "a file of answers"
	Parquet Kind = "a Parquet file"
	JSON    Kind = "JSON"
	Text    Kind = "plain text"
	Other   Kind = "of the input's kind"
)

// KindOf looks at the start of a plain file, through gzip or zstd.
func KindOf(path string) (Kind, error) {
	file, err := os.Open(path)
	if err != nil {
		return Other, err
	}
	defer file.Close() //nolint:errcheck // It was only read.
	head, err := headOf(file)
	whole := io.MultiReader(bytes.NewReader(head), file)
	// What cannot be unpacked is judged by its packed bytes.
	if bytes.HasPrefix(head, []byte("\x1f\x8b")) {
		if r, err := gzip.NewReader(whole); err == nil {
			head, _ = headOf(r)
		}
	} else if bytes.HasPrefix(head, []byte("\x28\xb5\x2f\xfd")) {
		if r, err := zstd.NewReader(whole, zstd.WithDecoderConcurrency(1)); err == nil {
			head, _ = headOf(r)
			r.Close()
		}
	}
	return kindOf(head), err
}

func headOf(r io.Reader) ([]byte, error) { return io.ReadAll(io.LimitReader(r, 1024)) }

func kindOf(head []byte) Kind {
	text := bytes.ToLower(bytes.TrimLeft(head, "\ufeff \t\r\n"))
	starts := func(b []byte, prefix string) bool { return bytes.HasPrefix(b, []byte(prefix)) }
	switch {
	case len(text) == 0:
		return Empty
	case starts(head, modelfile.Magic):
		return Model
	case starts(head, "PAR1\x15"): // A page or the footer follows the magic, and either starts with a number.
		return Parquet
	case labellog.Starts(head):
		return Answers
	case starts(text, "<!doctype html"), starts(text, "<html"):
		return Page
	case starts(head, "\xff\xfe"), starts(head, "\xfe\xff"): // UTF-16
		return Text
	case starts(head, "%PDF-"), starts(head, `{\rtf`), bytes.IndexByte(head, 0) >= 0:
		return Other
	case starts(text, "{"):
		return JSON
	}
	return Text
}
