package source

import (
	"bytes"
	"io"
	"sync"
)

const bufferSize = 64 << 10

var spareBuffers = sync.Pool{New: func() any { return new([bufferSize]byte) }}

// A Buffer reads ahead like a bufio.Reader, but grows to show as much as is
// asked for, and never waits for more than that.
type Buffer struct {
	r     io.Reader
	first *[bufferSize]byte
	data  []byte // data[pos:] is unread
	pos   int
	err   error // what follows data
	gone  int64 // how much came before data
}

func newBuffer(r io.Reader) *Buffer {
	first := spareBuffers.Get().(*[bufferSize]byte)
	return &Buffer{r: r, first: first, data: first[:0]}
}

// release ends the life of the buffer and of every slice that it has returned.
func (b *Buffer) release() {
	spareBuffers.Put(b.first)
	*b = Buffer{err: io.ErrClosedPipe}
}

// Unread returns what has been read ahead.
func (b *Buffer) Unread() []byte { return b.data[b.pos:] }

// offset returns how much has been taken, by other means than Read.
func (b *Buffer) offset() int64 { return b.gone + int64(b.pos) }

// fill reads once, and reports whether that added anything. It may move the
// unread bytes.
func (b *Buffer) fill() bool {
	if b.err != nil {
		return false
	}
	if b.pos > 0 {
		b.data = b.data[:copy(b.data, b.Unread())]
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

// Peek returns at least n unread bytes, unless the input ends before.
func (b *Buffer) Peek(n int64) []byte {
	for int64(len(b.Unread())) < n && b.fill() {
	}
	return b.Unread()
}

// PeekLine is like Peek, but is content with the end of a line that is not blank.
func (b *Buffer) PeekLine(n int64) []byte {
	for seen, blank := 0, true; ; {
		fresh := b.Unread()[seen:]
		seen += len(fresh)
		if blank {
			fresh = bytes.TrimLeft(fresh, " \t\r\n")
			blank = len(fresh) == 0
		}
		if bytes.ContainsAny(fresh, "\r\n") || int64(seen) >= n || !b.fill() {
			return b.Unread()
		}
	}
}

// peekBreak is like Peek, but is content with any line break.
func (b *Buffer) peekBreak(n int) []byte {
	for len(b.Unread()) < n && !bytes.ContainsAny(b.Unread(), "\r\n") && b.fill() {
	}
	return b.Unread()
}

// Ended reports whether nothing follows what has been read ahead.
func (b *Buffer) Ended() bool { return b.err != nil }

// Failure returns the error that ended the input early, if one did.
func (b *Buffer) Failure() error {
	if IsEnd(b.err) {
		return nil
	}
	return b.err
}

func (b *Buffer) Read(p []byte) (int, error) {
	if len(b.Unread()) == 0 {
		if len(p) >= bufferSize/2 && b.err == nil {
			n, err := b.r.Read(p)
			b.err = err
			return n, err
		}
		if !b.fill() {
			return 0, b.err
		}
	}
	n := copy(p, b.Unread())
	b.pos += n
	return n, nil
}

// IsEnd says whether err is the plain end of input. A wrapped io.EOF is the
// cause of a failure, and must not pass for one.
func IsEnd(err error) bool { return err == io.EOF } //nolint:errorlint // As said above.
