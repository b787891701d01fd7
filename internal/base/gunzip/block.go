package gunzip

import "encoding/binary"

// take returns the next n bits, at most 32.
func (z *Reader) take(n uint) int {
	z.load()
	v := z.bits & (1<<n - 1)
	z.bits, z.count = z.bits>>n, z.count-n
	return int(v)
}

// load tops the bits up to at least 56, without a branch. The part of a byte
// that does not fit is loaded again next time, over itself.
func (z *Reader) load() {
	z.bits |= binary.LittleEndian.Uint64(z.in[z.pos:]) << z.count
	z.pos += int(63-z.count) >> 3
	z.count |= 56
}

func (z *Reader) blockHeader() error {
	z.last, z.state = z.take(1) == 1, inCompressed
	switch z.take(2) {
	case 0:
		z.align()
		z.stored, z.state = z.take(16), inStored
		check := z.take(16)
		if z.align(); check != z.stored^0xffff {
			return errCorrupt
		}
		return nil
	case 1:
		if !z.hasFixedCode {
			z.hasFixedCode = z.setCodes(fixedLengths[:288], fixedLengths[288:])
		}
		return nil
	case 2:
		z.hasFixedCode = false
		return z.dynamicCodes()
	}
	return errCorrupt
}

func (z *Reader) endBlock() {
	if z.state = atBlock; z.last {
		z.state = atTrailer
	}
}

func (z *Reader) copyStored() {
	n := min(z.stored, z.end-z.pos, outputSize-z.written)
	if n == 0 && z.stored > 0 {
		z.pos++ // past the file's end
		return
	}
	copy(z.out[z.written:], z.in[z.pos:z.pos+n])
	z.pos, z.written = z.pos+n, z.written+n
	if z.stored -= n; z.stored == 0 {
		z.endBlock()
	}
}

// dynamicCodes reads a block's own Huffman codes (RFC 1951, 3.2.7).
func (z *Reader) dynamicCodes() error {
	literals, distances, codes := z.take(5)+257, z.take(5)+1, z.take(4)+4
	if literals > 286 || distances > 30 {
		return errCorrupt
	}
	var codeLengths [19]uint8
	for _, symbol := range []int{16, 17, 18, 0, 8, 7, 9, 6, 10, 5, 11, 4, 12, 3, 13, 2, 14, 1, 15}[:codes] {
		codeLengths[symbol] = uint8(z.take(3))
	}
	const codeBits = 7
	var table [1 << codeBits]entry
	if !build(table[:], codeBits, codeLengths[:], literalMeanings[:]) {
		return errCorrupt
	}
	lengths := make([]uint8, 0, 286+30)
	for len(lengths) < literals+distances {
		z.load()
		e := table[z.bits%(1<<codeBits)]
		if e&isRare != 0 {
			return errCorrupt
		}
		z.take(e.bits())
		length, times := uint8(e.value()), 1
		switch length {
		case 16:
			if len(lengths) == 0 {
				return errCorrupt
			}
			length, times = lengths[len(lengths)-1], 3+z.take(2)
		case 17:
			length, times = 0, 3+z.take(3)
		case 18:
			length, times = 0, 11+z.take(7)
		}
		if len(lengths)+times > literals+distances {
			return errCorrupt
		}
		for range times {
			lengths = append(lengths, length)
		}
	}
	if !z.setCodes(lengths[:literals], lengths[literals:]) {
		return errCorrupt
	}
	return nil
}

func (z *Reader) setCodes(literals, distances []uint8) bool {
	return build(z.literals[:], literalBits, literals, literalMeanings[:]) &&
		build(z.distances[:], distanceBits, distances, distanceMeanings[:])
}
