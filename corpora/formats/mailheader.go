package formats

import (
	"bufio"
	"bytes"
	"errors"
	"io"
	"strings"

	"github.com/doccls/doccls/corpora"
)

// maxHeader is the size at which a header is taken to have ended. Mail servers
// refuse far smaller ones.
const maxHeader = 1 << 20

// isHeaderLine reports whether b starts with a field's name and a colon.
func isHeaderLine(b []byte) bool {
	for i, c := range b {
		if c == ':' {
			return i > 0
		}
		if !isLetter(c) && !isDigit(c) && c != '-' && c != '_' && c != '.' {
			break
		}
	}
	return false
}

// isUnusualField accepts all that RFC 5322 does: any printable ASCII in a name,
// and white space before the colon. That is too little to know a mail by.
func isUnusualField(b []byte) bool {
	name, _, ok := bytes.Cut(b, []byte(":"))
	name = bytes.TrimRight(name, " \t")
	return ok && len(name) > 0 && !bytes.ContainsFunc(name, func(r rune) bool { return r <= ' ' || r > '~' })
}

// asciiCompatible undoes what an editor can do to a saved message: a byte-order
// mark, UTF-16, or lines that end in CR alone.
func (x *extraction) asciiCompatible(r *bufio.Reader) (*bufio.Reader, error) {
	head, _ := r.Peek(len(utf8BOM))
	switch {
	case starts(head, "\xff\xfe"), starts(head, "\xfe\xff"):
		text, err := x.decodeAll(r, "")
		return bufio.NewReader(strings.NewReader(text)), err
	case starts(head, utf8BOM):
		_, err := r.Discard(len(utf8BOM))
		return r, err
	}
	return withLineFeeds(r), nil
}

// withLineFeeds reads a file whose lines end in CR alone as if they ended in LF.
func withLineFeeds(r *bufio.Reader) *bufio.Reader {
	if head, _ := r.Peek(1024); bytes.Count(head, []byte("\r")) > 1 && !bytes.Contains(head, []byte("\n")) {
		return bufio.NewReader(returnsAsFeeds{r})
	}
	return r
}

type returnsAsFeeds struct{ r io.Reader }

func (r returnsAsFeeds) Read(p []byte) (int, error) {
	n, err := r.r.Read(p)
	for i, c := range p[:n] {
		if c == '\r' {
			p[i] = '\n'
		}
	}
	return n, err
}

// A header is the fields of a message or of a part in order, unfolded but not decoded.
type header []corpora.Field

func (h header) get(name string) string {
	text, _ := corpora.Document{Fields: h}.Field(name)
	return text
}

// skipEnvelope passes over empty lines and an mbox's "From " line, before a header.
func skipEnvelope(r *bufio.Reader) {
	for {
		ahead, _ := r.Peek(1024)
		line, _, ended := bytes.Cut(ahead, []byte("\n"))
		line = bytes.TrimPrefix(line, []byte(">"))
		if !ended || len(bytes.TrimSpace(line)) > 0 && !isEnvelope(line) {
			return
		}
		_, _ = r.ReadSlice('\n')
	}
}

// readHeader, unlike net/mail, takes a line that is no field for the start of the body.
func readHeader(r *bufio.Reader) (h header, body io.Reader, err error) {
	var lines [][]byte
	body = r
	for size := 0; size < maxHeader && err == nil; {
		var line, more []byte
		for err = bufio.ErrBufferFull; errors.Is(err, bufio.ErrBufferFull) && len(line) < maxHeader; {
			more, err = r.ReadSlice('\n')
			line = append(line, more...)
		}
		size += len(line)
		field := bytes.TrimRight(line, "\r\n")
		if len(field) == 0 {
			break
		}
		if n := len(lines); n > 0 && (field[0] == ' ' || field[0] == '\t' || isUnfolded(field, lines[n-1])) {
			lines[n-1] = append(append(lines[n-1], ' '), bytes.TrimSpace(field)...)
		} else if isHeaderLine(field) || n > 0 && isUnusualField(field) {
			lines = append(lines, field)
		} else {
			body = io.MultiReader(bytes.NewReader(line), r)
			break
		}
	}
	if err != nil && !errors.Is(err, io.EOF) && !errors.Is(err, bufio.ErrBufferFull) {
		return nil, nil, err
	}
	for _, line := range lines {
		name, text, _ := strings.Cut(string(line), ":")
		h = append(h, corpora.Field{Name: strings.TrimRight(name, " \t"), Text: strings.TrimSpace(text)})
	}
	return h, body, nil
}

// isUnfolded reports whether a line goes on from the last though it is not
// indented, as a parameter after a semicolon or an encoded word.
func isUnfolded(line, last []byte) bool {
	return !isHeaderLine(line) && (bytes.HasSuffix(last, []byte(";")) && bytes.Contains(line, []byte("=")) || starts(line, "=?"))
}

// readPartHeader is readHeader for a part, whose text a script may have started
// straight after the boundary, even with a word and a colon.
func readPartHeader(r *bufio.Reader) (header, io.Reader, error) {
	ahead, _ := r.Peek(r.Size())
	for line := range bytes.Lines(ahead) {
		if startsFold(line, "content-") || startsFold(line, "mime-") || startsFold(line, "x-") {
			return readHeader(r)
		}
		if len(bytes.TrimSpace(line)) == 0 {
			break
		}
	}
	return nil, r, nil
}
