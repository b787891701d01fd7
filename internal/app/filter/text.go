package filter

import (
	"bytes"
	"cmp"
	"context"
	"fmt"
	"io"
	"math"
)

// A textParter parts files with rows of text. Both outputs get the header. What
// lies between rows, such as a blank line, goes with the rest.
type textParter struct {
	kept, rest lineWriter
	// first is the first input that was not empty, and header its header.
	first  string
	header []byte
	joins  bool // there are several inputs
}

func (j *Job) partText(ctx context.Context, paths []string, kept, rest *sink) error {
	p := &textParter{kept: lineWriter{sink: kept}, rest: lineWriter{sink: rest}, joins: len(paths) > 1}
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
	s := &source{path: path, tape: t, reader: reader}
	reader.Copy, reader.Listener = t, s
	for r, err := range j.decide(ctx, path, j.Inputs.Open(reader, path)) {
		switch {
		case err != nil:
		case r.End == 0:
			err = fmt.Errorf("%s: %w", path, errNoRows)
		case !begun:
			begun, err = true, p.begin(s, r.Header)
		}
		if err == nil {
			err = p.write(t, r)
		}
		if err != nil {
			return err
		}
	}
	if !begun {
		return p.begin(s, end)
	}
	return t.play(&p.rest, end)
}

// begin writes the header of the first input, and holds the others to it.
func (p *textParter) begin(s *source, headerEnd int64) error {
	var header bytes.Buffer
	if p.first != "" && bytes.HasPrefix(s.tape.start(), []byte(byteOrderMark)) {
		_ = s.tape.play(io.Discard, int64(len(byteOrderMark))) // It would spoil a row in the middle of a file.
	}
	err := s.tape.play(&header, headerEnd)
	if err == nil && p.joins && len(s.tape.start()) > 0 {
		err = cmp.Or(p.kept.join(s), p.rest.join(s))
	}
	names := bytes.TrimSpace(bytes.TrimPrefix(header.Bytes(), []byte(byteOrderMark)))
	to := io.MultiWriter(&p.kept, &p.rest)
	switch {
	case err != nil:
		return err
	case len(names) == 0 && headerEnd == math.MaxInt64:
		to = &p.rest
	case p.first == "":
		p.first, p.header = s.path, names
	case bytes.Equal(names, p.header):
		return nil
	default:
		return fmt.Errorf("%s: its header is not that of %s, so their rows cannot share a file; write to a folder", s.path, p.first)
	}
	_, err = header.WriteTo(to)
	return err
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
