package formats

import (
	"bufio"
	"bytes"
	"errors"
	"io"
	"unicode"
)

// multipart adds each part, or of alternatives the one that says most. It does
// not use mime/multipart, which gives up at a part with a faulty header.
func (x *extraction) multipart(p mimePart, nesting int) error {
	defaultType := "text/plain"
	if p.mediaType == "multipart/digest" {
		defaultType = "message/rfc822"
	}
	parts := &partReader{delimiter: "--" + p.boundary}
	parts.r, parts.fill = bufio.NewReader(p.body), parts.nextLine
	preamble, err := x.readAll(parts)
	switch {
	case err != nil:
		return err
	case !parts.followed && x.depth == 1 && nesting == 1:
		return errors.New("the mail is damaged: it has none of the parts that its header announces")
	case !parts.followed: // such as the start of a returned mail
		return x.plain(bytes.NewReader(preamble), p.charset)
	}
	choice, content := alternatives{start: len(x.text.bytes)}, bufio.NewReader(nil)
	for n := 0; !x.text.full && parts.next(); n++ {
		content.Reset(parts)
		h, body, err := readPartHeader(content)
		if err != nil {
			return err
		}
		part, end := x.newMIMEPart(h, body, defaultType, p.headerCharset), len(x.text.bytes)
		if n == 0 {
			err = x.mimePart(part, nesting)
		} else {
			err = x.optional(part.mediaType, func() error { return x.mimePart(part, nesting) })
		}
		if err != nil {
			return err
		}
		if p.mediaType == "multipart/alternative" {
			x.text.bytes = choice.keepBetter(x.text.bytes, end, part.mediaType)
		}
	}
	if errors.Is(parts.err, io.EOF) {
		return nil
	}
	return parts.err
}

// alternatives chooses among parts that ought to say the same. Often the plain
// one only points to the HTML, or the HTML is only a picture.
type alternatives struct {
	start int // of the best one's text
	words int
}

// keepBetter takes text that holds the best part so far and, from end, another.
// It returns it with just one of them.
func (a *alternatives) keepBetter(text []byte, end int, mediaType string) []byte {
	const shortNote = 30
	words := countWords(text[end:])
	pointsOn := a.words < shortNote && mediaType != "text/plain" && bytes.Contains(text[a.start:end], []byte("HTML"))
	if words == 0 || words <= a.words && !pointsOn || a.words > 0 && mediaType == "text/calendar" {
		return text[:end]
	}
	a.words = words
	return append(text[:a.start], text[end:]...)
}

// countWords counts each character as a word in scripts that have no spaces.
func countWords(text []byte) (n int) {
	last := ' '
	for _, r := range string(text) {
		unspaced := r >= 0xe00 && unicode.In(r, unicode.Han, unicode.Hiragana, unicode.Katakana,
			unicode.Thai, unicode.Lao, unicode.Khmer, unicode.Myanmar)
		if unspaced || r > ' ' && last <= ' ' {
			n++
		}
		last = r
	}
	return n
}

// A partReader reads up to a multipart's next delimiter (RFC 2046). Mail that
// is cut short, or lacks its last delimiter, is common and no error.
type partReader struct {
	lineReader
	delimiter string
	followed  bool // another part comes next
}

// next passes over the rest of this part, and reports whether there is another.
func (p *partReader) next() bool {
	_, _ = io.Copy(io.Discard, p) // An error stays in err.
	if !p.followed {
		return false
	}
	p.err, p.followed = nil, false
	return true
}

func (p *partReader) nextLine() {
	if !p.readLine() || !starts(p.line, p.delimiter) || p.err != nil && !errors.Is(p.err, io.EOF) {
		return
	}
	if rest := bytes.TrimSpace(p.line[len(p.delimiter):]); len(rest) == 0 || string(rest) == "--" {
		p.line, p.err, p.followed = nil, io.EOF, len(rest) == 0
	}
}
