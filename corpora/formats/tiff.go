package formats

import (
	"encoding/binary"
	"errors"
	"fmt"
	"io"
)

// A tiffPage is an image file directory, as in section 2 of TIFF 6.0. As an
// [io.ReaderAt] it is the file with this page first, which is all that a decoder reads.
type tiffPage struct {
	file        io.ReaderAt
	header      [8]byte // ends with the directory's offset
	orientation orientation
}

func (p tiffPage) ReadAt(b []byte, at int64) (int, error) {
	n, err := p.file.ReadAt(b, at)
	if 0 <= at && at < int64(len(p.header)) {
		copy(b[:n], p.header[at:])
	}
	return n, err
}

// tiffPages follows a file's chain of directories. With an error, it returns those
// before the break.
func tiffPages(file io.ReaderAt) (pages []tiffPage, err error) {
	const entrySize, orientationTag = 12, 274
	var header [8]byte
	if _, err := file.ReadAt(header[:], 0); err != nil {
		return nil, errCutShort
	}
	var order binary.ByteOrder = binary.LittleEndian
	if header[0] == 'M' {
		order = binary.BigEndian
	}
	seen := map[int64]bool{}
	for at := int64(order.Uint32(header[4:])); at != 0; at = int64(order.Uint32(header[4:])) {
		if seen[at] {
			return pages, errors.New("the image is damaged: its pages go in a circle")
		}
		seen[at] = true
		var count [2]byte
		_, _ = file.ReadAt(count[:], at) // If this fails, so does the next.
		entries := make([]byte, int(order.Uint16(count[:]))*entrySize+4)
		if n, _ := file.ReadAt(entries, at+2); n < len(entries) {
			return pages, fmt.Errorf("page %d: %w", len(pages)+1, errCutShort)
		}
		page := tiffPage{file: file, header: header}
		for ; len(entries) > entrySize; entries = entries[entrySize:] {
			if order.Uint16(entries) == orientationTag {
				page.orientation = orientation(order.Uint16(entries[8:]))
			}
		}
		pages = append(pages, page)
		copy(header[4:], entries)
	}
	return pages, nil
}
