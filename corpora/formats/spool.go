package formats

import (
	"bytes"
	"io"
	"math"
	"os"
)

// maxInMemory is the most of a file that is held in memory.
const maxInMemory = 32 << 20

// A spooledFile gives random access to what arrived as a stream.
type spooledFile struct {
	*io.SectionReader
	bytes []byte   // the content, if it is in memory
	disk  *os.File // else where it is
}

// storedOrSpool reads a file where it lies, if it can.
func (x *extraction) storedOrSpool(stored *io.SectionReader, r io.Reader) (spooledFile, error) {
	if stored != nil && stored.Size() <= x.maxUnpacked {
		return spooledFile{SectionReader: stored}, nil
	}
	return x.spool(r)
}

// spool reads r to its end. No file may be larger than what may be unpacked.
func (x *extraction) spool(r io.Reader) (spooledFile, error) {
	r = io.LimitReader(r, min(x.maxUnpacked, math.MaxInt64-1)+1)
	start, err := io.ReadAll(io.LimitReader(r, x.set.inMemory))
	if err != nil {
		return spooledFile{}, err
	}
	size := int64(len(start))
	file := spooledFile{SectionReader: io.NewSectionReader(bytes.NewReader(start), 0, size), bytes: start}
	if size == x.set.inMemory {
		disk, err := os.CreateTemp("", "doccls-")
		if err != nil {
			return spooledFile{}, err
		}
		// Where an open file can lose its name, nothing outlives a crash.
		_ = os.Remove(disk.Name())
		file = spooledFile{disk: disk}
		if size, err = io.Copy(disk, io.MultiReader(bytes.NewReader(start), r)); err != nil {
			file.close()
			return spooledFile{}, err
		}
		file.SectionReader = io.NewSectionReader(disk, 0, size)
	}
	if size > x.maxUnpacked {
		file.close()
		return spooledFile{}, x.tooLarge()
	}
	return file, nil
}

// fromStart returns a new reader of the whole file.
func (f spooledFile) fromStart() *io.SectionReader { return io.NewSectionReader(f, 0, f.Size()) }

func (f spooledFile) close() {
	if f.disk != nil {
		_ = f.disk.Close()
		_ = os.Remove(f.disk.Name())
	}
}
