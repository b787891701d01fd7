package formats

import (
	"bufio"
	"bytes"
	"errors"
	"io"
	"iter"
)

// isEnvelope reports whether b starts with the line that opens a message in an
// mbox: "From ", the sender, and a date with a time of day.
func isEnvelope(b []byte) bool {
	if !starts(b, "From ") {
		return false
	}
	line, _, _ := bytes.Cut(b, []byte("\n"))
	for i := 6; i+2 < len(line); i++ {
		if line[i] == ':' && isDigit(line[i-1]) && isDigit(line[i+1]) && isDigit(line[i+2]) {
			return true
		}
	}
	return false
}

// messages yields each message of an mbox, one at a time and in constant
// memory. A failure of r is met while reading the last of them.
func messages(r *bufio.Reader) iter.Seq[*bufio.Reader] {
	return func(yield func(*bufio.Reader) bool) {
		if mark, _ := r.Peek(len(utf8BOM)); starts(mark, utf8BOM) {
			_, _ = r.Discard(len(mark))
		}
		r, message := withLineFeeds(r), bufio.NewReader(nil)
		for {
			m := &mboxMessage{r: r}
			message.Reset(m)
			if !yield(message) {
				return
			}
			_, _ = io.Copy(io.Discard, m)
			if !m.followed {
				return
			}
		}
	}
}

// An mboxMessage reads up to the next envelope line, and undoes the quoting of
// lines that start with "From ".
type mboxMessage struct {
	r        *bufio.Reader
	line     []byte // what is left of the current line
	midLine  bool
	started  bool // the message's own envelope line has been passed
	followed bool // another message comes next
	err      error
}

func (m *mboxMessage) Read(p []byte) (n int, err error) {
	for n < len(p) {
		if len(m.line) == 0 {
			if m.err != nil {
				return n, m.err
			}
			m.nextLine()
		}
		copied := copy(p[n:], m.line)
		m.line, n = m.line[copied:], n+copied
	}
	return n, nil
}

func (m *mboxMessage) nextLine() {
	atStart := !m.midLine
	if atStart && m.started && m.atEnvelope() {
		m.followed, m.err = true, io.EOF
		return
	}
	m.line, m.err = m.r.ReadSlice('\n')
	if m.midLine = errors.Is(m.err, bufio.ErrBufferFull); m.midLine {
		m.err = nil
	}
	switch {
	case !m.started && starts(m.line, "From "):
		m.line, m.started = nil, true
	case atStart && starts(m.line, ">") && starts(bytes.TrimLeft(m.line, ">"), "From "):
		m.line = m.line[1:]
	}
}

// atEnvelope asks that a header follow, since not every writer quotes a body's
// "From " lines.
func (m *mboxMessage) atEnvelope() bool {
	if ahead, _ := m.r.Peek(5); !starts(ahead, "From ") {
		return false
	}
	ahead, _ := m.r.Peek(1024)
	_, next, _ := bytes.Cut(ahead, []byte("\n"))
	return (isEnvelope(ahead) || starts(ahead, "From \n") || starts(ahead, "From \r\n")) && isHeaderLine(next)
}
