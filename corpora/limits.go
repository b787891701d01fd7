package corpora

import (
	"cmp"
	"fmt"
	"io"
	"sync/atomic"

	"github.com/doccls/doccls/internal/base/bytesize"
	"github.com/doccls/doccls/internal/base/setting"
)

// ordinaryRatio is the most that real text shrinks by under compression, with
// room to spare: prose shrinks to a third, and logs to a twentieth.
const ordinaryRatio = 100

// maxColumns is six times what a spreadsheet holds. A column costs far more
// memory than the one separator that makes it.
const maxColumns = 100_000

var errTooWide = fmt.Errorf("more than %d columns; wide numeric data belongs in a LIBSVM file", maxColumns)

func (s *scan) errTooLong() error {
	return setting.Errorf("more than %s of text in one document; raise the limit with %v",
		bytesize.Size(s.MaxText), setting.MaxText)
}

func (s *scan) errTooDeep() error {
	return setting.Errorf("containers nested more than %d deep; raise the limit with %v", s.MaxDepth, setting.MaxDepth)
}

// maxRow is the longest row of a table: its text, which escapes may have
// doubled, and its other columns.
func (s *scan) maxRow() int64 { return 2*s.MaxText + 64<<10 }

// A budget bounds what is unpacked from one file, through all its layers.
type budget struct {
	fixed    int64        // Reader.MaxUnpacked
	piped    bool         // the file's size is not known, so packed grows as it is read
	packed   atomic.Int64 // the file's size
	unpacked atomic.Int64
}

func (s *scan) newBudget(size int64) *budget {
	b := &budget{fixed: s.MaxUnpacked, piped: size == unknownSize}
	b.packed.Store(max(size, 0))
	return b
}

func (b *budget) limit() int64 {
	return cmp.Or(b.fixed, max(defaultMaxUnpacked, ordinaryRatio*b.packed.Load()))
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
func (s *scan) lookAhead(c *content) error {
	const suspectRatio, leastWorthIt = 20, 16 << 20
	size := c.budget.packed.Load()
	if c.packed == nil || c.budget.unpacked.Load() < max(leastWorthIt, suspectRatio*size) {
		return nil
	}
	again, err := s.probe(entry{size: size}, io.NewSectionReader(c.packed, 0, size))
	c.packed = nil
	if err != nil {
		return err
	}
	defer again.close()
	_, err = io.Copy(io.Discard, again.buffer)
	return err
}

// A metered reader spends a budget on what it reads.
type metered struct {
	io.Reader
	budget *budget
}

func (m metered) Read(p []byte) (int, error) {
	n, err := m.Reader.Read(p)
	if over := m.budget.spend(int64(n)); over != nil {
		return 0, over
	}
	return n, err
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
