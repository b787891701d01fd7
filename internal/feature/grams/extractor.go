package grams

import (
	"encoding/binary"
	"slices"
	"unicode"

	"github.com/doccls/doccls/tokenize"
)

// A Source says what the symbols of a text are: words, unless Chars is set.
type Source struct {
	Chars bool
	// InWord, with Chars, takes each word's characters between two spaces, and
	// puts a Break after them.
	InWord bool
	Punct  bool
	// Revcomp, with Chars alone, reads DNA, and adds a Break and the reverse complement.
	Revcomp bool
	Rules   tokenize.Rules
}

// piece is roughly the most text that is scanned at once, which keeps the
// scanner's buffers in cache whatever the document's size.
const piece = 16 << 10

// An Extractor holds the buffers for reading texts, one after another.
type Extractor struct {
	scanner tokenize.Scanner
}

// Append appends the symbols of text to dst.
func (e *Extractor) Append(dst []uint64, source Source, text string) []uint64 {
	if source.Revcomp {
		return appendStrands(dst, source.Rules.Fold(text))
	}
	if source.Chars && !source.InWord {
		return appendChars(dst, source.Rules.Fold(text))
	}
	e.scanner.Rules = source.Rules
	for len(text) > 0 {
		end := min(piece, len(text))
		for end < len(text) && text[end] > ' ' {
			end++
		}
		folded, words := e.scanner.Scan(text[:end], source.Punct)
		if source.Chars {
			dst = appendInWord(dst, folded, words)
		} else {
			dst = appendWords(dst, folded, words)
		}
		text = text[end:]
	}
	return dst
}

func appendWords(dst []uint64, folded []byte, words []tokenize.Span) []uint64 {
	n := len(dst)
	dst = slices.Grow(dst, len(words))[:n+len(words)]
	out, folded := dst[n:], folded[:cap(folded)]
	for i, w := range words {
		// Reading 16 bytes and masking those beyond the word needs no loop
		// whose length the processor would have to guess.
		if size := uint(w.End - w.Start); size <= 16 && w.Start+16 <= len(folded) {
			chunk, mask := folded[w.Start:w.Start+16], &prefixMasks[size]
			out[i] = absorb(wordSeed, binary.LittleEndian.Uint64(chunk)&mask[0], binary.LittleEndian.Uint64(chunk[8:])&mask[1])
		} else {
			out[i] = Word(folded[w.Start:w.End])
		}
	}
	return dst
}

func appendInWord(dst []uint64, folded []byte, words []tokenize.Span) []uint64 {
	space := Char(' ')
	for _, w := range words {
		dst = append(dst, space)
		for _, r := range string(folded[w.Start:w.End]) {
			dst = append(dst, Char(r))
		}
		dst = append(dst, space, Break)
	}
	return dst
}

func appendChars(dst []uint64, folded string) []uint64 {
	inSpace := false
	for _, r := range folded {
		if !unicode.IsSpace(r) {
			dst, inSpace = append(dst, Char(r)), false
		} else if !inSpace {
			dst, inSpace = append(dst, Char(' ')), true
		}
	}
	return dst
}
