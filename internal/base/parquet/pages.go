package parquet

import (
	"encoding/binary"
	"fmt"
	"io"
	"math/bits"
	"slices"
	"strings"

	"github.com/parquet-go/parquet-go"
	"github.com/parquet-go/parquet-go/encoding/rle"
	"github.com/parquet-go/parquet-go/format"
)

// valueSize is about the bytes that a value takes in memory, beside its text.
const valueSize = 8

// eachPage visits the header and the stored bytes of each page of a column chunk.
func (f *File) eachPage(chunk format.ColumnMetaData, visit func(*format.PageHeader, *io.SectionReader) error) error {
	at := chunk.DataPageOffset
	if chunk.DictionaryPageOffset != 0 {
		at = chunk.DictionaryPageOffset
	}
	if at < 0 || chunk.TotalCompressedSize < 0 || chunk.TotalCompressedSize > f.Size()-at {
		return errDamaged
	}
	for end := at + chunk.TotalCompressedSize; at < end; {
		header, length, err := f.readHeader(at, end)
		if err != nil {
			return err
		}
		at += length
		size := int64(header.CompressedPageSize)
		if size < 0 || size > end-at || header.UncompressedPageSize < 0 {
			return errDamaged
		}
		if err := visit(header, io.NewSectionReader(f, at, size)); err != nil {
			return err
		}
		at += size
	}
	return nil
}

// readHeader tries ever longer stretches, since a header's length is not stored.
func (f *File) readHeader(at, end int64) (*format.PageHeader, int64, error) {
	for length := int64(512); ; length *= 16 {
		b := make([]byte, min(length, end-at))
		if _, err := f.ReadAt(b, at); err != nil {
			return nil, 0, errDamaged
		}
		var header format.PageHeader
		n, err := decodeThrift(b, &header)
		if err == nil || int64(len(b)) < length {
			return &header, int64(n), err
		}
	}
}

// chunks returns the columns of the present row group that are to be read. It
// gives unpack the sizes that their pages claim, which parquet-go allocates unchecked.
func (f *File) chunks() (chunks []parquet.ColumnChunk, err error) {
	group := f.RowGroups()[f.group]
	for i, chunk := range group.ColumnChunks() {
		if f.Columns[i].Omit || group.NumRows() == 0 {
			continue
		}
		meta := f.Metadata().RowGroups[f.group].Columns[i].MetaData
		if meta.Codec == format.LZO {
			return nil, fmt.Errorf("the Parquet file's compression, %v, is not supported", meta.Codec)
		}
		padded := meta.Type == format.ByteArray && !f.Columns[i].List && f.byFastparquet()
		err := f.eachPage(meta, func(h *format.PageHeader, _ *io.SectionReader) error {
			padded = padded && h.DataPageHeader.Valid && h.DataPageHeader.V.Encoding == format.Plain
			values := max(h.DataPageHeader.V.NumValues, h.DataPageHeaderV2.V.NumValues, h.DictionaryPageHeader.V.NumValues)
			return f.unpack(int64(h.UncompressedPageSize) + valueSize*int64(values))
		})
		if err == nil && padded {
			chunk, err = f.paddedStrings(i, meta)
		}
		if err != nil {
			return nil, err
		}
		chunks = append(chunks, chunk)
	}
	return chunks, nil
}

func (f *File) byFastparquet() bool { return strings.HasPrefix(f.Metadata().CreatedBy, "fastparquet") }

// paddedStrings reads a chunk of plain strings whose pages end in zeros. parquet-go
// takes those for surplus strings, and prints a warning that cannot be turned off.
func (f *File) paddedStrings(i int, meta format.ColumnMetaData) (_ parquet.ColumnChunk, err error) {
	defer blameFile(&err)
	column, present := parquet.NewBuffer(f.Schema()).ColumnBuffers()[i], f.Columns[i].level
	return column, f.eachPage(meta, func(h *format.PageHeader, stored *io.SectionReader) error {
		page, err := io.ReadAll(stored)
		if err == nil {
			page, err = parquet.LookupCompressionCodec(meta.Codec).Decode(make([]byte, 0, h.UncompressedPageSize), page)
		}
		next := func() (item []byte) { // The levels, and each string, follow their length.
			length := binary.LittleEndian.Uint32(page)
			item, page = slices.Clip(page)[4:][:length], page[4:][length:]
			return item
		}
		levels := make([]byte, h.DataPageHeader.V.NumValues)
		if err == nil && present > 0 {
			levels, err = (&rle.Encoding{BitWidth: bits.Len(uint(present))}).DecodeLevels(nil, next())
		}
		for n := 0; err == nil && n < int(h.DataPageHeader.V.NumValues); n++ {
			v, level := parquet.NullValue(), int(levels[n])
			if level == present {
				v = parquet.ByteArrayValue(next())
			}
			_, err = column.WriteValues([]parquet.Value{v.Level(0, level, i)})
		}
		return err
	})
}
