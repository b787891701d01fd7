package parquet

import (
	"bytes"
	"encoding/binary"
	"io"
	"slices"

	"github.com/parquet-go/parquet-go"
	"github.com/parquet-go/parquet-go/encoding/thrift"
	"github.com/parquet-go/parquet-go/format"
	"github.com/pierrec/lz4/v4"
)

func isLZ4(chunk format.ColumnChunk) bool {
	return chunk.MetaData.Codec == format.Lz4 || chunk.MetaData.Codec == format.Lz4Raw
}

// withoutLZ4 copies a row group to a file in memory, with its LZ4 pages unpacked.
// parquet-go lacks the older LZ4 codec, and on a damaged page of the newer it
// doubles its buffer without end.
func (f *File) withoutLZ4(group format.RowGroup) (parquet.RowGroup, error) {
	var out bytes.Buffer
	out.WriteString("PAR1")
	encoder := thrift.NewEncoder(new(thrift.CompactProtocol).NewWriter(&out))
	group.Columns, group.Ordinal = slices.Clone(group.Columns), 0
	for i, chunk := range group.Columns {
		start := int64(out.Len())
		err := f.eachPage(chunk.MetaData, func(header *format.PageHeader, stored *io.SectionReader) error {
			page, err := io.ReadAll(stored)
			if err == nil && isLZ4(chunk) {
				page, err = unpackPage(header, page)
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
		if isLZ4(chunk) {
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

// unpackPage returns a page's content, and makes its header describe that.
func unpackPage(header *format.PageHeader, page []byte) ([]byte, error) {
	v2 := header.DataPageHeaderV2.V
	levels := int(v2.RepetitionLevelsByteLength) + int(v2.DefinitionLevelsByteLength) // are never compressed
	if v2.IsCompressed.Valid && !v2.IsCompressed.V {
		return page, nil
	}
	out := make([]byte, header.UncompressedPageSize)
	if levels < 0 || levels > min(len(page), len(out)) {
		return nil, errDamaged
	}
	copy(out, page[:levels])
	if !unpackHadoop(page[levels:], out[levels:]) && !unpackBlock(page[levels:], out[levels:]) {
		return nil, errDamaged
	}
	header.CompressedPageSize, header.CRC = header.UncompressedPageSize, 0
	return out, nil
}

// unpackBlock reports whether a bare LZ4 block filled out. That is LZ4_RAW, and
// what fastparquet writes as LZ4.
func unpackBlock(block, out []byte) bool {
	n, err := lz4.UncompressBlock(block, out)
	return err == nil && n == len(out)
}

// unpackHadoop is unpackBlock for Spark's LZ4, in which each block follows its
// unpacked and its packed size.
func unpackHadoop(frames, out []byte) bool {
	for len(frames) >= 8 {
		size, packed := int64(binary.BigEndian.Uint32(frames)), int64(binary.BigEndian.Uint32(frames[4:]))
		frames = frames[8:]
		if size > int64(len(out)) || packed > int64(len(frames)) || !unpackBlock(frames[:packed], out[:size]) {
			return false
		}
		frames, out = frames[packed:], out[size:]
	}
	return len(out) == 0
}
