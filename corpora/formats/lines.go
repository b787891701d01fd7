package formats

import (
	"bufio"
	"errors"
)

// A lineReader is a stream that is made from r a line at a time, or from as much
// of one as r's buffer holds.
type lineReader struct {
	r *bufio.Reader
	// fill sets line or err, as a rule by changing what readLine has set.
	fill    func()
	line    []byte // what is left of the current line
	midLine bool
	err     error
}

func (l *lineReader) Read(p []byte) (n int, err error) {
	for n < len(p) {
		if len(l.line) == 0 {
			if l.err != nil {
				return n, l.err
			}
			l.fill()
		}
		copied := copy(p[n:], l.line)
		l.line, n = l.line[copied:], n+copied
	}
	return n, nil
}

// readLine reports whether what it has read starts a line.
func (l *lineReader) readLine() (atStart bool) {
	atStart = !l.midLine
	l.line, l.err = l.r.ReadSlice('\n')
	if l.midLine = errors.Is(l.err, bufio.ErrBufferFull); l.midLine {
		l.err = nil
	}
	return atStart
}
