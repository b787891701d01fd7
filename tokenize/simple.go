package tokenize

import (
	"bytes"
	"math/bits"
	"slices"
	"unicode/utf8"

	"github.com/doccls/doccls/internal/base/alloc"
	"github.com/doccls/doccls/internal/base/simd"
)

// asciiPrefix returns the length of the ASCII at the start of text.
func asciiPrefix(text string) int {
	n := 0
	for ; n+16 <= len(text); n += 16 {
		if (load64(text[n:])|load64(text[n+8:]))&0x8080808080808080 != 0 {
			break
		}
	}
	for n < len(text) && text[n] < utf8.RuneSelf {
		n++
	}
	return n
}

// load64 compiles to one load.
func load64(s string) uint64 {
	_ = s[7]
	return uint64(s[0]) | uint64(s[1])<<8 | uint64(s[2])<<16 | uint64(s[3])<<24 |
		uint64(s[4])<<32 | uint64(s[5])<<40 | uint64(s[6])<<48 | uint64(s[7])<<56
}

// scanSimple applies UAX #29 to 64 bytes at a time, as bit masks, so that no
// branch depends on where a word ends. For ASCII and simple letters the rules come
// down to this: a word is a run of letters, digits and underscores, which one of
// : . ' between letters, or one of , ; . ' between digits, does not break.
func (s *Scanner) scanSimple(text string, ascii, punct bool) {
	if text == "" {
		return
	}
	// Zeros after the text end its last word, and fill the last block.
	base, blocks := len(s.folded), len(text)/simd.Block+1
	s.folded = append(slices.Grow(s.folded, blocks*simd.Block), text...)
	clear(s.folded[len(s.folded) : base+blocks*simd.Block])
	s.classes = alloc.Resize(s.classes, blocks+1)
	s.classes[blocks] = simd.Classes{}
	simd.LowerAndClassify(s.folded[base:], s.classes[:blocks])
	if s.Rules&keepCase != 0 {
		copy(s.folded[base:], text)
	}
	if !ascii {
		s.Rules.foldLetters(s.folded[base:])
	}

	var keep uint64
	if punct {
		keep = ^keep
	}
	// Each "last" is the top bit of the block before.
	var lastLetter, lastDigit, lastWord, lastMark, underscores uint64
	spans, first := s.spans, len(s.spans)
	started, ended := first, first
	for b := range blocks {
		c, next := &s.classes[b], &s.classes[b+1]
		word := c.Letter | c.Digit | c.Underscore |
			c.MidLetter&(c.Letter<<1|lastLetter)&(c.Letter>>1|next.Letter<<63) |
			c.MidNumber&(c.Digit<<1|lastDigit)&(c.Digit>>1|next.Digit<<63)
		marks := c.Visible &^ word & keep
		afterWord := word<<1 | lastWord
		starts, ends := word&^afterWord|marks, afterWord&^word|marks<<1|lastMark
		lastLetter, lastDigit, lastWord, lastMark = c.Letter>>63, c.Digit>>63, word>>63, marks>>63
		underscores |= c.Underscore

		spans = slices.Grow(spans[:started], simd.Block)[:started+simd.Block]
		at := base + b*simd.Block
		for ; starts != 0; starts &= starts - 1 {
			spans[started].Start = at + bits.TrailingZeros64(starts)
			started++
		}
		for ; ends != 0; ends &= ends - 1 {
			spans[ended].End = at + bits.TrailingZeros64(ends)
			ended++
		}
	}
	s.spans = spans[:ended]
	if underscores != 0 && !punct {
		kept := slices.DeleteFunc(s.spans[first:], func(w Span) bool {
			return s.folded[w.Start] == '_' && len(bytes.TrimLeft(s.folded[w.Start:w.End], "_")) == 0
		})
		s.spans = s.spans[:first+len(kept)]
	}
}
