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

// inflate decodes until the block ends, or input or room runs low. Its state is
// in local variables, and load is written out, to keep them in registers.
func (z *Reader) inflate() (err error) {
	const inMask, outMask = inputSize - 1, outputSize - 1
	le := binary.LittleEndian
	bits, count, pos, at := z.bits, z.count, uint(z.pos), uint(z.written)
	limit := uint(z.end - 32)
	if z.eof {
		limit = uint(z.end + 16)
	}
	for pos < limit && at < outputSize-maxMatch-32 {
		bits |= le.Uint64(z.in[pos&inMask:][:8]) << (count & 63)
		pos += 7 - count>>3&7
		count |= 56

		e := z.literals[bits%(1<<literalBits)]
		if e&isLiteral != 0 {
			z.out[at&outMask] = byte(e.value())
			bits, count, at = bits>>e.bits(), count-e.bits(), at+1
			if e = z.literals[bits%(1<<literalBits)]; e&isLiteral != 0 {
				z.out[at&outMask] = byte(e.value())
				bits, count, at = bits>>e.bits(), count-e.bits(), at+1
				continue
			}
			bits |= le.Uint64(z.in[pos&inMask:][:8]) << (count & 63)
			pos += 7 - count>>3&7
			count |= 56
		}
		if e&isRare != 0 {
			if e&isLink != 0 {
				e = z.literals[(e.value()+uint(bits>>literalBits)%(1<<(maxBits-literalBits)))%literalTable]
			}
			if e&(isLiteral|isRare) != 0 {
				bits, count = bits>>e.bits(), count-e.bits()
				if e&isLiteral != 0 {
					z.out[at&outMask] = byte(e.value())
					at++
					continue
				}
				if z.endBlock(); e&isEnd == 0 {
					err = errCorrupt
				}
				break
			}
		}
		// A length and a distance take at most 48 bits together.
		length := e.valueWithExtra(bits)
		bits, count = bits>>e.bits(), count-e.bits()
		if e = z.distances[bits%(1<<distanceBits)]; e&isRare != 0 {
			if e&isLink != 0 {
				e = z.distances[(e.value()+uint(bits>>distanceBits)%(1<<(maxBits-distanceBits)))%distanceTable]
			}
			if e&isRare != 0 {
				err = errCorrupt
				break
			}
		}
		distance := e.valueWithExtra(bits)
		bits, count = bits>>e.bits(), count-e.bits()
		from, to := at-distance, at
		if int(from) < z.start {
			err = errCorrupt
			break
		}
		at += length
		if distance >= 16 && length <= 64 {
			for {
				*(*[16]byte)(z.out[to&outMask:]) = *(*[16]byte)(z.out[from&outMask:])
				if from, to = from+16, to+16; to >= at {
					break
				}
			}
			continue
		}
		// Where the match overlaps itself, each copy doubles what there is to copy.
		for to < at {
			to += uint(copy(z.out[to:at], z.out[from:to]))
		}
	}
	z.bits, z.count, z.pos, z.written = bits, count, int(pos), int(at)
	return err
}
