package gunzip

import "math/bits"

const (
	maxBits = 15 // of a code

	// A table is indexed by this many bits. A longer code goes on in a subtable,
	// which has room for the longest.
	literalBits  = 11
	distanceBits = 8

	// In a complete code at least two symbols share each subtable.
	literalTable  = 8192 // ≥ 2^11 + 288/2 × 2^4
	distanceTable = 4096 // ≥ 2^8 + 32/2 × 2^7
)

// An entry says what a code means. From the lowest bit it has the length of
// the code with its extra bits (8), that of the code alone (4), flags (4), and
// a literal, a base for the extra bits, or the place of a subtable (16).
type entry uint32

const (
	isLiteral entry = 1 << (12 + iota)
	isRare          // a link, the block's end, or else no valid code
	isLink
	isEnd
)

func (e entry) bits() uint  { return uint(e & 63) }
func (e entry) value() uint { return uint(e >> 16) }

// valueWithExtra is for a length or a distance, which has no flag set.
func (e entry) valueWithExtra(bits uint64) uint {
	return e.value() + uint(bits&(1<<e.bits()-1)>>(e>>8&63))
}

// The meanings of the symbols (RFC 1951, 3.2.5), as entries with no code yet,
// and the code lengths of a block that brings none (3.2.6).
var literalMeanings, distanceMeanings, fixedLengths = func() (literals [288]entry, distances [32]entry, fixed [288 + 32]uint8) {
	for i := range 256 {
		literals[i] = entry(i)<<16 | isLiteral
	}
	literals[256], literals[285], literals[286], literals[287] = isRare|isEnd, maxMatch<<16, isRare, isRare
	for i, base := 0, 3; i < 28; i++ {
		extra := max(i/4-1, 0)
		literals[257+i] = entry(base<<16 | extra)
		base += 1 << extra
	}
	distances[30], distances[31] = isRare, isRare
	for i, base := 0, 1; i < 30; i++ {
		extra := max(i/2-1, 0)
		distances[i] = entry(base<<16 | extra)
		base += 1 << extra
	}
	for i := range fixed {
		switch {
		case i >= 288:
			fixed[i] = 5
		case i < 144 || i >= 280:
			fixed[i] = 8
		case i < 256:
			fixed[i] = 9
		default:
			fixed[i] = 7
		}
	}
	return literals, distances, fixed
}()

// build fills a table from the lengths of a canonical code. It reports whether
// they are valid: a complete code, or one with a single one-bit symbol or none.
func build(table []entry, tableBits uint, lengths []uint8, meanings []entry) bool {
	var counts, next [maxBits + 1]int
	for _, n := range lengths {
		counts[n]++
	}
	code := 0
	for n := 1; n <= maxBits; n++ {
		next[n] = code << 1
		code = next[n] + counts[n]
	}
	used := len(lengths) - counts[0]
	if code != 1<<maxBits && used != 0 && (used != 1 || counts[1] != 1) {
		return false
	}
	size := uint(1) << tableBits
	for i := range table[:size] {
		table[i] = isRare
	}
	free, subSize := size, uint(1)<<(maxBits-tableBits)
	for symbol, length := range lengths {
		if length == 0 {
			continue
		}
		n := uint(length)
		// Codes are stored with their first bit lowest.
		index := uint(bits.Reverse16(uint16(next[n]))) >> (16 - n)
		next[n]++
		e, into := meanings[symbol]+entry(n<<8|n), table[:size]
		if n > tableBits {
			link := &table[index%size]
			if *link&isLink == 0 {
				*link, free = entry(free)<<16|isRare|isLink, free+subSize
			}
			into, index, n = table[link.value():][:subSize], index>>tableBits, n-tableBits
		}
		for ; index < uint(len(into)); index += 1 << n {
			into[index] = e
		}
	}
	return true
}
