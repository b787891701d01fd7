package charset

import (
	"bytes"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/gogs/chardet"
	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/charmap"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/encoding/unicode/utf32"
)

// sampleSize is how many bytes a guess rests on. The detector's time grows with it.
const sampleSize = 2048

// Evident returns the encoding that b's byte-order mark shows, else the given
// one, else UTF-16 if most characters have a zero byte, else nil.
func Evident(b []byte, given encoding.Encoding) encoding.Encoding {
	starts := func(mark string) bool { return len(b) >= len(mark) && string(b[:len(mark)]) == mark }
	switch {
	case starts("\ufeff"):
		return unicode.UTF8
	case starts("\xff\xfe\x00\x00"), starts("\x00\x00\xfe\xff"):
		return utf32.UTF32(utf32.BigEndian, utf32.UseBOM)
	case starts("\xff\xfe"), starts("\xfe\xff"):
		return unicode.UTF16(unicode.BigEndian, unicode.UseBOM)
	case given != nil:
		return given
	}
	b = b[:min(len(b), 512)&^1]
	if len(b) < 4 || bytes.IndexByte(b, 0) < 0 {
		return nil
	}
	var alone [2]int // zero bytes beside another byte, by their place in the pair
	for i, c := range b {
		if c == 0 && b[i^1] >= '\t' {
			alone[i%2]++
		}
	}
	switch most := len(b) / 2 * 3 / 4; {
	case alone[0] > most:
		return unicode.UTF16(unicode.BigEndian, unicode.IgnoreBOM)
	case alone[1] > most:
		return unicode.UTF16(unicode.LittleEndian, unicode.IgnoreBOM)
	}
	return nil
}

// Guess returns the likeliest encoding of text that is not valid UTF-8.
//
// chardet drops UTF-8 for a few stray bytes, so that is looked for first. Where
// chardet has no opinion, the answer is that of browsers, Windows-1252.
func Guess(b []byte) encoding.Encoding {
	first := slices.IndexFunc(b, func(c byte) bool { return c >= utf8.RuneSelf })
	b = b[max(0, first-sampleSize/8):]
	b = b[:min(len(b), sampleSize)]
	if mostlyUTF8(b) {
		return unicode.UTF8
	}
	const noOpinion = 10 // what chardet gives any encoding that the bytes do not contradict
	best, confidence := encoding.Encoding(charmap.Windows1252), noOpinion
	results, _ := chardet.NewTextDetector().DetectAll(b) // An error means no results.
	// Results of equal confidence come in any order, and the same bytes must give the same text.
	slices.SortFunc(results, func(a, b chardet.Result) int { return strings.Compare(a.Charset, b.Charset) })
	for _, r := range results {
		e := Named(r.Charset)
		// chardet overlooks bytes that an encoding lacks. The sample may end inside a character.
		if e != nil && e != unicode.UTF8 && r.Confidence > confidence && !strings.Contains(strings.TrimSuffix(Decode(e, b), "\ufffd"), "\ufffd") {
			best, confidence = e, r.Confidence
		}
	}
	return best
}

// mostlyUTF8 reports whether b has as many valid characters beyond ASCII as invalid bytes.
func mostlyUTF8(b []byte) bool {
	balance := 0
	for _, r := range string(b) {
		if r == utf8.RuneError {
			balance--
		} else if r >= utf8.RuneSelf {
			balance++
		}
	}
	return balance >= 0
}
