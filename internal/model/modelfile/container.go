// Package modelfile writes and reads the model format that
// docs/model-format.md describes.
package modelfile

import (
	"bytes"
	"encoding/binary"
	"fmt"
	"hash/crc32"
)

const (
	// Magic starts every model. Its first and last bytes show up a transfer as text.
	Magic = "\x89DOCCLS\n"
	// Version is the newest format, and the one that is written.
	Version = 1

	headerSize  = 24 // magic, version, length of the file
	sectionSize = 16 // tag, flags, length of the contents
	trailerSize = 8  // checksum
	// required marks a section that a reader must understand.
	required = 1
)

type section struct {
	tag      string // four letters
	flags    uint32
	contents []byte // a multiple of 8 bytes
}

func checksum(b []byte) uint64 {
	return uint64(crc32.Checksum(b, crc32.MakeTable(crc32.Castagnoli)))
}

func join(sections []section) []byte {
	size := headerSize + trailerSize
	for _, s := range sections {
		size += sectionSize + len(s.contents)
	}
	order := binary.LittleEndian
	b := append(make([]byte, 0, size), Magic...)
	b = order.AppendUint64(order.AppendUint64(b, Version), uint64(size))
	for _, s := range sections {
		b = order.AppendUint64(order.AppendUint32(append(b, s.tag...), s.flags), uint64(len(s.contents)))
		b = append(b, s.contents...)
	}
	return order.AppendUint64(b, checksum(b))
}

// CheckHeader returns an error unless head, the start of a file of the given
// size, is the start of a whole model that this release can read.
func CheckHeader(head []byte, size int64) error {
	switch {
	case size == 0:
		return fmt.Errorf("%w: the file is empty", ErrNotModel)
	case !bytes.HasPrefix([]byte(Magic), head[:min(len(head), len(Magic))]):
		return ErrNotModel
	case len(head) < headerSize || size < headerSize+trailerSize:
		return truncatedError{fmt.Sprintf("it has only %d bytes", size)}
	}
	version, length := binary.LittleEndian.Uint64(head[8:]), binary.LittleEndian.Uint64(head[16:])
	switch {
	case version > Version:
		return fmt.Errorf("the model has format version %d, and this release reads up to %d: %w, or damaged", version, Version, ErrNewer)
	case version == 0:
		return fmt.Errorf("%w: its format version is 0", ErrDamaged)
	case length > uint64(size):
		return truncatedError{fmt.Sprintf("it has %d of its %d bytes", size, length)}
	case length < uint64(size):
		return fmt.Errorf("%w: it has %d bytes in place of %d", ErrDamaged, size, length)
	}
	return nil
}

// split checks the file as a whole and returns its sections, which share b.
func split(b []byte) ([]section, error) {
	if err := CheckHeader(b, int64(len(b))); err != nil {
		return nil, err
	}
	end := len(b) - trailerSize
	if checksum(b[:end]) != binary.LittleEndian.Uint64(b[end:]) {
		return nil, fmt.Errorf("%w: its checksum does not match", ErrDamaged)
	}
	var sections []section
	for rest := b[headerSize:end]; len(rest) > 0; {
		if len(rest) < sectionSize {
			return nil, fmt.Errorf("%w: it ends inside a section's header", ErrDamaged)
		}
		tag, flags, length := string(rest[:4]), binary.LittleEndian.Uint32(rest[4:]), binary.LittleEndian.Uint64(rest[8:])
		if rest = rest[sectionSize:]; length > uint64(len(rest)) || length%8 != 0 {
			return nil, fmt.Errorf("%w: section %q has the false length %d", ErrDamaged, tag, length)
		}
		sections, rest = append(sections, section{tag, flags, rest[:length]}), rest[length:]
	}
	return sections, nil
}

// VersionOf returns the format version of a model that Decode has accepted.
func VersionOf(b []byte) int { return int(binary.LittleEndian.Uint64(b[len(Magic):])) }
