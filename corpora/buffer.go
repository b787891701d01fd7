package corpora

import (
	"bytes"
	"io"
	"sync"
)

const bufferSize = 64 << 10

var spareBuffers = sync.Pool{New: func() any { return new([bufferSize]byte) }}

// A buffer reads ahead like a bufio.Reader, but grows to show as much as is
// asked for, and never waits for more than that.
type buffer struct {
	r     io.Reader
	first *[bufferSize]byte
	data  []byte // data[pos:] is unread
	pos   int
	err   error // what follows data
	gone  int64 // how much came before data
}

func newBuffer(r io.Reader) *buffer {
	first := spareBuffers.Get().(*[bufferSize]byte)
	return &buffer{r: r, first: first, data: first[:0]}
}

// release ends the life of the buffer and of every slice that it has returned.
func (b *buffer) release() {
	spareBuffers.Put(b.first)
	*b = buffer{err: io.ErrClosedPipe}
}

func (b *buffer) unread() []byte { return b.data[b.pos:] }

// offset returns how much has been taken, by other means than Read.
func (b *buffer) offset() int64 { return b.gone + int64(b.pos) }

// fill reads once, and reports whether that added anything. It may move the
// unread bytes.
func (b *buffer) fill() bool {
	if b.err != nil {
		return false
	}
	if b.pos > 0 {
		b.data = b.data[:copy(b.data, b.unread())]
		b.gone, b.pos = b.gone+int64(b.pos), 0
	}
	if len(b.data) == cap(b.data) {
		// The extra page lets a limit that is a power of two be passed without
		// another doubling.
		b.data = append(make([]byte, 0, 2*len(b.data)+4096), b.data...)
	}
	for range 100 {
		n, err := b.r.Read(b.data[len(b.data):cap(b.data)])
		b.data, b.err = b.data[:len(b.data)+n], err
		if n > 0 || err != nil {
			return n > 0
		}
	}
	b.err = io.ErrNoProgress
	return false
}

// peek returns at least n unread bytes, unless the input ends before.
func (b *buffer) peek(n int64) []byte {
	for int64(len(b.unread())) < n && b.fill() {
	}
	return b.unread()
}

// peekLine is like peek, but is content with the end of a line that is not blank.
func (b *buffer) peekLine(n int64) []byte {
	for seen, blank := 0, true; ; {
		fresh := b.unread()[seen:]
		seen += len(fresh)
		if blank {
			fresh = bytes.TrimLeft(fresh, " \t\r\n")
			blank = len(fresh) == 0
		}
		if bytes.ContainsAny(fresh, "\r\n") || int64(seen) >= n || !b.fill() {
			return b.unread()
		}
	}
}

// peekBreak is like peek, but is content with any line break.
func (b *buffer) peekBreak(n int) []byte {
	for len(b.unread()) < n && !bytes.ContainsAny(b.unread(), "\r\n") && b.fill() {
	}
	return b.unread()
}

// failure returns the error that ended the input early, if one did.
func (b *buffer) failure() error {
	if isEnd(b.err) {
		return nil
	}
	return b.err
}

func (b *buffer) Read(p []byte) (int, error) {
	if len(b.unread()) == 0 {
		if len(p) >= bufferSize/2 && b.err == nil {
			n, err := b.r.Read(p)
			b.err = err
			return n, err
		}
		if !b.fill() {
			return 0, b.err
		}
	}
	n := copy(p, b.unread())
	b.pos += n
	return n, nil
}

// isEnd says whether err is the plain end of input. A wrapped io.EOF is the
// cause of a failure, and must not pass for one.
func isEnd(err error) bool { return err == io.EOF } //nolint:errorlint // As said above.
