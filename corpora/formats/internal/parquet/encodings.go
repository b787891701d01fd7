package parquet

import (
	"encoding/binary"
	"fmt"
	"strconv"

	"github.com/parquet-go/parquet-go/format"
)

func unsupported(e format.Encoding) error { return fmt.Errorf("the encoding %v is not supported", e) }

// decode returns exactly n values as text.
func (c *chunk) decode(encoding format.Encoding, b []byte, n int) (values []string, err error) {
	physical, width := c.element.Type.V, c.width()
	isBytes := physical == format.ByteArray || physical == format.FixedLenByteArray
	switch {
	case n == 0:
	case encoding == format.PlainDictionary, encoding == format.RLEDictionary: //nolint:staticcheck // Writers still use the deprecated name.
		return c.lookUp(b, n)
	case physical == format.Boolean:
		return decodeBooleans(encoding, b, n)
	case encoding == format.Plain && physical == format.ByteArray:
		for len(values) < n && err == nil {
			var value []byte
			value, b, err = cutCounted(b)
			values = append(values, c.text(value))
		}
	case encoding == format.Plain, encoding == format.ByteStreamSplit:
		if width <= 0 || n > len(b)/width {
			return nil, errDamaged
		}
		value := make([]byte, width)
		for i := range n {
			if encoding == format.Plain {
				copy(value, b[i*width:])
			} else {
				for j := range value {
					value[j] = b[j*n+i]
				}
			}
			values = append(values, c.text(value))
		}
	case encoding == format.DeltaBinaryPacked && (physical == format.Int32 || physical == format.Int64):
		numbers, _, err := decodeDeltas(b, n)
		var value [8]byte
		for _, number := range numbers {
			binary.LittleEndian.PutUint64(value[:], uint64(number))
			values = append(values, c.text(value[:]))
		}
		return values, err
	case isBytes && (encoding == format.DeltaLengthByteArray || encoding == format.DeltaByteArray):
		return c.decodeDeltaBytes(b, n, encoding == format.DeltaByteArray)
	default:
		err = unsupported(encoding)
	}
	return values, err
}

func (c *chunk) lookUp(b []byte, n int) ([]string, error) {
	if len(b) == 0 {
		return nil, errDamaged
	}
	indices, err := decodeRuns(b[1:], int(b[0]), n)
	values := make([]string, len(indices))
	for i, index := range indices {
		if int64(index) >= int64(len(c.dictionary)) {
			return nil, errDamaged
		}
		values[i] = c.dictionary[index]
	}
	return values, err
}

func decodeBooleans(encoding format.Encoding, b []byte, n int) (values []string, err error) {
	switch encoding {
	case format.Plain: // one run of packed bits, less its header
		b = append(binary.AppendUvarint(nil, uint64(len(b))<<1|1), b...)
	case format.RLE:
		b, _, _ = cutCounted(b)
	default:
		return nil, unsupported(encoding)
	}
	flags, err := decodeRuns(b, 1, n)
	for _, flag := range flags {
		values = append(values, strconv.FormatBool(flag != 0))
	}
	return values, err
}

// decodeDeltaBytes reads strings that follow all their lengths. With prefixes,
// each also starts with so many bytes of the one before.
func (c *chunk) decodeDeltaBytes(b []byte, n int, withPrefixes bool) (values []string, err error) {
	var prefixes []int64
	if withPrefixes {
		if prefixes, b, err = decodeDeltas(b, n); err != nil {
			return nil, err
		}
	}
	lengths, b, err := decodeDeltas(b, n)
	var value []byte
	for i, length := range lengths {
		var prefix int64
		if withPrefixes {
			prefix = int64(int32(prefixes[i]))
		}
		if length = int64(int32(length)); prefix < 0 || prefix > int64(len(value)) || length < 0 || length > int64(len(b)) {
			return nil, errDamaged
		}
		if err := c.unpack(prefix); err != nil {
			return nil, err
		}
		value, b = append(value[:prefix], b[:length]...), b[length:]
		values = append(values, c.text(value))
	}
	return values, err
}

// packed returns the i-th number of this many bits, lowest bit first.
func packed(b []byte, width, i int) (value uint64) {
	for got, at := 0, i*width; got < width; {
		value |= uint64(b[at/8]>>(at%8)) << got
		got, at = got+8-at%8, at+8-at%8
	}
	return value & (1<<width - 1)
}

// decodeRuns reads n numbers in the hybrid of run lengths and packed bits.
func decodeRuns(b []byte, width, n int) ([]uint32, error) {
	var out []uint32
	for len(out) < n {
		header, used := binary.Uvarint(b)
		if used <= 0 || width > 32 || header > 1<<32 {
			return nil, errDamaged
		}
		b = b[used:]
		count, size, step := int(header>>1), (width+7)/8, 0
		if header&1 != 0 { // groups of eight; writers may cut the last one short
			count, step = min(8*count, n-len(out)), 1
			size = (count*width + 7) / 8
		}
		if size > len(b) {
			return nil, errDamaged
		}
		for i := range min(count, n-len(out)) {
			out = append(out, uint32(packed(b, width, i*step)))
		}
		b = b[size:]
	}
	return out, nil
}

// decodeDeltas reads n numbers stored as differences in blocks, each block with
// its least difference and a width for each of its miniblocks.
func decodeDeltas(b []byte, n int) (out []int64, rest []byte, err error) {
	next := func() uint64 {
		v, used := binary.Uvarint(b)
		if used <= 0 {
			err = errDamaged
			return 0
		}
		b = b[used:]
		return v
	}
	signed := func() int64 {
		v := next()
		return int64(v>>1) ^ -int64(v&1)
	}
	block, miniblocks, total, value := next(), next(), next(), signed()
	if err != nil || block > 1<<24 || miniblocks == 0 || miniblocks > block || block%(8*miniblocks) != 0 || total != uint64(n) {
		return nil, nil, errDamaged
	}
	per := int(block / miniblocks)
	for out = append(out, value); len(out) < n; {
		least := signed()
		if err != nil || int(miniblocks) > len(b) {
			return nil, nil, errDamaged
		}
		widths := b[:miniblocks]
		b = b[miniblocks:]
		for m := 0; m < len(widths) && len(out) < n; m++ {
			width, count := int(widths[m]), min(per, n-len(out))
			if width > 64 || count*width > 8*len(b) {
				return nil, nil, errDamaged
			}
			for i := range count {
				value += least + int64(packed(b, width, i))
				out = append(out, value)
			}
			b = b[min(per*width/8, len(b)):]
		}
	}
	return out, b, nil
}
