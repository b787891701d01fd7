package grams

import (
	"iter"
	"strings"
	"unicode/utf8"
)

// piece is roughly the most text that is read at once, which keeps the buffers
// in cache whatever the document's size.
const piece = 16 << 10

// cut splits the first piece off a text, at a place that no folding and no word
// reaches across. A text with no such place is one piece.
func (s Source) cut(text string) (first, rest string) {
	for end := piece; end < len(text); end++ {
		if s.mayStart(text[end:]) {
			return text[:end], text[end:]
		}
	}
	return text, ""
}

// Pieces yields a text's pieces, each with its offset.
func (s Source) Pieces(text string) iter.Seq2[int, string] {
	return func(yield func(int, string) bool) {
		for at := 0; at < len(text); {
			first, _ := s.cut(text[at:])
			if !yield(at, first) {
				return
			}
			at += len(first)
		}
	}
}

// mayStart reports whether a text reads the same whatever comes before it.
func (s Source) mayStart(text string) bool {
	const joinNothing = "!#$%&()*+-/<=>?@[\\]^`{|}~"
	switch c := text[0]; {
	case c >= utf8.RuneSelf: // for scripts that are written without spaces
		return strings.HasPrefix(text, "。") || strings.HasPrefix(text, "、")
	case s.Chars && !s.InWord:
		return true
	default:
		return c <= ' ' || strings.IndexByte(joinNothing, c) >= 0
	}
}
