package corpora

import (
	"archive/tar"
	"archive/zip"
	"bytes"
	"compress/gzip"
	"errors"
	"fmt"
	"iter"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/klauspost/compress/zstd"
	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/encoding/unicode/utf32"

	"github.com/doccls/doccls/internal/app/flags"
	"github.com/doccls/doccls/internal/dev/testenv"
)

func TestMain(m *testing.M) {
	testenv.Seed()
	os.Exit(m.Run())
}

// An outcome is all that a stream gave.
type outcome struct {
	docs  []Document
	skips []string
	err   error
}

func drain(docs iter.Seq2[Document, error]) (o outcome) {
	for d, err := range docs {
		if o.err != nil {
			panic("the stream went on after " + o.err.Error())
		}
		if _, skipped := errors.AsType[*SkipError](err); skipped {
			o.skips = append(o.skips, flags.Message(err))
		} else if err != nil {
			o.err = err
		} else {
			o.docs = append(o.docs, d)
		}
	}
	return o
}

func readString(r Reader, name, content string) outcome {
	return drain(r.Read(strings.NewReader(content), name))
}

// brief writes each document as "key|labels|text".
func (o outcome) brief() (lines []string) {
	for _, d := range o.docs {
		lines = append(lines, fmt.Sprintf("%s|%s|%s", d.Key, strings.Join(d.Labels, "+"), d.Text))
	}
	return lines
}

func (o outcome) wantDocs(t *testing.T, want ...string) outcome {
	t.Helper()
	if got := o.brief(); o.err != nil || !slices.Equal(got, want) {
		t.Errorf("got %.200q, skips %q, error %v\nwant %.200q", got, o.skips, o.err, want)
	}
	return o
}

// wantSkips holds each skip to contain its part.
func (o outcome) wantSkips(t *testing.T, parts ...string) {
	t.Helper()
	if !slices.EqualFunc(o.skips, parts, func(skip, part string) bool { return strings.Contains(filepath.ToSlash(skip), part) }) {
		t.Errorf("skips %q, want %q", o.skips, parts)
	}
}

func (o outcome) wantError(t *testing.T, parts ...string) {
	t.Helper()
	for _, part := range parts {
		if o.err == nil || !strings.Contains(flags.Message(o.err), part) {
			t.Errorf("error %v (skips %q), want one with %q", o.err, o.skips, part)
		}
	}
}

// The makers of folders and archives take names and contents in turn.

func folderOf(t *testing.T, files ...string) string {
	t.Helper()
	root := t.TempDir()
	for file := range slices.Chunk(files, 2) {
		name := filepath.Join(root, file[0])
		if err := errors.Join(os.MkdirAll(filepath.Dir(name), 0o777), os.WriteFile(name, []byte(file[1]), 0o666)); err != nil {
			t.Fatal(err)
		}
	}
	return root
}

func fileOf(t *testing.T, name, content string) string {
	t.Helper()
	return filepath.Join(folderOf(t, name, content), name)
}

func must[T any](v T, err error) T {
	if err != nil {
		panic(err)
	}
	return v
}

func tarOf(files ...string) string {
	var b bytes.Buffer
	w := tar.NewWriter(&b)
	for file := range slices.Chunk(files, 2) {
		h := &tar.Header{Name: file[0], Size: int64(len(file[1]))}
		if target, ok := strings.CutPrefix(file[1], "-> "); ok {
			h = &tar.Header{Name: file[0], Typeflag: tar.TypeSymlink, Linkname: target}
		}
		must(0, w.WriteHeader(h))
		must(w.Write([]byte(file[1][:h.Size])))
	}
	must(0, w.Close())
	return b.String()
}

func zipOf(files ...string) string {
	var b bytes.Buffer
	w := zip.NewWriter(&b)
	for file := range slices.Chunk(files, 2) {
		must(must(w.Create(file[0])).Write([]byte(file[1])))
	}
	must(0, w.Close())
	return b.String()
}

func gzipOf(content string) string {
	var b bytes.Buffer
	w := must(gzip.NewWriterLevel(&b, gzip.BestSpeed))
	must(w.Write([]byte(content)))
	must(0, w.Close())
	return b.String()
}

func zstdOf(content string) string {
	return string(must(zstd.NewWriter(nil)).EncodeAll([]byte(content), nil))
}

var (
	utf16LE = unicode.UTF16(unicode.LittleEndian, unicode.UseBOM)
	utf16BE = unicode.UTF16(unicode.BigEndian, unicode.UseBOM)
	utf32LE = utf32.UTF32(utf32.LittleEndian, utf32.UseBOM)
	utf32BE = utf32.UTF32(utf32.BigEndian, utf32.UseBOM)
)

func encoded(e encoding.Encoding, text string) string { return must(e.NewEncoder().String(text)) }
