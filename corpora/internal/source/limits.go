package source

import (
	"cmp"
	"io"
	"sync/atomic"

	"github.com/doccls/doccls/internal/base/bytesize"
	"github.com/doccls/doccls/internal/base/setting"
)

// The limits where none is given.
const (
	DefaultMaxText     = 64 << 20
	DefaultMaxUnpacked = 1 << 30
	DefaultMaxDepth    = 4
)

// ordinaryRatio is the most that real text shrinks by under compression, with
// room to spare: prose shrinks to a third, and logs to a twentieth.
const ordinaryRatio = 100

// Limits are those of corpora.Reader. Only MaxUnpacked may be zero.
type Limits struct {
	MaxText, MaxUnpacked int64
	MaxDepth             int
}

// ErrTooLong refuses a document for the length of its text.
func (l Limits) ErrTooLong() error {
	return setting.Errorf("more than %s of text in one document; raise the limit with %v", bytesize.Size(l.MaxText), setting.MaxText)
}

func (l Limits) errTooDeep() error {
	return setting.Errorf("containers nested more than %d deep; raise the limit with %v", l.MaxDepth, setting.MaxDepth)
}

// MaxRow is the longest row of a table: its text, which escapes may have
// doubled, and its other columns.
func (l Limits) MaxRow() int64 { return 2*l.MaxText + 64<<10 }

// Room returns the limits on what is inside the file.
func (f *File) Room() Limits {
	l := f.opener.Limits
	l.MaxUnpacked, l.MaxDepth = cmp.Or(l.MaxUnpacked, DefaultMaxUnpacked), l.MaxDepth-f.depth
	if Extension(f.Name) == ".parquet" { // Its rows are streamed, as those of a compressed table are.
		l.MaxUnpacked = f.budget.limit()
	}
	return l
}

// A budget bounds what is unpacked from one file, through all its layers.
type budget struct {
	fixed    int64        // Limits.MaxUnpacked
	piped    bool         // the file's size is not known, so packed grows as it is read
	packed   atomic.Int64 // the file's size
	unpacked atomic.Int64
}

func newBudget(fixed, size int64) *budget {
	b := &budget{fixed: fixed, piped: size == unknownSize}
	b.packed.Store(max(size, 0))
	return b
}

func (b *budget) limit() int64 {
	return cmp.Or(b.fixed, max(DefaultMaxUnpacked, ordinaryRatio*b.packed.Load()))
}

// check refuses a total of n unpacked bytes if that is over the limit.
func (b *budget) check(n int64) error {
	limit := b.limit()
	if n > limit || n < 0 {
		return setting.Errorf("unpacks to more than %s; raise the limit with %v", bytesize.Size(limit), setting.MaxUnpacked)
	}
	return nil
}

func (b *budget) spend(n int64) error { return b.check(b.unpacked.Add(n)) }

// lookAhead unpacks a file to nowhere, once, if it has grown far more than prose
// does. That meets the limit many times sooner than keeping its members would.
func (f *File) lookAhead() error {
	const suspectRatio, leastWorthIt = 20, 16 << 20
	if f.packed == nil || f.budget.unpacked.Load() < max(leastWorthIt, suspectRatio*f.packed.Size()) {
		return nil
	}
	again, err := f.opener.Open(Stream("", f.packed), f.warn)
	if f.packed = nil; err != nil {
		return err
	}
	defer again.Close()
	_, err = io.Copy(io.Discard, again)
	return err
}

// A counted reader adds up what it reads.
type counted struct {
	io.Reader
	total *atomic.Int64
}

func (c counted) Read(p []byte) (int, error) {
	n, err := c.Reader.Read(p)
	c.total.Add(int64(n))
	return n, err
}
