package grams

import (
	"slices"
	"strings"
)

// The nucleotides, with IUPAC's codes for sets of them, above their complements.
const (
	nucleotides = "acgturykmbvdhACGTURYKMBVDH"
	complements = "tgcaayrmkvbhdTGCAAYRMKVBHD"
)

// Complement returns the nucleotide that pairs with r. Any other character,
// such as n, is its own complement.
func Complement(r rune) rune {
	if i := strings.IndexRune(nucleotides, r); i >= 0 {
		return rune(complements[i])
	}
	return r
}

// AsDNA returns t for u, and any other character as it is. On what it returns,
// Complement is its own inverse.
func AsDNA(r rune) rune { return Complement(Complement(r)) }

// appendStrands appends a piece's characters as DNA. After the last piece come a
// Break and the pieces' reverse complements, one in each call.
func (e *Extractor) appendStrands(dst []uint64, text string) []uint64 {
	if text != "" {
		e.unpaired = append(e.unpaired, text)
		dst = e.appendChars(dst, strings.Map(AsDNA, e.source.Rules.Fold(text)))
		if e.rest != "" {
			return dst
		}
		dst, e.inSpace = append(dst, Break), false
	}
	last := len(e.unpaired) - 1
	paired := []rune(strings.Map(Complement, e.source.Rules.Fold(e.unpaired[last])))
	slices.Reverse(paired)
	e.unpaired = e.unpaired[:last]
	return e.appendChars(dst, string(paired))
}
