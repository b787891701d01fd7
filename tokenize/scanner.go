package tokenize

import (
	"slices"
	"unicode"
	"unicode/utf8"

	"github.com/blevesearch/segment"

	"github.com/doccls/doccls/internal/base/simd"
)

// A Span is a range of bytes.
type Span struct{ Start, End int }

// A Scanner finds the same words as [Words], without making a string or, once
// its buffers have grown, allocating. The zero Scanner is ready for use, by one
// goroutine at a time.
type Scanner struct {
	// Rules say how text is folded.
	Rules Rules

	folded  []byte
	spans   []Span
	classes []simd.Classes
	folder  folder
	// What package segment returns, kept for its capacity.
	segments [][]byte
	types    []int
}

// Scan returns the folded text and the ranges of its words. Both are valid
// until the next call.
func (s *Scanner) Scan(text string, punct bool) (folded []byte, words []Span) {
	s.folded, s.spans = s.folded[:0], s.spans[:0]
	// Neither folding nor a word reaches across ASCII white space, so package segment
	// needs to see only the space-free stretches with more than ASCII and simple letters.
	for len(text) > 0 {
		start, ascii := s.Rules.simplePrefix(text)
		if start == len(text) {
			s.scanSimple(text, ascii, punct)
			break
		}
		end := start
		for start > 0 && text[start-1] > ' ' {
			start--
		}
		for end < len(text) && (text[end] > ' ' || end+1 < len(text) && text[end+1] >= utf8.RuneSelf && !s.Rules.startsSimply(text[end+1:])) {
			end++
		}
		s.scanSimple(text[:start], ascii, punct)
		s.scanIdeographs(text[start:end], punct)
		text = text[end:]
	}
	return s.folded, s.spans
}

// scanIdeographs takes any text. A common Chinese character that nothing can combine
// with is a word as it stands, and the rest is left to scanUnicode.
func (s *Scanner) scanIdeographs(text string, punct bool) {
	const size = len("一")
	ideograph := func(text string) bool {
		return len(text) >= size && text[0] >= 0xe4 && text[0] <= 0xe9 && (text[0] > 0xe4 || text[1] >= 0xb8) && // U+4E00 to U+9FFF
			text[1]&0xc0 == 0x80 && text[2]&0xc0 == 0x80
	}
	from := 0
	for at := 0; at < len(text); at++ {
		if end := at + size; ideograph(text[at:]) && (end == len(text) || ideograph(text[end:])) {
			if from < at {
				s.scanUnicode(text[from:at], punct)
			}
			s.spans, s.folded = append(s.spans, Span{len(s.folded), len(s.folded) + size}), append(s.folded, text[at:end]...)
			from, at = end, end-1
		}
	}
	if from < len(text) {
		s.scanUnicode(text[from:], punct)
	}
}

// scanUnicode takes any text, and is the plain twin of the other two.
func (s *Scanner) scanUnicode(text string, punct bool) {
	at := len(s.folded)
	s.folded = s.folder.append(s.folded, text, s.Rules)
	joinable := false // the last segment was kept, so a mark may join it
	for at < len(s.folded) {
		// The text is valid UTF-8, on which segment neither fails nor stops early.
		// Were it to, the loop steps over one code point and carries on.
		s.segments, s.types, _, _ = segment.SegmentWordsDirect(s.folded[at:], slices.Grow(s.segments[:0], 1), slices.Grow(s.types[:0], 1))
		if len(s.segments) == 0 {
			_, size := utf8.DecodeRune(s.folded[at:])
			at += size
		}
		for _, piece := range s.segments {
			switch kind := kindOf(piece); {
			case kind == mark && joinable:
				s.spans[len(s.spans)-1].End += len(piece)
			case kind == word, kind == punctuation && punct:
				s.spans, joinable = append(s.spans, Span{at, at + len(piece)}), true
			default:
				joinable = false
			}
			at += len(piece)
		}
	}
}

type kind int

const (
	word kind = iota
	punctuation
	mark
	space
)

// kindOf looks at the characters, since segment gives Thai and emoji the same
// type as spaces, and cuts the marks off them.
func kindOf(piece []byte) kind {
	first, _ := utf8.DecodeRune(piece)
	switch {
	case unicode.IsLetter(first), unicode.IsNumber(first):
		return word
	case unicode.IsMark(first):
		return mark
	case unicode.In(first, unicode.Z, unicode.Cc, unicode.Cf), first == utf8.RuneError:
		return space
	case !unicode.In(first, unicode.P, unicode.Sm, unicode.Sc, unicode.Sk):
		return word
	}
	for _, r := range string(piece) { // as in _name
		if unicode.IsLetter(r) || unicode.IsNumber(r) {
			return word
		}
	}
	return punctuation
}
