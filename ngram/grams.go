package ngram

import (
	"iter"
	"slices"
	"unicode/utf8"

	"github.com/doccls/doccls/internal/feature/grams"
	"github.com/doccls/doccls/tokenize"
)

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
// a text; Count is much faster. Its memory does not grow with the text.
func (s Spec) Grams(text string) iter.Seq[Gram] {
	return func(yield func(Gram) bool) {
		if s.Check() != nil {
			return
		}
		var waiting []Gram
		for units := range s.units(text) {
			waiting = join(waiting, units)
			ready := max(0, len(waiting)-s.Max) // The others may reach into the next piece.
			if !s.roll(waiting, ready, yield) {
				return
			}
			waiting = slices.Delete(waiting, 0, ready)
		}
		s.roll(waiting, len(waiting), yield)
	}
}

// roll yields the n-grams that start at the first so many units.
func (s Spec) roll(units []Gram, starts int, yield func(Gram) bool) bool {
	for i, first := range units[:starts] {
		hash := first.Hash
		for n, last := range units[i:min(i+s.Max, len(units))] {
			if last.Hash == grams.Break {
				break
			}
			if n > 0 {
				hash = grams.Roll(hash, last.Hash)
			}
			if n+1 >= s.Min && !yield(Gram{hash, n + 1, min(first.Start, last.Start), max(first.End, last.End)}) {
				return false
			}
		}
	}
	return true
}

// join appends a piece's units to those before it. A run of white space that
// both share is one character.
func join(before, units []Gram) []Gram {
	if space := grams.Char(' '); len(before) > 0 && len(units) > 0 && units[0].Hash == space {
		if last := &before[len(before)-1]; last.Hash == space {
			last.Start, last.End, units = min(last.Start, units[0].Start), max(last.End, units[0].End), units[1:]
		}
	}
	return append(before, units...)
}

// units yields the symbols of text with their places, piece by piece. For DNA,
// a break and the reverse complement follow.
func (s Spec) units(text string) iter.Seq[[]Gram] {
	return func(yield func([]Gram) bool) {
		source, forward := s.source(), func(r rune) rune { return r }
		if s.Revcomp {
			forward = grams.AsDNA
		}
		var units []Gram
		var pieces []tokenize.Span
		for at, piece := range source.Pieces(text) {
			if s.Unit == Chars && !s.InWord {
				units = appendChars(units[:0], source.Rules, piece, at, forward)
			} else {
				units = appendWords(units[:0], source, piece, at)
			}
			pieces = append(pieces, tokenize.Span{Start: at, End: at + len(piece)})
			if !yield(units) {
				return
			}
		}
		if !s.Revcomp || !yield([]Gram{{Hash: grams.Break}}) {
			return
		}
		for _, p := range slices.Backward(pieces) {
			units = appendChars(units[:0], source.Rules, text[p.Start:p.End], p.Start, grams.Complement)
			slices.Reverse(units)
			if !yield(units) {
				return
			}
		}
	}
}

// appendChars appends the characters of a text that starts at offset, each as read makes it.
func appendChars(units []Gram, rules tokenize.Rules, text string, offset int, read func(rune) rune) []Gram {
	for c := range rules.Chars(text) {
		r, _ := utf8.DecodeRuneInString(c.Text)
		units = append(units, Gram{Hash: grams.Char(read(r)), Start: offset + c.Start, End: offset + c.End})
	}
	return units
}

// appendWords appends the words of a text that starts at offset, or their
// characters. The spaces round a word take up no room.
func appendWords(units []Gram, source grams.Source, text string, offset int) []Gram {
	for w := range source.Rules.Words(text, source.Punct) {
		start, end, written := offset+w.Start, offset+w.End, text[w.Start:w.End]
		if !source.Chars {
			units = append(units, Gram{Hash: grams.Word([]byte(w.Text)), Start: start, End: end})
			continue
		}
		units = append(units, Gram{Hash: grams.Char(' '), Start: start, End: start})
		switch {
		case utf8.RuneCountInString(written) == len(written) && len(written) == len(w.Text): // ASCII
			for i, r := range w.Text {
				units = append(units, Gram{Hash: grams.Char(r), Start: start + i, End: start + i + 1})
			}
		case source.Rules.Fold(written) == w.Text:
			units = appendChars(units, source.Rules, written, start, func(r rune) rune { return r })
		default: // one written character, such as ½, holds several words
			for _, r := range w.Text {
				units = append(units, Gram{Hash: grams.Char(r), Start: start, End: end})
			}
		}
		units = append(units, Gram{Hash: grams.Char(' '), Start: end, End: end}, Gram{Hash: grams.Break})
	}
	return units
}
