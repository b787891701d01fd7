package ngram

import (
	"iter"
	"sync"
	"unicode/utf8"

	"github.com/doccls/doccls/internal/feature/grams"
)

// A counter holds the buffers that Count reuses.
type counter struct {
	grams.Counter
	sorter hashSorter
}

var counters = sync.Pool{New: func() any { return new(counter) }}

// Count returns how often each n-gram occurs in text.
func (s Spec) Count(text string) Vector {
	if s.Check() != nil {
		return Vector{}
	}
	c := counters.Get().(*counter)
	defer counters.Put(c)
	c.Reset(grams.Source{Chars: s.Unit == Chars, InWord: s.InWord, Punct: s.Punct, Rules: s.Rules}, text)
	tally := c.Count(s.Min, s.Max)
	v := Vector{Hashes: make([]uint64, len(tally.Hashes)), Values: make([]float64, len(tally.Hashes))}
	for i, at := range c.sorter.ascending(tally.Hashes, 0) {
		v.Hashes[i], v.Values[i] = tally.Hashes[at], float64(tally.Counts[at])
	}
	return v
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
// length. It is for finding n-grams in a text; Count is much faster.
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
				if n+1 >= s.Min && !yield(Gram{hash, n + 1, first.Start, last.End}) {
					return
				}
			}
		}
	}
}

// units returns the symbols of text with their places. The spaces round a word
// take up no room.
func (s Spec) units(text string) []Gram {
	var units []Gram
	chars := func(text string, offset int) {
		for c := range s.Rules.Chars(text) {
			r, _ := utf8.DecodeRuneInString(c.Text)
			units = append(units, Gram{Hash: grams.Char(r), Start: offset + c.Start, End: offset + c.End})
		}
	}
	if s.Unit == Chars && !s.InWord {
		chars(text, 0)
		return units
	}
	for w := range s.Rules.Words(text, s.Punct) {
		if s.Unit == Words {
			units = append(units, Gram{Hash: grams.Word([]byte(w.Text)), Start: w.Start, End: w.End})
			continue
		}
		units = append(units, Gram{Hash: grams.Char(' '), Start: w.Start, End: w.Start})
		if written := text[w.Start:w.End]; s.Rules.Fold(written) == w.Text {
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
