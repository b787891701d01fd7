package parquet

import (
	"bytes"
	"encoding/binary"
	"io"
	"math/bits"
	"slices"
	"strings"

	"github.com/parquet-go/parquet-go"
	"github.com/parquet-go/parquet-go/encoding/rle"
	"github.com/parquet-go/parquet-go/encoding/thrift"
	"github.com/parquet-go/parquet-go/format"
)

// needsMending says whether parquet-go cannot be given a chunk as it is stored.
func (f *File) needsMending(chunk format.ColumnChunk) bool { return isLZ4(chunk) || f.isPadded(chunk) }

// isPadded tells the chunks whose pages may end in zeros. parquet-go takes those
// for surplus strings, and prints a warning that cannot be turned off.
func (f *File) isPadded(chunk format.ColumnChunk) bool {
	return chunk.MetaData.Type == format.ByteArray && strings.HasPrefix(f.Metadata().CreatedBy, "fastparquet")
}

// mended copies a row group to a file in memory, in which the chunks that need
// mending are unpacked and have no padding.
func (f *File) mended(group format.RowGroup) (parquet.RowGroup, error) {
	var out bytes.Buffer
	out.WriteString("PAR1")
	encoder := thrift.NewEncoder(new(thrift.CompactProtocol).NewWriter(&out))
	group.Columns, group.Ordinal = slices.Clone(group.Columns), 0
	for i, chunk := range group.Columns {
		start := int64(out.Len())
		err := f.eachPage(chunk.MetaData, func(header *format.PageHeader, stored *io.SectionReader) error {
			page, err := io.ReadAll(stored)
			if err == nil && f.needsMending(chunk) {
				page, err = f.mendPage(i, chunk, header, page)
			}
			if err == nil {
				err = encoder.Encode(header)
			}
			out.Write(page)
			return err
		})
		if err != nil {
			return nil, err
		}
		meta := &group.Columns[i].MetaData
		meta.DictionaryPageOffset, meta.DataPageOffset, meta.TotalCompressedSize = 0, start, int64(out.Len())-start
		if f.needsMending(chunk) {
			meta.Codec = format.Uncompressed
		}
	}
	start := out.Len()
	footer := format.FileMetaData{Schema: f.Metadata().Schema, NumRows: group.NumRows, RowGroups: []format.RowGroup{group}}
	if err := encoder.Encode(&footer); err != nil {
		return nil, err
	}
	whole := append(binary.LittleEndian.AppendUint32(out.Bytes(), uint32(out.Len()-start)), "PAR1"...)
	file, err := open(bytes.NewReader(whole), int64(len(whole)))
	if err != nil {
		return nil, err
	}
	return file.RowGroups()[0], nil
}

// mendPage returns the content of a page of the ith column, and makes its header describe that.
func (f *File) mendPage(i int, chunk format.ColumnChunk, header *format.PageHeader, page []byte) (_ []byte, err error) {
	if isLZ4(chunk) {
		page, err = unpackLZ4(header, page)
	} else {
		page, err = unpack(chunk.MetaData.Codec, header, page)
	}
	if v1 := header.DataPageHeader; err == nil && f.isPadded(chunk) && v1.Valid && v1.V.Encoding == format.Plain {
		page, err = f.unpadded(i, int(v1.V.NumValues), page)
	}
	header.CompressedPageSize, header.UncompressedPageSize, header.CRC = int32(len(page)), int32(len(page)), 0
	return page, err
}

// unpack returns a page's content, by one of parquet-go's codecs.
func unpack(codec format.CompressionCodec, header *format.PageHeader, page []byte) (_ []byte, err error) {
	defer blameFile(&err)
	v2 := header.DataPageHeaderV2.V
	if v2.IsCompressed.Valid && !v2.IsCompressed.V {
		return page, nil
	}
	levels := v2.RepetitionLevelsByteLength + v2.DefinitionLevelsByteLength
	values, err := parquet.LookupCompressionCodec(codec).Decode(make([]byte, 0, header.UncompressedPageSize), page[levels:])
	if levels > 0 {
		values = slices.Concat(page[:levels], values)
	}
	return values, err
}

// unpadded cuts a page of n plain strings or nulls after its last string. Each
// list of levels, and each string, follows its length.
func (f *File) unpadded(i, n int, page []byte) (_ []byte, err error) {
	defer blameFile(&err)
	rest := slices.Clip(page)
	next := func() (item []byte) {
		length := int(binary.LittleEndian.Uint32(rest))
		item, rest = rest[4:][:length], rest[4:][length:]
		return item
	}
	leaf, _ := f.Schema().Lookup(f.Schema().Columns()[i]...)
	if leaf.MaxRepetitionLevel > 0 {
		next()
	}
	if most := leaf.MaxDefinitionLevel; most > 0 {
		levels, err := (&rle.Encoding{BitWidth: bits.Len(uint(most))}).DecodeLevels(nil, next())
		if err != nil {
			return nil, err
		}
		n = bytes.Count(levels[:min(n, len(levels))], []byte{byte(most)})
	}
	for range n {
		next()
	}
	return page[:len(page)-len(rest)], nil
}
