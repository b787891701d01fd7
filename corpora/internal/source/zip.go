package source

import (
	"archive/zip"
	"bytes"
	"encoding/binary"
	"errors"
	"hash/crc32"
	"io"
	"io/fs"
	"math"
	"strings"

	"github.com/klauspost/compress/flate"
	"github.com/klauspost/compress/zstd"
	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/charmap"
)

func (f *File) zipMembers() (files []Entry, err error) {
	// The directory is at the end, so a stream has to be stored first.
	stored := f.Stored
	if stored == nil {
		if all := f.Peek(smallMember); IsEnd(f.err) {
			stored = io.NewSectionReader(bytes.NewReader(all), 0, int64(len(all)))
		} else if stored, err = f.newSpool().add(f); err != nil {
			return nil, err
		}
	}
	z, err := zip.NewReader(stored, stored.Size())
	if err != nil && !errors.Is(err, zip.ErrInsecurePath) {
		return nil, Damaged(err)
	}
	z.RegisterDecompressor(zip.Deflate, flate.NewReader)
	z.RegisterDecompressor(zstd.ZipMethodWinZip, zstd.ZipDecompressor())

	for _, m := range z.File {
		// archive/zip holds each member to the size that it claims.
		name := f.zipName(m)
		if isTableLog(name) {
			return nil, errVersioned
		}
		e, ok := f.member(name, int64(min(m.UncompressedSize64, math.MaxInt64)))
		if !ok || m.Mode().IsDir() || strings.HasSuffix(name, "/") {
			continue
		}
		if err := f.budget.spend(e.size); err != nil {
			return nil, err
		}
		switch {
		case m.Flags&1 != 0:
			e.Err = errors.New("locked with a password")
		case m.Mode()&fs.ModeSymlink == 0:
			e.open = func() (io.Reader, error) { return m.Open() }
		case linksBack(e.Key, zipLink(m)):
			continue
		default:
			e.Err = errLink
		}
		files = append(files, e)
	}
	return files, nil
}

// zipName returns a member's path, as Windows tools meant it too.
func (f *File) zipName(m *zip.File) string {
	name, ok := unicodePath(m)
	if !ok {
		given := f.opener.Encoding
		const msDOS, ntfs = 0, 11
		if system := m.CreatorVersion >> 8; system == msDOS || system == ntfs {
			given = consoleEncoding(given)
		}
		name = f.memberName(m.Name, given, charmap.CodePage437)
	}
	return strings.ReplaceAll(name, `\`, "/")
}

// consoleEncoding returns the OEM code page in which Windows names a zip's
// members, where its text files are in e.
func consoleEncoding(e encoding.Encoding) encoding.Encoding {
	switch e {
	case charmap.Windows1250:
		return charmap.CodePage852
	case charmap.Windows1251:
		return charmap.CodePage866
	case charmap.Windows1252:
		return charmap.CodePage850
	}
	return e
}

// unicodePath returns the name in Info-ZIP's Unicode Path field (APPNOTE 4.6.9),
// which holds a version, the checksum of the name that it stands for, and UTF-8.
func unicodePath(f *zip.File) (string, bool) {
	le := binary.LittleEndian
	for extra := f.Extra; len(extra) >= 4; {
		end := min(4+int(le.Uint16(extra[2:])), len(extra))
		field := extra[4:end]
		if le.Uint16(extra) == 0x7075 && len(field) > 5 && field[0] == 1 {
			return string(field[5:]), le.Uint32(field[1:]) == crc32.ChecksumIEEE([]byte(f.Name))
		}
		extra = extra[end:]
	}
	return "", false
}

// zipLink returns a symbolic link's target, or "/" if it cannot be read.
func zipLink(f *zip.File) string {
	r, err := f.Open()
	if err != nil {
		return "/"
	}
	defer r.Close() //nolint:errcheck // It was only read.
	target, err := io.ReadAll(io.LimitReader(r, HeadSize))
	if err != nil {
		return "/"
	}
	return string(target)
}
