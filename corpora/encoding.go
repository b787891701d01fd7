package corpora

import (
	"bytes"
	"strings"
	"unicode/utf8"

	"github.com/gogs/chardet"
	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/charmap"
	"golang.org/x/text/encoding/htmlindex"
	"golang.org/x/text/encoding/ianaindex"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/encoding/unicode/utf32"
	"golang.org/x/text/transform"
	"golang.org/x/text/unicode/norm"

	"github.com/doccls/doccls/internal/base/setting"
)

const byteOrderMark = "\ufeff"

var (
	utf8Encoding = unicode.UTF8
	utf16LE      = unicode.UTF16(unicode.LittleEndian, unicode.UseBOM)
	utf16BE      = unicode.UTF16(unicode.BigEndian, unicode.UseBOM)
	utf32LE      = utf32.UTF32(utf32.LittleEndian, utf32.UseBOM)
	utf32BE      = utf32.UTF32(utf32.BigEndian, utf32.UseBOM)
)

// namedEncoding looks a name up as browsers do, and then in IANA's register.
// It returns nil for "".
func namedEncoding(name string) (encoding.Encoding, error) {
	if name == "" {
		return nil, nil
	}
	dashed := strings.ReplaceAll(name, "_", "-")
	for _, spelling := range []string{name, dashed, strings.ReplaceAll(dashed, "-", "")} {
		if e, err := htmlindex.Get(spelling); err == nil && e != encoding.Replacement {
			return e, nil
		}
		if e, err := ianaindex.IANA.Encoding(spelling); err == nil && e != nil {
			return e, nil
		}
	}
	return nil, setting.Errorf("unknown encoding %q; %v takes names such as utf-8, utf-16le, windows-1252 or shift_jis",
		name, setting.Encoding)
}

// evidentEncoding returns the encoding that a byte-order mark shows, else the
// given one, else UTF-16 if the zero bytes show that, else nil.
func evidentEncoding(b []byte, given encoding.Encoding) encoding.Encoding {
	switch {
	case hasPrefix(b, byteOrderMark):
		return utf8Encoding
	case hasPrefix(b, "\xff\xfe\x00\x00"):
		return utf32LE
	case hasPrefix(b, "\x00\x00\xfe\xff"):
		return utf32BE
	case hasPrefix(b, "\xff\xfe"):
		return utf16LE
	case hasPrefix(b, "\xfe\xff"):
		return utf16BE
	case given != nil:
		return given
	}
	b = b[:min(len(b), sampleSize)&^1]
	if len(b) < 4 || bytes.IndexByte(b, 0) < 0 {
		return nil
	}
	// In UTF-16 most characters of Latin text are a printable byte and a zero.
	var little, big int
	for i := 0; i < len(b); i += 2 {
		if b[i+1] == 0 && !isControl[b[i]] {
			little++
		} else if b[i] == 0 && !isControl[b[i+1]] {
			big++
		}
	}
	switch most := len(b) / 2 * 3 / 4; {
	case little > most:
		return utf16LE
	case big > most:
		return utf16BE
	}
	return nil
}

// decode returns b as UTF-8. Given is nil unless the encoding is known.
func decode(b []byte, given encoding.Encoding) string {
	e := evidentEncoding(b, given)
	if e == nil || e == utf8Encoding {
		if utf8.Valid(b) {
			return string(bytes.TrimPrefix(b, []byte(byteOrderMark)))
		}
		if e == nil {
			e = guessEncoding(b)
		}
	}
	return strings.TrimPrefix(decodeAs(e, b), byteOrderMark)
}

func decodeAs(e encoding.Encoding, b []byte) string {
	text, err := e.NewDecoder().Bytes(b)
	if err != nil {
		return strings.ToValidUTF8(string(b), "\ufffd")
	}
	return string(text)
}

// decodeDeclared is [File.Decode].
func (s *scan) decodeDeclared(b []byte, declared string) (string, error) {
	given := s.override
	if given == nil {
		// Mail often claims ASCII or UTF-8 and holds something else; detection
		// reads both of those as well.
		given, _ = namedEncoding(declared)
		if given == utf8Encoding || strings.HasSuffix(strings.ToLower(declared), "ascii") {
			given = nil
		}
	}
	if err := notText(b, given); err != nil {
		return "", err
	}
	return decode(b, given), nil
}

// transcode turns a stream into UTF-8 where its encoding is evident. Otherwise
// its lines are decoded one by one.
func (s *scan) transcode(c *content) {
	e := evidentEncoding(c.unread(), s.override)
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

// guessEncoding chooses for text that is not valid UTF-8: UTF-8 still, if most
// of it is; a detected encoding, if it is in another script than Latin; and
// otherwise Windows-1252, since detectors cannot tell the Latin ones apart
// from a few accents.
func guessEncoding(b []byte) encoding.Encoding {
	start := 0
	for start < len(b) && b[start] < utf8.RuneSelf {
		start++
	}
	b = b[start:min(len(b), start+4*headSize)]
	var valid, invalid int
	for rest := b; len(rest) > 0; {
		r, size := utf8.DecodeRune(rest)
		if size > 1 {
			valid++
		} else if r == utf8.RuneError {
			invalid++
		}
		rest = rest[size:]
	}
	if valid >= invalid {
		return utf8Encoding
	}
	// Accents stand alone among ASCII letters. Other scripts come in runs.
	var high, inRuns, run int
	for _, c := range b {
		if run++; c < utf8.RuneSelf {
			run = 0
			continue
		}
		if high++; run >= 3 {
			inRuns++
		}
	}
	if high >= 16 && high*10 >= len(b) && inRuns*3 >= high {
		results, _ := chardet.NewTextDetector().DetectAll(b) // An error means no results.
		for _, r := range results {
			e, _ := namedEncoding(r.Charset)
			if e == nil || r.Confidence <= 10 || strings.HasPrefix(r.Charset, "UTF") {
				continue
			}
			// The detector overlooks bytes that an encoding lacks. The sample's last
			// character may be cut in two.
			if strings.Count(decodeAs(e, b), "\ufffd") <= 1 {
				return e
			}
		}
	}
	return charmap.Windows1252
}

// cleanName returns a file's name as UTF-8 in NFC, so that it is the same from
// every file system.
func cleanName(name string) string {
	if !utf8.ValidString(name) {
		name = decodeAs(charmap.Windows1252, []byte(name))
	}
	return norm.NFC.String(name)
}
