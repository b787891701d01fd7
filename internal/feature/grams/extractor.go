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

// Words returns the source of the words that s spells, or s if it spells none.
func (s Source) Words() Source {
	s.Chars, s.InWord = s.Chars && !s.InWord, false
	return s
}

// An Extractor reads the symbols of one text after another, piece by piece.
type Extractor struct {
	scanner tokenize.Scanner
	source  Source
	rest    string
	// The last piece, if it was cut into words.
	folded []byte
	words  []tokenize.Span
	// inSpace says that the last character was white space, of which a run is one symbol.
	inSpace bool
	// unpaired holds the pieces of DNA whose reverse complement is still to come.
	unpaired []string
}

// Reset starts on a text.
func (e *Extractor) Reset(source Source, text string) {
	e.source, e.rest, e.inSpace, e.unpaired = source, text, false, e.unpaired[:0]
	e.scanner.Rules, e.words = source.Rules, nil
}

// More reports whether some of the text is still to be read.
func (e *Extractor) More() bool { return e.rest != "" || len(e.unpaired) > 0 }

// Next appends the symbols of the next piece to dst.
func (e *Extractor) Next(dst []uint64) []uint64 {
	var text string
	text, e.rest = e.source.cut(e.rest)
	switch {
	case e.source.Revcomp:
		return e.appendStrands(dst, text)
	case e.source.Chars && !e.source.InWord:
		return e.appendChars(dst, e.source.Rules.Fold(text))
	}
	e.folded, e.words = e.scanner.Scan(text, e.source.Punct)
	if e.source.Chars {
		return appendInWord(dst, e.folded, e.words)
	}
	return appendWords(dst, e.folded, e.words)
}

// Append appends all the symbols of a text to dst.
func (e *Extractor) Append(dst []uint64, source Source, text string) []uint64 {
	for e.Reset(source, text); e.More(); {
		dst = e.Next(dst)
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

func (e *Extractor) appendChars(dst []uint64, folded string) []uint64 {
	inSpace := e.inSpace
	for _, r := range folded {
		if !unicode.IsSpace(r) {
			dst, inSpace = append(dst, Char(r)), false
		} else if !inSpace {
			dst, inSpace = append(dst, Char(' ')), true
		}
	}
	e.inSpace = inSpace
	return dst
}
