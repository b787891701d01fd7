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

// appendStrands appends the characters of a text as DNA, a Break, and their
// reverse complement.
func appendStrands(dst []uint64, folded string) []uint64 {
	dst = append(appendChars(dst, strings.Map(AsDNA, folded)), Break)
	n := len(dst)
	dst = appendChars(dst, strings.Map(Complement, folded))
	slices.Reverse(dst[n:])
	return dst
}
