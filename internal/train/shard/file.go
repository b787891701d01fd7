package shard

import (
	"cmp"
	"context"
	"encoding/binary"
	"errors"
	"os"
	"slices"
	"sync"

	"github.com/doccls/doccls/internal/base/alloc"
	"github.com/doccls/doccls/internal/base/atomicfile"
	"github.com/doccls/doccls/internal/base/setting"
)

// A scratch is a temporary file that only its owner can read. Where the system
// allows it, it has no name, so that it vanishes however the process ends.
type scratch struct {
	file  *os.File
	named bool
}

func newScratch() (*scratch, error) {
	file, err := os.CreateTemp("", "doccls-spill-*")
	if err != nil {
		return nil, spillError(err)
	}
	return &scratch{file, os.Remove(file.Name()) != nil}, nil
}

func (s *scratch) write(b []byte, at int64) error {
	_, err := s.file.WriteAt(b, at)
	return spillError(err)
}

func (s *scratch) read(b []byte, at int64) error {
	_, err := s.file.ReadAt(b, at)
	return spillError(err)
}

func (s *scratch) close() error {
	err := s.file.Close()
	if s.named {
		err = errors.Join(err, os.Remove(s.file.Name()))
	}
	return spillError(err)
}

func spillError(err error) error {
	if err == nil {
		return nil
	}
	return setting.Errorf("cannot keep the training data in %s: %w; set TMPDIR (TMP on Windows) to a folder with room, or raise %v",
		os.TempDir(), atomicfile.Cause(err), setting.Memory)
}

// A pieceFile holds one set. Each piece's header points to the piece before it
// with the same key, so memory holds one offset a key, however many pieces
// there are.
type pieceFile struct {
	*scratch
	mu   sync.Mutex
	end  int64
	last []int64 // by key: the offset past a header, or 0
}

// A header is the offset before, the group that made the piece, and its length.
const headerSize = 24

func newPieceFile() (*pieceFile, error) {
	s, err := newScratch()
	return &pieceFile{scratch: s}, err
}

// put appends a piece that the group source made. It is safe for concurrent use.
func (f *pieceFile) put(source int, p piece) error {
	f.mu.Lock()
	for len(f.last) <= p.key {
		f.last = append(f.last, 0)
	}
	at, before := f.end+headerSize, f.last[p.key]
	f.last[p.key], f.end = at, at+int64(len(p.bytes))
	f.mu.Unlock()
	order := binary.LittleEndian
	header := order.AppendUint64(order.AppendUint64(order.AppendUint64(nil, uint64(before)), uint64(source)), uint64(len(p.bytes)))
	if err := f.write(header, at-headerSize); err != nil {
		return err
	}
	return f.write(p.bytes, at)
}

// group yields a key's pieces by source, and each source's in the order made.
func (f *pieceFile) group(ctx context.Context, key int) pieces {
	type place struct{ source, at, size int64 }
	return func(yield func(piece, error) bool) {
		if key >= len(f.last) {
			return
		}
		var places []place
		b := make([]byte, headerSize)
		for at := f.last[key]; at != 0; at = int64(binary.LittleEndian.Uint64(b)) {
			if err := f.read(b, at-headerSize); err != nil {
				yield(piece{}, err)
				return
			}
			places = append(places, place{int64(binary.LittleEndian.Uint64(b[8:])), at, int64(binary.LittleEndian.Uint64(b[16:]))})
		}
		slices.SortFunc(places, func(a, b place) int { return cmp.Or(cmp.Compare(a.source, b.source), cmp.Compare(a.at, b.at)) })
		for _, p := range places {
			b = alloc.Resize(b, int(p.size))
			if err := cmp.Or(ctx.Err(), f.read(b, p.at)); !yield(piece{key, b}, err) || err != nil {
				return
			}
		}
	}
}
