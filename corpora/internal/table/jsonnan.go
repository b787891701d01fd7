package table

import (
	"bytes"

	"golang.org/x/text/transform"

	"github.com/doccls/doccls/corpora/internal/source"
)

// nanToNull is the transform.Transformer that makes JSON of what Python's json
// module writes for numbers that JSON lacks.
type nanToNull struct{ inString, escaped bool }

var notNumbers = [...]string{"NaN", "Infinity", "-Infinity"}

func (n *nanToNull) Reset() { *n = nanToNull{} }

func (n *nanToNull) Transform(dst, src []byte, atEOF bool) (wrote, read int, err error) {
next:
	for read < len(src) {
		if len(dst)-wrote < len("null") {
			return wrote, read, transform.ErrShortDst
		}
		switch c, rest := src[read], src[read:]; {
		case n.escaped:
			n.escaped = false
		case c == '"':
			n.inString = !n.inString
		case n.inString:
			n.escaped = c == '\\'
		case c == 'N' || c == 'I' || c == '-':
			for _, word := range notNumbers {
				if source.HasPrefix(rest, word) {
					wrote, read = wrote+copy(dst[wrote:], "null"), read+len(word)
					continue next
				}
				if !atEOF && bytes.HasPrefix([]byte(word), rest) {
					return wrote, read, transform.ErrShortSrc
				}
			}
		}
		dst[wrote] = src[read]
		wrote, read = wrote+1, read+1
	}
	return wrote, read, nil
}

func withoutNaN(text []byte) []byte {
	text, _, _ = transform.Bytes(new(nanToNull), text) // It fails only for want of room, which Bytes makes.
	return text
}
