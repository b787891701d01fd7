package corpora

import (
	"archive/zip"
	"bytes"
	"encoding/binary"
	"errors"
	"hash/crc32"
	"io"
	"io/fs"
	"math"
	"slices"
	"strings"

	"github.com/klauspost/compress/flate"
	"github.com/klauspost/compress/zstd"
	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/charmap"
)

func (s *scan) zip(c *content, named bool) error {
	// The directory is at the end, so a stream has to be stored first.
	at, size := c.at, c.size
	if at == nil {
		if all := c.peek(smallMember); isEnd(c.buffer.err) {
			at, size = bytes.NewReader(all), int64(len(all))
		} else {
			var stored spool
			defer stored.close()
			if err := stored.add(c.buffer); err != nil {
				return err
			}
			at, size = stored.file, stored.size
		}
	}
	z, err := zip.NewReader(at, size)
	if err != nil && !errors.Is(err, zip.ErrInsecurePath) {
		return damaged(err)
	}
	z.RegisterDecompressor(zip.Deflate, flate.NewReader)
	z.RegisterDecompressor(zstd.ZipMethodWinZip, zstd.ZipDecompressor())

	var files []entry
	for _, f := range z.File {
		// archive/zip holds each member to the size that it claims.
		size := int64(min(f.UncompressedSize64, math.MaxInt64))
		name := s.zipName(c.id, f)
		e, ok := c.inside(name, size)
		if !ok || f.Mode().IsDir() || strings.HasSuffix(name, "/") {
			continue
		}
		if err := c.budget.spend(size); err != nil {
			return err
		}
		switch {
		case f.Flags&1 != 0:
			e.err = errors.New("locked with a password")
		case f.Mode()&fs.ModeSymlink != 0:
			if linksBack(e.key, zipLink(f)) {
				continue
			}
			e.err = errLink
		default:
			e.open = f.Open
		}
		files = append(files, e)
	}
	if table, ok := s.soleTable(files); ok && named {
		table.id = c.id
		err := table.with(s.named)
		// A workbook with no text column, such as an invoice, is a document like any other.
		_, isNoTable := errors.AsType[missingColumn](err)
		if !isNoTable || !s.Unlabelled || layoutByName(table.name) != unknownLayout {
			return err
		}
	}
	return s.sorted(c, files, named)
}

// zipName returns a member's path, as Windows tools meant it too.
func (s *scan) zipName(id string, f *zip.File) string {
	name, ok := unicodePath(f)
	if !ok {
		given := s.override
		const msDOS, ntfs = 0, 11
		if system := f.CreatorVersion >> 8; system == msDOS || system == ntfs {
			given = consoleEncoding(given)
		}
		name = s.storedName(id, f.Name, given, charmap.CodePage437)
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
	target, err := io.ReadAll(io.LimitReader(r, headSize))
	if err != nil {
		return "/"
	}
	return string(target)
}

// soleTable finds the table in an archive that only serves to compress it.
func (s *scan) soleTable(files []entry) (entry, bool) {
	i := slices.IndexFunc(files, func(e entry) bool { return !isNotice(e.key) })
	if i < 0 || slices.ContainsFunc(files[i+1:], func(e entry) bool { return !isNotice(e.key) }) {
		return entry{}, false
	}
	isRich := s.Formats != nil && slices.Contains([]string{".xlsx", ".xlsm", ".parquet"}, extension(files[i].name))
	return files[i], files[i].open != nil && (isRich || layoutByName(files[i].name) != unknownLayout)
}
