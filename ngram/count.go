package ngram

import (
	"iter"
	"slices"
	"unicode/utf8"

	"github.com/doccls/doccls/internal/feature/grams"
	"github.com/doccls/doccls/tokenize"
)

// Count returns how often each n-gram occurs in text.
func (s Spec) Count(text string) Vector {
	if s.Check() != nil {
		return Vector{}
	}
	source := grams.Source{Chars: s.Unit == Chars, InWord: s.InWord, Punct: s.Punct, Revcomp: s.Revcomp, Rules: s.Rules.WithCase(s.Case)}
	hashes, counts := grams.Sorted(source, text, func(c *grams.Counter) *grams.Tally { return c.Count(s.Min, s.Max) })
	return Vector{Hashes: hashes, Values: counts}
}

// A Gram is one occurrence of an n-gram.
type Gram struct {
	Hash uint64
	// Order is its n.
	Order int
	// Start and End are its byte offsets in the text as it was given.
	Start, End int
}

// Grams returns every occurrence that Count counts, by position and then by
// length. Those of a reverse complement come last. It is for finding n-grams in
// a text; Count is much faster.
func (s Spec) Grams(text string) iter.Seq[Gram] {
	return func(yield func(Gram) bool) {
		if s.Check() != nil {
			return
		}
		units := s.units(text)
		for i, first := range units {
			hash := first.Hash
			for n, last := range units[i:min(i+s.Max, len(units))] {
				if last.Hash == grams.Break {
					break
				}
				if n > 0 {
					hash = grams.Roll(hash, last.Hash)
				}
				if n+1 >= s.Min && !yield(Gram{hash, n + 1, min(first.Start, last.Start), max(first.End, last.End)}) {
					return
				}
			}
		}
	}
}

// units returns the symbols of text with their places. The spaces round a word
// take up no room.
func (s Spec) units(text string) []Gram {
	rules := s.Rules.WithCase(s.Case)
	if s.Revcomp {
		return strands(rules.Chars(text))
	}
	var units []Gram
	chars := func(text string, offset int) {
		for c := range rules.Chars(text) {
			r, _ := utf8.DecodeRuneInString(c.Text)
			units = append(units, Gram{Hash: grams.Char(r), Start: offset + c.Start, End: offset + c.End})
		}
	}
	if s.Unit == Chars && !s.InWord {
		chars(text, 0)
		return units
	}
	for w := range rules.Words(text, s.Punct) {
		if s.Unit == Words {
			units = append(units, Gram{Hash: grams.Word([]byte(w.Text)), Start: w.Start, End: w.End})
			continue
		}
		units = append(units, Gram{Hash: grams.Char(' '), Start: w.Start, End: w.Start})
		if written := text[w.Start:w.End]; rules.Fold(written) == w.Text {
			chars(written, w.Start)
		} else { // one written character, such as ½, holds several words
			for _, r := range w.Text {
				units = append(units, Gram{Hash: grams.Char(r), Start: w.Start, End: w.End})
			}
		}
		units = append(units, Gram{Hash: grams.Char(' '), Start: w.End, End: w.End}, Gram{Hash: grams.Break})
	}
	return units
}

// strands returns the characters as DNA, a break, and their reverse complement.
func strands(chars iter.Seq[tokenize.Token]) []Gram {
	var forward, reverse []Gram
	for c := range chars {
		r, _ := utf8.DecodeRuneInString(c.Text)
		forward = append(forward, Gram{Hash: grams.Char(grams.AsDNA(r)), Start: c.Start, End: c.End})
		reverse = append(reverse, Gram{Hash: grams.Char(grams.Complement(r)), Start: c.Start, End: c.End})
	}
	slices.Reverse(reverse)
	return slices.Concat(forward, []Gram{{Hash: grams.Break}}, reverse)
}
