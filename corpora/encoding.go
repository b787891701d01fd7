package corpora

import (
	"bytes"
	"strings"
	"unicode/utf8"

	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/charmap"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
	"golang.org/x/text/unicode/norm"

	"github.com/doccls/doccls/corpora/internal/charset"
	"github.com/doccls/doccls/internal/base/setting"
)

const byteOrderMark = "\ufeff"

var utf8Encoding = unicode.UTF8

// namedEncoding returns nil for "".
func namedEncoding(name string) (encoding.Encoding, error) {
	e := charset.Named(name)
	if e == nil && name != "" {
		return nil, setting.Errorf("unknown encoding %q; %v takes names such as utf-8, utf-16le, windows-1252 or shift_jis",
			name, setting.Encoding)
	}
	return e, nil
}

// An EncodingGuess is the doubt that a [Listener] is told of when bytes are not
// valid UTF-8 and nothing says what they are.
type EncodingGuess struct {
	// Encoding is the one that was taken, by a name for [Reader.Encoding].
	Encoding string
	message  error
}

func (g *EncodingGuess) Error() string { return g.message.Error() }

// Unwrap returns the message, which names the setting.
func (g *EncodingGuess) Unwrap() error { return g.message }

// warnOfGuess says which encoding was taken for something in the file id.
func (s *scan) warnOfGuess(id, what string, e encoding.Encoding) {
	name := charset.Name(e)
	s.warn(id, &EncodingGuess{name, setting.Errorf(
		"%s is not valid UTF-8, so it and any like it are read as %s; if that guess is wrong, give %v", what, name, setting.Encoding)})
}

// guess returns the likeliest encoding of text that is not valid UTF-8.
func (s *scan) guess(id string, b []byte) encoding.Encoding {
	e := charset.Guess(b)
	s.warnOfGuess(id, "the text", e)
	return e
}

// decode returns the file id's bytes as UTF-8. Given is nil unless the encoding is known.
func (s *scan) decode(id string, b []byte, given encoding.Encoding) string {
	e := charset.Evident(b, given)
	if (e == nil || e == utf8Encoding) && utf8.Valid(b) {
		return string(bytes.TrimPrefix(b, []byte(byteOrderMark)))
	}
	if e == nil {
		e = s.guess(id, b)
	}
	return strings.TrimPrefix(charset.Decode(e, b), byteOrderMark)
}

// decodeDeclared is [File.Decode].
func (s *scan) decodeDeclared(id string, b []byte, declared string) (string, error) {
	given := s.override
	if given == nil && declared != "" {
		// Mail often claims ASCII or UTF-8 and holds something else.
		given = charset.Named(declared)
		if given == utf8Encoding || strings.HasSuffix(strings.ToLower(declared), "ascii") {
			given = nil
		}
	}
	if err := notText(b, given); err != nil {
		return "", err
	}
	return s.decode(id, b, given), nil
}

// transcode turns a stream into UTF-8 where its encoding is evident. Otherwise
// its lines are decoded one by one.
func (s *scan) transcode(c *content) {
	e := charset.Evident(c.unread(), s.override)
	if e == nil || c.transcoded {
		return
	}
	if c.transcoded = true; e != utf8Encoding {
		c.push(transform.NewReader(c.buffer, e.NewDecoder()))
		c.size = unknownSize
	}
	if hasPrefix(c.peekBreak(len(byteOrderMark)), byteOrderMark) {
		c.pos += len(byteOrderMark)
	}
}

// storedName decodes the name of a member of the archive id. One that is not
// UTF-8 is in the given encoding, or if that is nil in the format's usual one.
func (s *scan) storedName(id, name string, given, usual encoding.Encoding) string {
	if utf8.ValidString(name) {
		return name
	}
	if given == nil || strings.HasPrefix(charset.Name(given), "utf-") {
		given = usual
		s.warnOfGuess(id, "a member's name", usual)
	}
	return charset.Decode(given, []byte(name))
}

// cleanName returns a file's name as UTF-8 in NFC, so that it is the same from
// every file system.
func cleanName(name string) string {
	if !utf8.ValidString(name) {
		name = charset.Decode(charmap.Windows1252, []byte(name))
	}
	return norm.NFC.String(name)
}
