package wire

import (
	"math"
	"math/bits"
	"slices"
)

// riceWidth is how many low bits of a gap are written out, for n values up to
// most. The rest is in unary, which then takes under three bits a value in all.
func riceWidth(n int, most uint64) int { return max(0, bits.Len64(most/uint64(max(1, n)))-1) }

// PutAscending appends distinct values that ascend to no more than most: their
// number, and the gaps between them in Rice's code.
func PutAscending[T uint32 | uint64](b *BitWriter, values []T, most T) {
	b.Small(uint64(len(values)))
	width, least := riceWidth(len(values), uint64(most)), T(0)
	for _, v := range values {
		gap := uint64(v - least)
		b.unary(gap >> width)
		b.Fixed(gap, width)
		least = v + 1
	}
}

// AppendAscending appends to dst what [PutAscending] wrote.
func AppendAscending[T uint32 | uint64](dst []T, b *BitReader, most T) []T {
	n := b.count()
	width, least := riceWidth(n, uint64(most)), T(0)
	dst = slices.Grow(dst, n)
	for i := range n {
		high := b.unary()
		gap := high<<width | b.Fixed(width)
		b.Check(gap>>width == high && gap <= uint64(most-least) && (i == 0 || least-1 < most))
		if b.Failed() {
			break
		}
		dst, least = append(dst, least+T(gap)), least+T(gap)+1
	}
	return dst
}

// A Palette packs a stream of 64-bit values of which few are distinct. A value is
// written out once; after that it is named by its place among the distinct ones.
// One Palette either writes or reads, and the zero value is ready for use.
type Palette struct {
	places map[uint64]uint64
	values []uint64
	last   uint64
}

// The codes of a Palette. Those from firstPlace on name a known value.
const (
	sameAsLast = iota
	newValue
	firstPlace
)

// Put appends v.
func (p *Palette) Put(b *BitWriter, v uint64) {
	if v == p.last {
		b.Small(sameAsLast)
		return
	}
	p.last = v
	if place, known := p.places[v]; known {
		b.Small(firstPlace + place)
		return
	}
	if p.places == nil {
		p.places = map[uint64]uint64{}
	}
	p.places[v] = uint64(len(p.places))
	b.Small(newValue)
	b.Fixed(v, 64)
}

// Get reads the next value.
func (p *Palette) Get(b *BitReader) uint64 {
	switch code := b.Small(); {
	case code == sameAsLast:
	case code == newValue:
		p.last = b.Fixed(64)
		p.values = append(p.values, p.last)
	case code-firstPlace < uint64(len(p.values)):
		p.last = p.values[code-firstPlace]
	default:
		b.Check(false)
	}
	return p.last
}

// PutFloat appends v exactly.
func (p *Palette) PutFloat(b *BitWriter, v float64) { p.Put(b, math.Float64bits(v)) }

// GetFloat reads what PutFloat wrote.
func (p *Palette) GetFloat(b *BitReader) float64 { return math.Float64frombits(p.Get(b)) }

// PutList appends the number of values, and each of them.
func (p *Palette) PutList(b *BitWriter, values []uint64) {
	b.Small(uint64(len(values)))
	for _, v := range values {
		p.Put(b, v)
	}
}

// GetList reads what PutList wrote.
func (p *Palette) GetList(b *BitReader) []uint64 {
	values := make([]uint64, b.count())
	for i := range values {
		values[i] = p.Get(b)
	}
	return values
}
