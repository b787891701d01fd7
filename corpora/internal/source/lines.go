package source

import (
	"bytes"
	"errors"
	"fmt"
	"unicode/utf8"

	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/unicode"

	"github.com/doccls/doccls/corpora/internal/charset"
)

// Lines cuts a stream into lines of UTF-8, and returns each as soon as
// its end has been read.
//
// LF and CRLF end a line. CR alone does so only if the first line ends that
// way, so that a stray CR in a line of a Unix file does not make two of it.
type Lines struct {
	// Number is that of the line last returned.
	Number int

	file  *File
	b     *Buffer
	limit int64
	start int64 // the offset of the last line

	onlyLF  bool // the first line has ended, and not in CR alone
	anyCR   bool // the first line has ended in CR alone
	afterCR bool // the last line ended in CR, and an LF may follow
	tooLong bool // the rest of the last line has yet to be dropped

	legacy encoding.Encoding // of lines that are not UTF-8, once one has been met
}

// A BadRow is a fault in one line or row; those after it can be read.
type BadRow struct {
	Line int // 0 where rows are not lines
	Err  error
}

func (b *BadRow) Error() string {
	if b.Line == 0 {
		return b.Err.Error()
	}
	return fmt.Sprintf("line %d: %v", b.Line, b.Err)
}

func (b *BadRow) Unwrap() error { return b.Err }

// IsBadRow reports whether err is a [*BadRow].
func IsBadRow(err error) bool {
	_, ok := errors.AsType[*BadRow](err)
	return ok
}

// Lines returns the file's lines, after [File.AsText]. Each may have limit bytes.
func (f *File) Lines(limit int64) *Lines {
	l := &Lines{file: f, b: f.Buffer, limit: limit}
	if f.transcoded {
		l.legacy = unicode.UTF8
	}
	return l
}

// Next returns a line without its end, valid until the next call. The error is
// a bad row for a line over the limit, and io.EOF after the last.
func (l *Lines) Next() ([]byte, error) {
	if err := l.finishLine(); err != nil {
		return nil, err
	}
	if l.Number > 0 {
		l.start = l.b.offset()
	}
	for seen := 0; ; {
		line, ended := l.cut(seen)
		seen = len(line)
		// One more byte may be the CR of a CRLF.
		if int64(seen) > l.limit && (ended || int64(seen) > l.limit+1) {
			l.Number++
			l.tooLong = !ended
			return nil, &BadRow{l.Number, l.file.opener.ErrTooLong()}
		}
		if !ended {
			if l.b.fill() {
				continue
			}
			if line = l.b.Unread(); len(line) == 0 || l.b.Failure() != nil {
				return nil, l.b.err
			}
			l.b.pos += len(line)
			line = bytes.TrimSuffix(line, []byte("\r"))
		}
		l.Number++
		return l.Decode(line), nil
	}
}

// finishLine takes what is left of the last line, which may mean waiting for it.
func (l *Lines) finishLine() error {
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
		if next := l.b.Peek(1); len(next) > 0 && next[0] == '\n' {
			l.b.pos++
			l.onlyLF = !l.anyCR
		} else {
			l.anyCR = true
		}
	}
	return nil
}

// Span returns the offsets of the last line with its end, if the file is being
// copied. The line is no longer valid afterwards.
func (l *Lines) Span() (start, end int64) {
	if l.file.copier == nil {
		return 0, 0
	}
	_ = l.finishLine() // The next line meets the error again.
	return l.start, l.b.offset()
}

// cut takes a line off the buffer, whose first seen bytes hold no line end. If
// there is no whole line it returns what there is, and takes nothing.
func (l *Lines) cut(seen int) (line []byte, ended bool) {
	data := l.b.Unread()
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

// Decode returns a piece of the file as UTF-8.
func (l *Lines) Decode(line []byte) []byte {
	if HasPrefix(line, ByteOrderMark) { // Files that were joined keep theirs.
		line = line[len(ByteOrderMark):]
	}
	if utf8.Valid(line) {
		return line
	}
	if l.legacy == nil {
		// One line says little, so the guess also sees what has been read ahead.
		ahead := l.b.Unread()
		l.legacy = l.file.assume("the text", charset.Guess(append(bytes.Clone(line), ahead[:min(len(ahead), 4*HeadSize)]...)))
	}
	return []byte(charset.Decode(l.legacy, line))
}
