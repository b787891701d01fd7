package encoder

import (
	"context"
	"encoding/binary"
	"errors"
	"fmt"
	"hash/crc32"
	"io"
	"os"
	"slices"

	"github.com/doccls/doccls/internal/base/alloc"
	"github.com/doccls/doccls/internal/base/parallel"
)

// blockBytes is part of the definition of a checksum, which models store.
const blockBytes = 4096

// A checkedFile gives only the bytes that it held when it was summed.
//
// It is read, not mapped, so a file that is cut or changed gives an error and
// not a crash or a wrong vector, and its pages never count as the process's.
// CRC-32C finds damage and mix-ups at the speed of memory, where SHA-256 would
// cost each run up to a second. It is no defence against a forger.
type checkedFile struct {
	*os.File
	size  int64
	sums  []byte // the CRC-32C of each block, little-endian
	table *crc32.Table
}

func openChecked(path string) (*checkedFile, error) {
	info, err := os.Stat(path)
	if err != nil {
		return nil, err
	}
	file, err := os.Open(path)
	return &checkedFile{File: file, size: info.Size(), table: crc32.MakeTable(crc32.Castagnoli)}, err
}

// sum reads the whole file. It comes before any read.
func (f *checkedFile) sum(ctx context.Context) error {
	const runBytes = 32 * blockBytes
	f.sums = make([]byte, (f.size+blockBytes-1)/blockBytes*4)
	buffers := make([][]byte, min(parallel.Threads(0), 8))
	return parallel.For(ctx, len(buffers), int((f.size+runBytes-1)/runBytes), func(worker, run int) error {
		from := int64(run) * runBytes
		return f.blocks(from, from+runBytes, &buffers[worker], func(slot []byte, sum uint32) bool {
			binary.LittleEndian.PutUint32(slot, sum)
			return true
		})
	})
}

// read returns n bytes that lie inside the file, in the buffer's memory.
func (f *checkedFile) read(offset, n int64, buffer *[]byte) ([]byte, error) {
	from, to := offset/blockBytes*blockBytes, (offset+n+blockBytes-1)/blockBytes*blockBytes
	if err := f.blocks(from, to, buffer, func(slot []byte, sum uint32) bool { return binary.LittleEndian.Uint32(slot) == sum }); err != nil {
		return nil, err
	}
	return (*buffer)[offset-from:][:n], nil
}

// blocks reads whole blocks into the buffer, and has each one's sum accepted beside its slot in f.sums.
func (f *checkedFile) blocks(from, to int64, buffer *[]byte, accept func(slot []byte, sum uint32) bool) error {
	*buffer = alloc.Resize(*buffer, int(min(to, f.size)-from))
	_, err := f.ReadAt(*buffer, from)
	cut := errors.Is(err, io.EOF)
	if err != nil && !cut {
		return err
	}
	slots := f.sums[from/blockBytes*4:]
	for block := range slices.Chunk(*buffer, blockBytes) {
		if cut || !accept(slots, crc32.Checksum(block, f.table)) {
			return fmt.Errorf("%s changed while it was in use; restore it, and start again", f.Name())
		}
		slots = slots[4:]
	}
	return nil
}
