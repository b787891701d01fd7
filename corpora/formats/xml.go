package formats

import (
	"bytes"
	"errors"
	"io"

	"golang.org/x/net/html"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

// An xmlScanner walks the XML of an office file. It is built on the HTML
// tokenizer, which allocates nothing for a token and can bound a token's size,
// as encoding/xml cannot. Names come in lower case and without their prefix.
type xmlScanner struct {
	x         *extraction
	tokens    *html.Tokenizer
	event     xmlEvent
	name      []byte
	hasAttrs  bool
	closeNext bool // the element was <empty/>
	err       error
}

type xmlEvent int

const (
	xmlStart xmlEvent = iota
	xmlEnd
	xmlText
)

// tokenizer reads markup in UTF-8, or in UTF-16 with a byte-order mark.
func (x *extraction) tokenizer(r io.Reader) *html.Tokenizer {
	tokens := html.NewTokenizer(transform.NewReader(r, unicode.BOMOverride(transform.Nop)))
	tokens.SetMaxBuf(int(x.maxMarkup()))
	return tokens
}

// tokenizerError says why a tokenizer has stopped, or nil at the end.
func (x *extraction) tokenizerError(tokens *html.Tokenizer) error {
	switch err := tokens.Err(); {
	case x.text.full, errors.Is(err, html.ErrBufferExceeded):
		return x.tooMuchText()
	case errors.Is(err, io.EOF):
		return nil
	default:
		return err
	}
}

// next moves to the next event. After it returns false, err says why.
func (s *xmlScanner) next() bool {
	if s.closeNext {
		s.event, s.closeNext = xmlEnd, false
		return true
	}
	for !s.x.text.full {
		token := s.tokens.Next()
		if token == html.ErrorToken || errors.Is(s.tokens.Err(), html.ErrBufferExceeded) {
			break
		}
		switch token {
		case html.TextToken:
			s.event = xmlText
			return true
		case html.StartTagToken, html.SelfClosingTagToken, html.EndTagToken:
			s.tokens.NextIsNotRawText()
			s.name, s.hasAttrs = localName(s.name[:0], s.tokens.Raw()), true
			s.event, s.closeNext = xmlStart, token == html.SelfClosingTagToken
			if token == html.EndTagToken {
				s.event = xmlEnd
			}
			return true
		}
	}
	s.err = s.x.tokenizerError(s.tokens)
	return false
}

// localName appends a tag's name, in lower case and without its prefix. Unlike
// the tokenizer's TagName, it allocates nothing.
func localName(name, tag []byte) []byte {
	for _, c := range bytes.TrimPrefix(tag[1:], []byte("/")) {
		switch {
		case c <= ' ' || c == '/' || c == '>':
			return name
		case c == ':':
			name = name[:0]
		case isLetter(c):
			name = append(name, c|0x20)
		default:
			name = append(name, c)
		}
	}
	return name
}

func (s *xmlScanner) opens(name string) bool  { return s.event == xmlStart && string(s.name) == name }
func (s *xmlScanner) closes(name string) bool { return s.event == xmlEnd && string(s.name) == name }

// attrs returns the values of up to five attributes of the element just
// opened, and may be called once for it. A name that starts with a colon stands
// for that name under any prefix.
func (s *xmlScanner) attrs(names ...string) (values [5]string) {
	for s.hasAttrs {
		var key, value []byte
		key, value, s.hasAttrs = s.tokens.TagAttr()
		key = key[max(bytes.IndexByte(key, ':'), 0):]
		for i, name := range names {
			if string(key) == name {
				values[i] = string(value)
			}
		}
	}
	return values
}

// skip passes over the element just opened.
func (s *xmlScanner) skip() {
	for depth := 1; depth > 0 && s.next(); {
		switch s.event {
		case xmlStart:
			depth++
		case xmlEnd:
			depth--
		}
	}
}

func isLetter(c byte) bool { return 'a' <= c|0x20 && c|0x20 <= 'z' }
func isDigit(c byte) bool  { return '0' <= c && c <= '9' }
