package formats

import (
	"bufio"
	"bytes"
	"errors"
	"io"
	"mime"
	"net/url"
	"strings"
	"unicode/utf8"

	"github.com/doccls/doccls/corpora"
	"golang.org/x/text/encoding/htmlindex"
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

// readHeader returns a message's fields in order, unfolded but not decoded.
// Unlike net/mail, it takes a line that is no field for the start of the body.
func (x *extraction) readHeader(r *bufio.Reader) (header corpora.Document, body io.Reader, err error) {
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
		if len(lines) == 0 && (len(field) == 0 || isEnvelope(field)) {
			continue
		}
		if len(field) == 0 {
			break
		}
		if n := len(lines); n > 0 && (field[0] == ' ' || field[0] == '\t') {
			lines[n-1] = append(append(lines[n-1], ' '), bytes.TrimSpace(field)...)
		} else if isHeaderLine(field) || n > 0 && isUnusualField(field) {
			lines = append(lines, field)
		} else {
			body = io.MultiReader(bytes.NewReader(line), r)
			break
		}
	}
	if err != nil && !errors.Is(err, io.EOF) && !errors.Is(err, bufio.ErrBufferFull) {
		return header, nil, err
	}
	for _, line := range lines {
		name, text, _ := strings.Cut(string(line), ":")
		header.Fields = append(header.Fields, corpora.Field{Name: strings.TrimRight(name, " \t"), Text: strings.TrimSpace(text)})
	}
	return header, body, nil
}

// headerText decodes raw legacy bytes and the encoded words of RFC 2047. What
// cannot be decoded stays as it is written.
func (x *extraction) headerText(raw string) string {
	if !utf8.ValidString(raw) {
		if text, err := x.decode([]byte(raw), ""); err == nil {
			raw = text
		}
	}
	words := mime.WordDecoder{CharsetReader: func(charset string, r io.Reader) (io.Reader, error) {
		charset, _, _ = strings.Cut(charset, "*") // a language may follow
		e, err := htmlindex.Get(charset)
		if err != nil {
			return r, nil
		}
		return e.NewDecoder().Reader(r), nil
	}}
	if text, err := words.DecodeHeader(raw); err == nil {
		raw = text
	}
	return strings.ToValidUTF8(raw, "\uFFFD")
}

// percentDecoded reads RFC 2231's charset'language'value in a charset that
// package mime does not know.
func percentDecoded(value string) string {
	parts := strings.SplitN(strings.Trim(value, "\" \t"), "'", 3)
	text, err := url.PathUnescape(parts[len(parts)-1])
	if err != nil {
		return value
	}
	if e, err := htmlindex.Get(parts[0]); err == nil {
		text, _ = e.NewDecoder().String(text)
	}
	return text
}
