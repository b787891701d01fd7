// Package gunzip reads gzip files (RFC 1952 and RFC 1951) two to four times as
// fast as klauspost/compress does, which matters because decompression cannot be
// spread over cores.
//
// The speed comes from working on whole buffers: one 64-bit load serves a whole
// match, one table entry gives a code's meaning with its extra bits, and
// matches are copied in words. The price is that a Reader reads well ahead, so
// it suits files and not pipes whose writer waits for an answer.
//
// On amd64 with BMI2 the inner loop is assembly, unless the build tag is purego.
package gunzip

import (
	"compress/gzip"
	"encoding/binary"
	"errors"
	"hash/crc32"
	"io"
)

const (
	inputSize  = 1 << 16
	outputSize = 1 << 18
	windowSize = 1 << 15
	maxMatch   = 258
	// lookahead is more than the longest block header. That much input is always
	// there, as zeros past the file's end, so no read needs a test of its own.
	lookahead = 1024
)

var errCorrupt = errors.New("gzip: corrupt data")

type state int

const (
	atMember state = iota
	atBlock
	inStored
	inCompressed
	atTrailer
)

// A Reader decompresses the members of a gzip file, one after another.
type Reader struct {
	r   io.Reader
	eof bool
	err error

	// The arrays are longer than their sizes by what a word-wide access may
	// overshoot, so that a masked index needs no bounds check.
	in       [inputSize + 8]byte
	pos, end int    // in[pos:end] is yet to be loaded
	bits     uint64 // loaded and not used; the next bit is the lowest
	count    uint   // of bits

	out           [outputSize + 16]byte
	read, written int // out[read:written] is yet to be returned
	start         int // of what a match may refer to

	state        state
	members      int
	last         bool // this block is its member's last
	stored       int  // bytes left in a stored block
	crc, size    uint32
	literals     [literalTable]entry
	distances    [distanceTable]entry
	hasFixedCode bool // the tables hold it already
}

// NewReader returns a Reader of the gzip file in r.
func NewReader(r io.Reader) *Reader { return &Reader{r: r} }

// Read fails with io.ErrUnexpectedEOF if the file is cut short, and with
// gzip.ErrChecksum or gzip.ErrHeader as compress/gzip does.
func (z *Reader) Read(p []byte) (int, error) {
	for z.read == z.written {
		if z.err != nil {
			return 0, z.err
		}
		if z.written > outputSize-2*windowSize {
			drop := z.written - windowSize
			copy(z.out[:], z.out[drop:z.written])
			z.read, z.written, z.start = windowSize, windowSize, max(z.start-drop, 0)
		}
		z.err = z.step()
		if z.overrun() {
			z.written, z.err = z.read, io.ErrUnexpectedEOF // That came from the padding.
		}
		fresh := z.out[z.read:z.written]
		z.crc, z.size = crc32.Update(z.crc, crc32.IEEETable, fresh), z.size+uint32(len(fresh))
	}
	n := copy(p, z.out[z.read:z.written])
	z.read += n
	return n, nil
}

func (z *Reader) step() error {
	if err := z.fill(); err != nil {
		return err
	}
	switch z.state {
	case atMember:
		return z.header()
	case atBlock:
		return z.blockHeader()
	case inStored:
		z.copyStored()
		return nil
	case inCompressed:
		return z.inflate()
	}
	z.align()
	crc, size := binary.LittleEndian.Uint32(z.in[z.pos:]), binary.LittleEndian.Uint32(z.in[z.pos+4:])
	z.pos, z.state = z.pos+8, atMember
	if crc != z.crc || size != z.size {
		return gzip.ErrChecksum
	}
	return nil
}

// fill makes sure of lookahead bytes of input.
func (z *Reader) fill() error {
	if z.eof || z.end-z.pos >= lookahead {
		return nil
	}
	// Bytes that are loaded but unused stay, since align gives them back.
	keep := min(z.pos, 8)
	z.end, z.pos = copy(z.in[:], z.in[z.pos-keep:z.end]), keep
	for z.end < 2*lookahead && !z.eof {
		n, err := z.r.Read(z.in[z.end : inputSize-2*lookahead])
		if z.end += n; err == io.EOF {
			z.eof = true
			clear(z.in[z.end:])
		} else if err != nil {
			return err
		}
	}
	return nil
}

// overrun says whether bits from past the file's end have been used.
func (z *Reader) overrun() bool { return z.eof && 8*z.pos-int(z.count) > 8*z.end }

// align drops the rest of a byte, and gives back the whole bytes that are loaded.
func (z *Reader) align() {
	z.pos -= int(z.count / 8)
	z.bits, z.count = 0, 0
}

// header reads the start of a member.
func (z *Reader) header() error {
	if z.members > 0 && z.eof && z.pos == z.end {
		return io.EOF
	}
	var crc uint32
	var failed error
	next := func() int {
		if failed == nil {
			failed = z.fill()
		}
		if failed == nil && z.pos >= z.end {
			failed = io.ErrUnexpectedEOF
		}
		if failed != nil {
			return 0
		}
		crc = crc32.Update(crc, crc32.IEEETable, z.in[z.pos:z.pos+1])
		z.pos++
		return int(z.in[z.pos-1])
	}
	if ok := next() == 0x1f && next() == 0x8b && next() == 8; !ok && failed == nil {
		return gzip.ErrHeader
	}
	const hasCRC, hasExtra, hasName, hasComment = 2, 4, 8, 16
	flags := next()
	for range 6 { // time, level and system
		next()
	}
	if flags&hasExtra != 0 {
		for range next() | next()<<8 {
			next()
		}
	}
	for _, text := range []int{hasName, hasComment} {
		for flags&text != 0 && next() != 0 {
		}
	}
	if want := int(crc & 0xffff); flags&hasCRC != 0 && next()|next()<<8 != want && failed == nil {
		return gzip.ErrHeader
	}
	z.members++
	z.state, z.start, z.crc, z.size = atBlock, z.written, 0, 0
	return failed
}
