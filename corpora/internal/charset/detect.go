package charset

import (
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/gogs/chardet"
	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/charmap"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/encoding/unicode/utf32"
)

// SampleSize is how many bytes a guess rests on. The detector's time grows with it.
const SampleSize = 2048

// Marked returns the encoding that b's byte-order mark shows, or nil.
func Marked(b []byte) encoding.Encoding {
	switch start := string(b[:min(len(b), 4)]) + "    "; {
	case start[:3] == "\ufeff":
		return unicode.UTF8
	case start[:4] == "\xff\xfe\x00\x00", start[:4] == "\x00\x00\xfe\xff":
		return utf32.UTF32(utf32.BigEndian, utf32.UseBOM)
	case start[:2] == "\xff\xfe", start[:2] == "\xfe\xff":
		return unicode.UTF16(unicode.BigEndian, unicode.UseBOM)
	}
	return nil
}

// Guess returns the likeliest encoding of text that is not valid UTF-8.
//
// chardet drops UTF-8 for a few stray bytes, so that is looked for first. Where
// chardet has no opinion, the answer is that of browsers, Windows-1252.
func Guess(b []byte) encoding.Encoding {
	first := slices.IndexFunc(b, func(c byte) bool { return c >= utf8.RuneSelf })
	b = b[max(0, first-SampleSize/8):]
	b = b[:min(len(b), SampleSize)]
	if mostlyUTF8(b) {
		return unicode.UTF8
	}
	const noOpinion = 10 // what chardet gives any encoding that the bytes do not contradict
	best, confidence := encoding.Encoding(charmap.Windows1252), noOpinion
	results, _ := chardet.NewTextDetector().DetectAll(b) // An error means no results.
	// Results of equal confidence come in any order, and the same bytes must give the same text.
	slices.SortFunc(results, func(a, b chardet.Result) int { return strings.Compare(a.Charset, b.Charset) })
	for _, r := range results {
		if e := Named(r.Charset); e != nil && r.Confidence > confidence {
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
