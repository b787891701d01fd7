package gunzip

import "encoding/binary"

// outputLimit leaves room for two literals, a match, and the 31 bytes by which
// copying one may overshoot.
const outputLimit = outputSize - 2 - maxMatch - 31

// inflate decodes until the block ends, or input or room runs low. Its state is
// in local variables, and load is written out, to keep them in registers.
func (z *Reader) inflate() (err error) {
	const inMask, outMask = inputSize - 1, outputSize - 1
	le := binary.LittleEndian
	limit := uint(z.end - 32)
	if z.eof {
		limit = uint(z.end + 16)
	}
	if !z.headStart(limit) {
		return errCorrupt
	}
	bits, count, pos, at := z.bits, z.count, uint(z.pos), uint(z.written)
	for pos < limit && at < outputLimit {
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
