package filter

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"math"
)

// A textParter parts files with rows of text. Both outputs get the header. What
// lies between rows, such as a blank line, goes with the rest.
type textParter struct {
	kept, rest lineWriter
	// first is the first input that was not empty, and header its header.
	first  string
	header []byte
}

func (j *Job) partText(ctx context.Context, paths []string, kept, rest *sink) error {
	p := &textParter{kept: lineWriter{sink: kept}, rest: lineWriter{sink: rest}}
	for _, path := range paths {
		if err := p.part(ctx, j, path); err != nil {
			return err
		}
	}
	return nil
}

func (p *textParter) part(ctx context.Context, j *Job, path string) error {
	const end = math.MaxInt64
	t, reader, begun := new(tape), j.Reader, false
	reader.Copy = t
	for r, err := range j.decide(ctx, path, j.Inputs.Open(reader, path)) {
		switch {
		case err != nil:
		case r.End == 0:
			err = fmt.Errorf("%s: %w", path, errNoRows)
		case !begun:
			begun, err = true, p.begin(path, t, r.Header)
		}
		if err == nil {
			err = p.write(t, r)
		}
		if err != nil {
			return err
		}
	}
	if !begun {
		return p.begin(path, t, end)
	}
	return t.play(&p.rest, end)
}

// begin writes the header of the first input, and holds the others to it.
func (p *textParter) begin(path string, t *tape, headerEnd int64) error {
	var header bytes.Buffer
	if err := t.play(&header, headerEnd); err != nil {
		return err
	}
	names := bytes.TrimSpace(bytes.TrimPrefix(header.Bytes(), []byte("\ufeff")))
	switch {
	case len(names) == 0 && headerEnd == math.MaxInt64:
		return p.rest.join(path, header.Bytes())
	case p.first == "":
		p.first, p.header = path, names
	case bytes.Equal(names, p.header):
		header.Reset()
	default:
		return fmt.Errorf("%s: its header is not that of %s, so their rows cannot share a file; write to a folder", path, p.first)
	}
	return cmp.Or(p.kept.join(path, header.Bytes()), p.rest.join(path, header.Bytes()))
}

func (p *textParter) write(t *tape, r row) error {
	to := &p.rest
	if r.passes {
		to = &p.kept
	}
	err := cmp.Or(t.play(&p.rest, r.Start), t.play(to, r.End))
	if err != nil || !r.last {
		return err
	}
	return cmp.Or(p.kept.pause(), p.rest.pause())
}

// A lineWriter keeps the last line of one input apart from the first of the next.
type lineWriter struct {
	*sink
	tail    []byte // the last character written, in any encoding
	pending bool   // a line end is due before anything else
}

var errWideJoin = errors.New("the file before it is UTF-16 or UTF-32 and lacks its last line end; write to a folder")

// join starts the input at path with b.
func (w *lineWriter) join(path string, b []byte) error {
	tail := bytes.TrimRight(w.tail, "\x00")
	w.pending = len(tail) > 0 && !bytes.ContainsAny(tail[len(tail)-1:], "\r\n")
	if w.pending && w.wanted && bytes.IndexByte(w.tail, 0) >= 0 {
		return fmt.Errorf("%s: %w", path, errWideJoin)
	}
	_, err := w.Write(b)
	return err
}

func (w *lineWriter) Write(b []byte) (int, error) {
	if len(b) == 0 || !w.wanted {
		return len(b), nil
	}
	if w.pending {
		w.pending = false
		_ = w.WriteByte('\n') // The buffer keeps its error for the next write.
	}
	w.tail = append(w.tail[:0], b[max(0, len(b)-4):]...)
	return w.sink.Write(b)
}
