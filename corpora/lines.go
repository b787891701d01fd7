package corpora

import (
	"bytes"
	"unicode/utf8"

	"golang.org/x/text/encoding"

	"github.com/doccls/doccls/corpora/internal/charset"
)

// A lineReader cuts a stream into lines of UTF-8, and returns each as soon as
// its end has been read.
//
// LF and CRLF end a line. CR alone does so only if the first line ends that
// way, so that a stray CR in a line of a Unix file does not make two of it.
type lineReader struct {
	s      *scan
	id     string
	b      *buffer
	limit  int64
	number int   // of the line last returned
	start  int64 // its offset

	onlyLF  bool // the first line has ended, and not in CR alone
	anyCR   bool // the first line has ended in CR alone
	afterCR bool // the last line ended in CR, and an LF may follow
	tooLong bool // the rest of the last line has yet to be dropped

	legacy encoding.Encoding // of lines that are not UTF-8, once one has been met
}

func (s *scan) newLineReader(c *content, limit int64) *lineReader {
	l := &lineReader{s: s, id: c.id, b: c.buffer, limit: limit}
	if c.transcoded {
		l.legacy = utf8Encoding
	}
	return l
}

// next returns a line without its end, valid until the next call. The error is
// a bad row for a line over the limit, and io.EOF after the last.
func (l *lineReader) next() ([]byte, error) {
	if err := l.finishLine(); err != nil {
		return nil, err
	}
	if l.number > 0 {
		l.start = l.b.offset()
	}
	for seen := 0; ; {
		line, ended := l.cut(seen)
		seen = len(line)
		// One more byte may be the CR of a CRLF.
		if int64(seen) > l.limit && (ended || int64(seen) > l.limit+1) {
			l.number++
			l.tooLong = !ended
			return nil, &badRow{l.number, l.s.errTooLong()}
		}
		if !ended {
			if l.b.fill() {
				continue
			}
			if line = l.b.unread(); len(line) == 0 || l.b.failure() != nil {
				return nil, l.b.err
			}
			l.b.pos += len(line)
			line = bytes.TrimSuffix(line, []byte("\r"))
		}
		l.number++
		return l.decode(line), nil
	}
}

// finishLine takes what is left of the last line, which may mean waiting for it.
func (l *lineReader) finishLine() error {
	for l.tooLong {
		_, ended := l.cut(0)
		if l.tooLong = !ended; !ended {
			if l.b.pos = len(l.b.data); !l.b.fill() {
				return l.b.err
			}
		}
	}
	if l.afterCR {
		l.afterCR = false
		if next := l.b.peek(1); len(next) > 0 && next[0] == '\n' {
			l.b.pos++
			l.onlyLF = !l.anyCR
		} else {
			l.anyCR = true
		}
	}
	return nil
}

// span returns the offsets of the last line with its end, if Reader.Copy needs
// them. The line is no longer valid afterwards.
func (l *lineReader) span() (start, end int64) {
	if l.s.Copy == nil {
		return 0, 0
	}
	_ = l.finishLine() // The next line meets the error again.
	return l.start, l.b.offset()
}

// cut takes a line off the buffer, whose first seen bytes hold no line end. If
// there is no whole line it returns what there is, and takes nothing.
func (l *lineReader) cut(seen int) (line []byte, ended bool) {
	data := l.b.unread()
	var i int
	if l.onlyLF {
		i = bytes.IndexByte(data[seen:], '\n')
	} else {
		i = bytes.IndexAny(data[seen:], "\r\n")
	}
	if i < 0 {
		return data, false
	}
	i += seen
	l.b.pos += i + 1
	if l.afterCR = data[i] == '\r'; !l.afterCR {
		l.onlyLF = !l.anyCR
	}
	if i > 0 && data[i-1] == '\r' {
		i--
	}
	return data[:i], true
}

func (l *lineReader) decode(line []byte) []byte {
	if hasPrefix(line, byteOrderMark) { // Files that were joined keep theirs.
		line = line[len(byteOrderMark):]
	}
	if utf8.Valid(line) {
		return line
	}
	if l.legacy == nil {
		// One line says little, so the guess also sees what has been read ahead.
		ahead := l.b.unread()
		l.legacy = l.s.guess(l.id, append(bytes.Clone(line), ahead[:min(len(ahead), 4*headSize)]...))
	}
	return []byte(charset.Decode(l.legacy, line))
}
