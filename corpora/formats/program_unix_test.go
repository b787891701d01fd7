//go:build unix

package formats

import (
	"context"
	"errors"
	"image"
	"io"
	"os"
	"path/filepath"
	"syscall"
	"testing"
	"time"

	"github.com/doccls/doccls/corpora"
)

// The converter's child holds a pipe open, so the pipe ends only when the child does.
func TestAConverterThatIsEndedLeavesNoChildAndNoFile(t *testing.T) {
	for _, stop := range []bool{false, true} {
		pipe, temp := filepath.Join(t.TempDir(), "pipe"), t.TempDir()
		must(t, syscall.Mkfifo(pipe, 0o600))
		t.Setenv("TMPDIR", temp)
		opts := Options{Converters: []Converter{{"doc", []string{"sh", "-c", `sleep 600 >"$0" & wait`, pipe}}}}
		if !stop {
			opts.Timeout = time.Second
		}
		set, done := New(opts), make(chan error)
		go func() {
			_, err := readWith(corpora.Reader{Formats: set}, "a.eml", attachment("a.doc", "x"))
			done <- err
		}()
		child, err := os.Open(pipe)
		must(t, err)
		if stop {
			set.Stop()
		}
		err = <-done
		if _, isSkip := errors.AsType[*corpora.SkipError](err); isSkip == stop || errors.Is(err, context.Canceled) != stop {
			t.Errorf("stop is %v, and the error %v", stop, err)
		}
		_, err = io.ReadAll(child)
		must(t, errors.Join(err, child.Close()))
		if left, _ := os.ReadDir(temp); len(left) > 0 {
			t.Errorf("left %v behind", left)
		}
	}
}

// A run of Tesseract has the whole timeout, so each page must have a run.
func TestEachPageOfATIFFHasARunOfTesseract(t *testing.T) {
	dir := t.TempDir()
	must(t, os.WriteFile(filepath.Join(dir, tesseract), []byte(`#!/bin/sh
printf '%s\t1\t1\t1\t1\t1\t0\t0\t9\t9\t96\t%s\n' 1 '' 5 run
`), 0o700))
	t.Setenv("PATH", dir)
	p := image.NewGray(image.Rect(0, 0, 9, 9))
	doc, err := readWith(corpora.Reader{Formats: New(Options{OCR: true})}, "fax.tif", tiffOf(p, p, p))
	must(t, err)
	hasWords(t, doc.Text, "run run run")
}
