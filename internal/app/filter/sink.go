package filter

import (
	"bufio"
	"cmp"
	"encoding/json"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"strings"

	"github.com/klauspost/compress/gzip"
	"github.com/klauspost/compress/zstd"

	"github.com/doccls/doccls/internal/base/atomicfile"
)

// Standard stands for standard input or output in place of a path.
const Standard = "-"

// IsStream reports whether an output may be standard output.
func IsStream(path string) bool { return path == Standard || path != "" && atomicfile.IsStream(path) }

// A sink is a buffered output, whose errors name it.
type sink struct {
	*bufio.Writer
	// wanted is false for one that drops what it gets.
	wanted bool
	// piped says that someone may be waiting for each row.
	piped bool
}

func newSink(w io.Writer) *sink { return &sink{Writer: bufio.NewWriterSize(w, 64<<10), wanted: true} }

// fill hands the sink to write, and flushes it.
func (s *sink) fill(write func(*sink) error) error {
	err := write(s)
	return cmp.Or(err, s.Flush())
}

// pause passes on what is buffered, if someone may be waiting for it.
func (s *sink) pause() error {
	if !s.piped {
		return nil
	}
	return s.Flush()
}

// writeTo hands write the sink for one of a task's paths, which is "" for none. Text
// is compressed as its ending says. A file appears only if write succeeds.
func (j *Job) writeTo(task *Task, path string, write func(*sink) error) error {
	switch path {
	case "":
		return write(&sink{Writer: bufio.NewWriter(io.Discard)})
	case Standard:
		s := newSink(j.Stdout)
		s.piped = true
		return s.fill(write)
	}
	file, ending := task.file(path), strings.ToLower(filepath.Ext(path))
	if task.parquet { // In "df.parquet.gzip" it names the codec of the pages.
		ending = ""
	}
	if task.Shard {
		noFolder := os.MkdirAll(filepath.Dir(path), 0o777)
		made, err := j.origin(task, path)
		if err = cmp.Or(noFolder, err); err != nil {
			return err
		}
		file.Note = func() json.RawMessage {
			made.Counts = j.counts
			note, _ := json.Marshal(made) // Strings and integers cannot fail.
			return note
		}
	}
	var cause error // It says already whether the input or the output failed.
	err := file.Write(func(w io.Writer) error {
		cause = compress(namedWriter{w, path}, ending, write)
		return cause
	})
	return cmp.Or(cause, err)
}

func compress(w io.Writer, ending string, write func(*sink) error) (err error) {
	var packer io.WriteCloser
	switch ending {
	case ".gz", ".gzip":
		packer = gzip.NewWriter(w)
	case ".zst", ".zstd":
		packer, err = zstd.NewWriter(w, zstd.WithEncoderConcurrency(1), zstd.WithWindowSize(1<<20), zstd.WithZeroFrames(true))
	default:
		return newSink(w).fill(write)
	}
	if err != nil {
		return err
	}
	err = newSink(packer).fill(write)
	return cmp.Or(err, packer.Close())
}

type namedWriter struct {
	w    io.Writer
	path string
}

func (n namedWriter) Write(b []byte) (int, error) {
	written, err := n.w.Write(b)
	if err != nil {
		err = fmt.Errorf("cannot write %s: %w", n.path, err)
	}
	return written, err
}
