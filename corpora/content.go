package corpora

import (
	"bufio"
	"bytes"
	"compress/bzip2"
	"errors"
	"fmt"
	"io"
	"path"
	"slices"
	"strings"

	"github.com/klauspost/compress/gzip"
	"github.com/klauspost/compress/zstd"
)

const (
	unknownSize = -1
	headSize    = 4096 // how much of a file tells its format
	// maxZstdWindow is the most that the zstd command accepts unasked.
	maxZstdWindow = 128 << 20
)

// An entry is a file that is yet to be read.
type entry struct {
	id, key string
	name    string // slash-separated, for telling the format
	labels  []string
	size    int64
	depth   int     // how many containers lie around it
	budget  *budget // of the outermost, or nil
	open    func() (io.ReadCloser, error)

	// An entry with no open has been read already, with this result.
	text string
	err  error
}

// A content is an open file with its compression taken off. Its entry's name
// and size are those of what was inside.
type content struct {
	entry
	*buffer
	kind    kind
	exclude *Globs
	at      io.ReaderAt // the same bytes, where they can be read at any place
	packed  io.ReaderAt // the outermost file as it is stored, until lookAhead has read it
	closers []func()
	// transcoded says that the buffer holds UTF-8 made from a known encoding.
	transcoded bool
	// record is what is known of the row being read, and copier is nil without Reader.Copy.
	record Record
	copier *copier
}

// probe finds out what r holds. The caller closes the result, and then r.
func (s *scan) probe(e entry, r io.Reader) (*content, error) {
	c := &content{entry: e, exclude: s.Exclude}
	if c.budget == nil {
		c.budget = s.newBudget(e.size)
	}
	piped := e.size == unknownSize
	if !piped {
		c.at, _ = r.(io.ReaderAt)
		if e.budget == nil {
			c.packed = c.at
		}
	} else if e.depth == 0 {
		r = counted{r, &c.budget.packed}
	}
	c.push(r)
	for layer := 0; ; layer++ {
		head := s.head(c, piped)
		if err := c.failure(); err != nil && len(head) < headSize {
			c.close()
			return nil, err
		}
		c.kind = s.kindOf(c.name, head)
		if c.kind < gzipped {
			return c, nil
		}
		// The first layer is free, so that a .tar.gz counts as one container.
		if layer > 0 {
			c.depth++
		}
		err := s.errTooDeep()
		if c.depth < s.MaxDepth || layer == 0 {
			err = c.decompress()
		}
		if err != nil {
			c.close()
			return nil, err
		}
	}
}

// head returns the start of a file. On a pipe that carries a document a line,
// it does not wait beyond the first: the writer may be waiting for the answer.
func (s *scan) head(c *content, piped bool) []byte {
	if piped {
		head := c.peekBreak(headSize)
		if s.Lines || startsObject(head) {
			return head[:min(len(head), headSize)]
		}
	}
	head := c.peek(headSize)
	return head[:min(len(head), headSize)]
}

// push makes r, which may read from the present buffer, the content.
func (c *content) push(r io.Reader) {
	c.buffer = newBuffer(r)
	c.closers = append(c.closers, c.release)
}

func (c *content) close() {
	for _, end := range slices.Backward(c.closers) {
		end()
	}
}

// decompress takes off one layer.
func (c *content) decompress() error {
	var r io.Reader
	switch c.kind {
	case gzipped:
		z, err := gzip.NewReader(bufio.NewReaderSize(c.buffer, bufferSize))
		if err != nil {
			return damaged(err)
		}
		r = z
	case zstandard:
		z, err := zstd.NewReader(c.buffer, zstd.WithDecoderConcurrency(1), zstd.WithDecoderMaxWindow(maxZstdWindow))
		if err != nil {
			return damaged(err)
		}
		c.closers = append(c.closers, z.Close)
		r = z
	default:
		r = bzip2.NewReader(c.buffer)
	}
	c.push(metered{decompressed{r}, c.budget})
	c.at, c.size = nil, unknownSize
	c.name = unpackedName(c.name)
	return nil
}

// unpackedName returns a name without the ending of its compression.
func unpackedName(name string) string {
	switch ext := path.Ext(name); strings.ToLower(ext) {
	case ".gz", ".gzip", ".zst", ".zstd", ".bz2", ".tgz":
		return strings.TrimSuffix(name, ext)
	}
	return name
}

// A decompressed reader words a decompressor's errors for the user.
type decompressed struct{ io.Reader }

func (d decompressed) Read(p []byte) (int, error) {
	n, err := d.Reader.Read(p)
	if err != nil && !isEnd(err) {
		err = damaged(err)
	}
	return n, err
}

func damaged(err error) error {
	if errors.Is(err, io.ErrUnexpectedEOF) || errors.Is(err, io.EOF) {
		return errors.New("the file is cut short")
	}
	return fmt.Errorf("cannot unpack: %w", err)
}

// A kind is what a file's first bytes say that it is.
type kind int

const (
	plain kind = iota // none of the others; it may yet prove not to be text
	model
	tarArchive
	zipArchive
	oneDocument // this and the next two are read by Formats
	manyDocuments
	formatsTable
	gzipped // this and the rest are compression layers
	zstandard
	bzipped
)

func (s *scan) kindOf(name string, head []byte) kind {
	head = head[:min(len(head), headSize)]
	switch {
	case hasPrefix(head, "\x1f\x8b\x08"):
		return gzipped
	case hasPrefix(head, "\x28\xb5\x2f\xfd"), len(head) > 3 && head[0]&0xf0 == 0x50 && hasPrefix(head[1:], "\x2a\x4d\x18"):
		return zstandard
	case hasPrefix(head, "BZh") && len(head) > 4 && hasPrefix(head[4:], "1AY&SY"):
		return bzipped
	case hasPrefix(head, "\x89DOCCLS\n"):
		return model
	case isTar(name, head):
		return tarArchive
	}
	// Lines are lines, even if the first looks like a web page or a mail.
	if s.Formats != nil && (!s.Lines || notText(head, s.override) != nil) {
		switch s.Formats.Recognize(name, head) {
		case OneDocument:
			return oneDocument
		case ManyDocuments:
			return manyDocuments
		case Table:
			return formatsTable
		}
	}
	if (hasPrefix(head, "PK\x03\x04") || hasPrefix(head, "PK\x05\x06")) && !isOffice(name, head) {
		return zipArchive
	}
	return plain
}

// isTar knows an archive by its magic. The oldest ones, and empty ones, have
// only their name and their padding to show.
func isTar(name string, head []byte) bool {
	return len(head) >= 512 && (hasPrefix(head[257:], "ustar\x00") || hasPrefix(head[257:], "ustar  \x00") ||
		head[511] == 0 && extension(name) == ".tar")
}

// isOffice says whether a zip file is a document rather than an archive.
func isOffice(name string, head []byte) bool {
	switch extension(name) {
	case ".docx", ".xlsx", ".pptx", ".odt", ".ods", ".odp", ".epub":
		return true
	}
	first := head[min(len(head), 30):] // the first member's name
	return bytes.HasPrefix(first, []byte("[Content_Types].xml")) || bytes.HasPrefix(first, []byte("mimetypeapplication/"))
}

func extension(name string) string { return strings.ToLower(path.Ext(name)) }

func hasPrefix(b []byte, prefix string) bool {
	return len(b) >= len(prefix) && string(b[:len(prefix)]) == prefix
}
