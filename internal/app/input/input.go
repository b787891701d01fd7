package input

import (
	"errors"
	"io"
	"iter"
	"os"
	"slices"

	"github.com/doccls/doccls/corpora"
)

type documents = iter.Seq2[corpora.Document, error]

// An Opener opens paths as streams of documents.
type Opener struct {
	// Stdin is what "-" stands for.
	Stdin io.Reader
	// TakenWhole is told why a file was no table of documents, when
	// [Opener.RowsOrWhole] takes it as one document.
	TakenWhole func(cause error)
}

// IsSkip reports whether err is about one input, after which a stream goes on.
func IsSkip(err error) bool {
	_, ok := errors.AsType[*corpora.SkipError](err)
	return ok
}

// Open is reader.Open, with "-" for standard input.
func (o Opener) Open(reader corpora.Reader, paths ...string) documents {
	if !slices.Contains(paths, "-") {
		return reader.Open(paths...)
	}
	return func(yield func(corpora.Document, error) bool) {
		for _, path := range paths {
			docs := reader.Open(path)
			if path == "-" {
				docs = reader.Read(o.Stdin, "-")
			}
			for doc, err := range docs {
				if !yield(doc, err) || err != nil && !IsSkip(err) {
					return
				}
			}
		}
	}
}

// Any reads each path as labelled data if it is that, and otherwise as
// documents without labels.
func (o Opener) Any(reader corpora.Reader, paths ...string) documents {
	return func(yield func(corpora.Document, error) bool) {
		for _, path := range paths {
			reader.Unlabelled = path == "-" || !labelled(reader, path)
			for doc, err := range o.Open(reader, path) {
				if errors.Is(err, corpora.ErrNoLabel) {
					err = nil
				}
				if !yield(doc, err) || err != nil && !IsSkip(err) {
					return
				}
			}
		}
	}
}

// labelled reports whether path opens with a labelled document. A pipe can be
// read only once, so it is not tried; a table keeps its labels either way.
func labelled(reader corpora.Reader, path string) bool {
	if info, err := os.Stat(path); err != nil || !info.IsDir() && !info.Mode().IsRegular() {
		return false
	}
	reader.Unlabelled = false
	for _, err := range reader.Open(path) {
		if !IsSkip(err) || errors.Is(err, corpora.ErrNoLabel) {
			return err == nil
		}
	}
	return false
}
