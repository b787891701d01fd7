package parquet

import (
	"encoding/binary"

	"github.com/parquet-go/parquet-go/format"
	"github.com/pierrec/lz4/v4"
)

// isLZ4 tells the chunks that parquet-go must not unpack. It lacks the older LZ4
// codec, and on a damaged page of the newer it doubles its buffer without end.
func isLZ4(chunk format.ColumnChunk) bool {
	return chunk.MetaData.Codec == format.Lz4 || chunk.MetaData.Codec == format.Lz4Raw
}

// unpackLZ4 returns a page's content.
func unpackLZ4(header *format.PageHeader, page []byte) ([]byte, error) {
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
