package corpora

import (
	"archive/zip"
	"bytes"
	"errors"
	"io"
	"io/fs"
	"math"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/klauspost/compress/flate"
	"github.com/klauspost/compress/zstd"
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
		e, ok := c.inside(zipName(f), size)
		if !ok || f.Mode().IsDir() || strings.HasSuffix(f.Name, `\`) {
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
	if table, ok := soleTable(files); ok && named {
		table.id = c.id
		return table.with(s.named)
	}
	return s.sorted(c, files, named)
}

// zipName returns a member's path as old Windows tools meant it.
func zipName(f *zip.File) string {
	name := f.Name
	if !utf8.ValidString(name) {
		name = decodeAs(charmap.CodePage437, []byte(name))
	}
	return strings.ReplaceAll(name, `\`, "/")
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
func soleTable(files []entry) (entry, bool) {
	i := slices.IndexFunc(files, func(e entry) bool { return !isNotice(e.key) })
	if i < 0 || slices.ContainsFunc(files[i+1:], func(e entry) bool { return !isNotice(e.key) }) {
		return entry{}, false
	}
	return files[i], files[i].open != nil && layoutByName(files[i].name) != unknownLayout
}
