package wire

import (
	"encoding/binary"
	"math/bits"
)

// A BitWriter packs numbers into as few bits as they need, lowest bit first.
type BitWriter struct {
	bytes   []byte
	pending uint64
	used    int // bits of pending
}

// PutBits appends what pack writes, as an array of bytes.
func PutBits(w *Writer, pack func(*BitWriter)) {
	var b BitWriter
	pack(&b)
	Put(w, binary.LittleEndian.AppendUint64(b.bytes, b.pending))
}

// Fixed appends the low width bits of v.
func (b *BitWriter) Fixed(v uint64, width int) {
	v &= 1<<width - 1
	b.pending |= v << b.used
	b.used += width
	if b.used >= 64 {
		b.bytes = binary.LittleEndian.AppendUint64(b.bytes, b.pending)
		b.used -= 64
		b.pending = v >> (width - b.used)
	}
}

// unary appends so many zeros, and a one.
func (b *BitWriter) unary(zeros uint64) {
	for ; zeros >= 64; zeros -= 64 {
		b.Fixed(0, 64)
	}
	b.Fixed(1<<zeros, int(zeros)+1)
}

// Small appends v, which is below 2⁶⁴ − 1, in Elias's gamma code of v + 1.
// That takes 1 bit for 0, and about 2 log₂ v otherwise.
func (b *BitWriter) Small(v uint64) {
	width := bits.Len64(v+1) - 1
	b.unary(uint64(width))
	b.Fixed(v+1, width)
}

// A BitReader takes apart what a BitWriter packed. A failure fails the [Reader]
// that it came from, and every read then gives zero.
type BitReader struct {
	from  *Reader
	bytes []byte
	at    int // in bits
}

// GetBits reads what [PutBits] wrote.
func GetBits(r *Reader) *BitReader { return &BitReader{from: r, bytes: Get[uint8](r)} }

// Check fails the reader unless ok.
func (b *BitReader) Check(ok bool) {
	if !ok {
		b.bytes, b.at = nil, 0
		b.from.Check(false)
	}
}

// Failed reports whether any read or check failed.
func (b *BitReader) Failed() bool { return b.bytes == nil }

func (b *BitReader) left() int { return 8*len(b.bytes) - b.at }

// window is how many bits peek gives at least.
const window = 56

// peek returns the next bits, with zeros beyond the end.
func (b *BitReader) peek() uint64 {
	rest := b.bytes[b.at/8:]
	if len(rest) < 8 {
		var padded [8]byte
		copy(padded[:], rest)
		return binary.LittleEndian.Uint64(padded[:]) >> (b.at % 8)
	}
	return binary.LittleEndian.Uint64(rest) >> (b.at % 8)
}

// Fixed reads a number of so many bits.
func (b *BitReader) Fixed(width int) uint64 {
	if width > window {
		low := b.Fixed(32)
		return low | b.Fixed(width-32)<<32
	}
	if width > b.left() {
		b.Check(false)
		return 0
	}
	v := b.peek() & (1<<width - 1)
	b.at += width
	return v
}

func (b *BitReader) unary() (zeros uint64) {
	for b.left() > 0 {
		run := min(bits.TrailingZeros64(b.peek()), window, b.left())
		zeros, b.at = zeros+uint64(run), b.at+run
		if run < window && b.left() > 0 {
			b.at++
			return zeros
		}
	}
	b.Check(false)
	return 0
}

// Small reads what [BitWriter.Small] wrote.
func (b *BitReader) Small() uint64 {
	width := b.unary()
	if width > 63 {
		b.Check(false)
		return 0
	}
	return (1<<width | b.Fixed(int(width))) - 1
}

// count reads the length of a list whose items follow, each in a bit or more.
func (b *BitReader) count() int {
	n := b.Small()
	b.Check(n <= uint64(b.left()))
	if b.Failed() {
		return 0
	}
	return int(n)
}
