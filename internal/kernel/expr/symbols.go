package expr

import (
	"iter"
	"maps"
	"slices"
	"unicode/utf8"

	"github.com/doccls/doccls/internal/kernel/sequence"
	"github.com/doccls/doccls/ngram"
	"github.com/doccls/doccls/tokenize"
)

// characters returns the normalised code points of text.
func characters(text string, rules tokenize.Rules) []uint64 {
	symbols := make([]uint64, 0, utf8.RuneCountInString(text))
	for t := range rules.Chars(text) {
		r, _ := utf8.DecodeRuneInString(t.Text)
		symbols = append(symbols, uint64(r))
	}
	return symbols
}

// words returns the hashes of the words of text.
func words(text string, rules tokenize.Rules) []uint64 {
	var symbols []uint64
	for g := range (ngram.Spec{Unit: ngram.Words, Min: 1, Max: 1, Rules: rules}).Grams(text) {
		symbols = append(symbols, g.Hash)
	}
	return symbols
}

// Alphabet returns the characters of the texts, in ascending order.
func Alphabet(texts iter.Seq[string], rules tokenize.Rules) []rune {
	seen := map[rune]bool{}
	var ascii [utf8.RuneSelf]bool // spares most characters the map
	for text := range texts {
		for _, r := range characters(text, rules) {
			if r >= utf8.RuneSelf || !ascii[r] {
				seen[rune(r)] = true
			}
			if r < utf8.RuneSelf {
				ascii[r] = true
			}
		}
	}
	return slices.Sorted(maps.Keys(seen))
}

// letters returns the characters of text, with those outside the alphabet marked.
func letters(text string, rules tokenize.Rules, alphabet []rune) []uint64 {
	symbols := characters(text, rules)
	for i, r := range symbols {
		if _, ok := slices.BinarySearch(alphabet, rune(r)); !ok {
			symbols[i] = sequence.Foreign
		}
	}
	return symbols
}
