package parquet

import (
	"fmt"
	"io"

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

// count gives unpack the sizes that a row group's pages claim, which parquet-go
// allocates unchecked.
func (f *File) count(group format.RowGroup) error {
	for _, chunk := range group.Columns {
		if codec := chunk.MetaData.Codec; codec == format.LZO {
			return fmt.Errorf("the Parquet file's compression, %v, is not supported", codec)
		}
		err := f.eachPage(chunk.MetaData, func(h *format.PageHeader, _ *io.SectionReader) error {
			values := max(h.DataPageHeader.V.NumValues, h.DataPageHeaderV2.V.NumValues, h.DictionaryPageHeader.V.NumValues)
			return f.unpack(int64(h.UncompressedPageSize) + valueSize*int64(values))
		})
		if err != nil {
			return err
		}
	}
	return nil
}
