package source

import (
	"io"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"github.com/doccls/doccls/corpora/internal/charset"
	"github.com/doccls/doccls/internal/document"
)

// A copier hands a file's bytes to a writer as they are read, and turns
// offsets in the text that is made of them back into offsets in them.
type copier struct {
	limits Limits
	r      io.Reader
	w      io.Writer
	// ahead is how much has been read since the last row.
	ahead int64

	// decoder is nil unless the file is transcoded. It goes over the bytes a
	// second time, stopping at each offset that is asked for.
	decoder      transform.Transformer
	behind       []byte // what it has yet to go over
	text, stored int64  // how far it is
	scratch      []byte
	header       int64
}

// CopyTo has the bytes of a plain file written to w as they are read.
func (f *File) CopyTo(w io.Writer) {
	f.copier = &copier{limits: f.opener.Limits, r: f.Buffer, w: w, header: -1}
	if e := charset.Evident(f.Unread(), f.opener.Encoding); e != nil && e != unicode.UTF8 {
		f.copier.decoder, f.copier.scratch = e.NewDecoder(), make([]byte, bufferSize)
	}
	f.push(f.copier)
	f.fill()
}

func (c *copier) Read(p []byte) (int, error) {
	// The copy of a row is held until the row ends, so one that never does must be refused.
	if c.ahead > max(4*c.limits.MaxRow(), DefaultMaxText) {
		return 0, c.limits.ErrTooLong()
	}
	n, err := c.r.Read(p)
	c.ahead += int64(n)
	if c.decoder != nil {
		c.behind = append(c.behind, p[:n]...)
	}
	if _, err := c.w.Write(p[:n]); err != nil {
		return 0, err
	}
	return n, err
}

// Locate turns the offsets of the next row into those in the copy. The byte-order
// mark of UTF-16 or UTF-32 counts as header, since no row can be read without it;
// that of UTF-8 goes with the first line.
func (f *File) Locate(r *document.Record) {
	c := f.copier
	if c == nil || r.End == 0 {
		return
	}
	if c.header < 0 {
		c.header = c.offset(r.Header)
	}
	c.ahead, r.Header = 0, c.header
	r.Start = c.offset(r.Start)
	r.End = c.offset(r.End)
}

// offset must be asked in ascending order.
func (c *copier) offset(text int64) int64 {
	if c.decoder == nil {
		return text
	}
	for {
		// A decoder stops where the next character does not fit. Its error says no more than that.
		room := c.scratch[:min(int64(len(c.scratch)), text-c.text)]
		made, used, _ := c.decoder.Transform(room, c.behind, false)
		c.text, c.stored, c.behind = c.text+int64(made), c.stored+int64(used), c.behind[used:]
		switch {
		case c.text == text:
			return c.stored
		case used == 0: // The file ends in the middle of a character.
			return c.stored + int64(len(c.behind))
		}
	}
}
