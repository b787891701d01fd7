package parquet

import (
	"bytes"
	"compress/gzip"
	"encoding/binary"
	"fmt"
	"io"
	"math/bits"

	"github.com/andybalholm/brotli"
	"github.com/klauspost/compress/s2"
	"github.com/klauspost/compress/zstd"
	"github.com/parquet-go/parquet-go/format"
	"github.com/pierrec/lz4/v4"
)

// A chunk reads one column of one row group, a page at a time.
type chunk struct {
	column
	file        io.ReaderAt
	offset, end int64
	codec       format.CompressionCodec
	unpack      func(int64) error
	dictionary  []string

	// The current page has count entries, of which at have been read. Those at
	// the full level of definition have a value each.
	count, at        int
	repeats, defined []uint32
	values           []string
}

func openChunk(file io.ReaderAt, size int64, c column, meta *format.ColumnMetaData, unpack func(int64) error) (chunk, error) {
	start := meta.DataPageOffset
	if d := meta.DictionaryPageOffset; d > 0 && (d < start || start == 0) {
		start = d
	}
	if start < 0 || meta.TotalCompressedSize < 0 || meta.TotalCompressedSize > size-start {
		return chunk{}, errDamaged
	}
	return chunk{column: c, file: file, offset: start, end: start + meta.TotalCompressedSize, codec: meta.Codec, unpack: unpack}, nil
}

// fill reads pages until one has an entry left, or returns io.EOF.
func (c *chunk) fill() error {
	for c.at == c.count {
		if c.offset == c.end {
			return io.EOF
		}
		header, err := c.readHeader()
		if err != nil {
			return err
		}
		size := int64(header.CompressedPageSize)
		if size < 0 || size > c.end-c.offset || header.UncompressedPageSize < 0 {
			return errDamaged
		}
		if err := c.unpack(max(size, int64(header.UncompressedPageSize))); err != nil {
			return err
		}
		page := make([]byte, size)
		if _, err := c.file.ReadAt(page, c.offset); err != nil {
			return errDamaged
		}
		c.offset += size
		switch header.Type {
		case format.DictionaryPage:
			err = c.readDictionary(header, page)
		case format.DataPage:
			err = c.readPage(header, page)
		case format.DataPageV2:
			err = c.readPageV2(header, page)
		}
		if err != nil {
			return err
		}
	}
	return nil
}

// readHeader tries ever longer stretches, since a header's length is not stored.
func (c *chunk) readHeader() (*format.PageHeader, error) {
	for length := int64(512); ; length *= 16 {
		b := make([]byte, min(length, c.end-c.offset))
		if _, err := c.file.ReadAt(b, c.offset); err != nil {
			return nil, errDamaged
		}
		var header format.PageHeader
		n, err := decodeThrift(b, &header)
		if err == nil || int64(len(b)) < length {
			c.offset += int64(n)
			return &header, err
		}
	}
}

// reserve counts the memory that n entries take once decoded.
func (c *chunk) reserve(n int32) error {
	if n < 0 {
		return errDamaged
	}
	return c.unpack(16 * int64(n))
}

func (c *chunk) readDictionary(header *format.PageHeader, page []byte) (err error) {
	n := header.DictionaryPageHeader.V.NumValues
	if err := c.reserve(n); err != nil {
		return err
	}
	if page, err = decompress(c.codec, page, int(header.UncompressedPageSize)); err == nil {
		c.dictionary, err = c.decode(format.Plain, page, int(n))
	}
	return err
}

// readPage reads a page whose levels are compressed with its values, each kind
// behind its length.
func (c *chunk) readPage(header *format.PageHeader, page []byte) (err error) {
	h := header.DataPageHeader.V
	if page, err = decompress(c.codec, page, int(header.UncompressedPageSize)); err != nil {
		return err
	}
	var repeats, defined []byte
	if c.maxRepeat > 0 {
		if repeats, page, err = cutCounted(page); err != nil {
			return err
		}
	}
	if c.maxDefined > 0 {
		if h.DefinitionLevelEncoding != format.RLE {
			return unsupported(h.DefinitionLevelEncoding)
		}
		if defined, page, err = cutCounted(page); err != nil {
			return err
		}
	}
	return c.setPage(h.NumValues, repeats, defined, h.Encoding, page)
}

// readPageV2 reads a page whose levels stand uncompressed before its values.
func (c *chunk) readPageV2(header *format.PageHeader, page []byte) (err error) {
	h := header.DataPageHeaderV2.V
	r, d := int(h.RepetitionLevelsByteLength), int(h.DefinitionLevelsByteLength)
	if r < 0 || d < 0 || r+d > min(len(page), int(header.UncompressedPageSize)) {
		return errDamaged
	}
	values := page[r+d:]
	if !h.IsCompressed.Valid || h.IsCompressed.V {
		if values, err = decompress(c.codec, values, int(header.UncompressedPageSize)-r-d); err != nil {
			return err
		}
	}
	return c.setPage(h.NumValues, page[:r], page[r:r+d], h.Encoding, values)
}

func (c *chunk) setPage(count int32, repeats, defined []byte, encoding format.Encoding, values []byte) (err error) {
	if err := c.reserve(count); err != nil {
		return err
	}
	present := int(count)
	if c.maxRepeat > 0 {
		if c.repeats, err = decodeRuns(repeats, bits.Len32(c.maxRepeat), int(count)); err != nil {
			return err
		}
	}
	if c.maxDefined > 0 {
		if c.defined, err = decodeRuns(defined, bits.Len32(c.maxDefined), int(count)); err != nil {
			return err
		}
		for _, level := range c.defined {
			if level != c.maxDefined {
				present--
			}
		}
	}
	c.count, c.at = int(count), 0
	c.values, err = c.decode(encoding, values, present)
	return err
}

// cutCounted splits off the bytes that follow their four-byte length.
func cutCounted(b []byte) (counted, rest []byte, err error) {
	if len(b) < 4 || int64(binary.LittleEndian.Uint32(b)) > int64(len(b)-4) {
		return nil, nil, errDamaged
	}
	end := 4 + int(binary.LittleEndian.Uint32(b))
	return b[4:end], b[end:], nil
}

// decompress returns exactly size bytes.
func decompress(codec format.CompressionCodec, page []byte, size int) (out []byte, err error) {
	if codec == format.Uncompressed || size == 0 {
		return page, nil
	}
	var stream io.Reader
	switch codec {
	case format.Snappy:
		if n, _ := s2.DecodedLen(page); n == size {
			out, err = s2.Decode(nil, page)
		}
	case format.Lz4Raw:
		out = make([]byte, size)
		n, bad := lz4.UncompressBlock(page, out)
		out, err = out[:max(n, 0)], bad
	case format.Gzip:
		stream, err = gzip.NewReader(bytes.NewReader(page))
	case format.Brotli:
		stream = brotli.NewReader(bytes.NewReader(page))
	case format.Zstd:
		var z *zstd.Decoder
		z, err = zstd.NewReader(bytes.NewReader(page), zstd.WithDecoderConcurrency(1), zstd.WithDecoderMaxWindow(uint64(max(size, 128<<20))))
		if err == nil {
			defer z.Close()
			stream = z
		}
	default:
		return nil, fmt.Errorf("the compression %v is not supported", codec)
	}
	if err == nil && stream != nil {
		out, err = io.ReadAll(io.LimitReader(stream, int64(size)))
	}
	if err != nil || len(out) != size {
		return nil, errDamaged
	}
	return out, nil
}
