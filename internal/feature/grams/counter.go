package grams

import (
	"github.com/doccls/doccls/internal/base/alloc"
	"github.com/doccls/doccls/tokenize"
)

// A Counter lists the n-grams of one text after another. It holds one piece at a
// time, so its memory does not grow with the text. What it returns is valid until
// the next call. It is fastest when asked for ascending lengths, since each then
// rolls on from the one before.
type Counter struct {
	extractor Extractor
	longest   int
	// symbols holds the piece's symbols, after some that are carried over from before it.
	symbols []uint64
	carried int
	// rolled holds the n-gram of length order that starts at each position, or
	// Break if that has a break in it. whole holds the others.
	rolled, whole []uint64
	order         int
}

// Reset starts on a text, of whose n-grams none longer than longest will be asked for.
func (c *Counter) Reset(source Source, text string, longest int) {
	c.extractor.Reset(source, text)
	c.longest, c.symbols, c.rolled, c.carried, c.order = longest, c.symbols[:0], c.rolled[:0], 0, 1
}

// Next moves to the next piece, and reports whether there is one.
func (c *Counter) Next() bool {
	if !c.More() {
		return false
	}
	c.carried = copy(c.symbols, c.symbols[max(0, len(c.symbols)-c.longest+1):])
	c.symbols = c.extractor.Next(c.symbols[:c.carried])
	c.rewind()
	return true
}

// Words returns the piece as it was folded, and its words, if its source has any.
func (c *Counter) Words() (folded []byte, words []tokenize.Span) {
	return c.extractor.folded, c.extractor.words
}

// Spell makes the characters of one folded word the only piece, as [Source.InWord] takes them.
func (c *Counter) Spell(word []byte) {
	c.Reset(Source{}, "", 0)
	c.symbols = appendInWord(c.symbols, word, []tokenize.Span{{End: len(word)}})
	c.symbols = c.symbols[:len(c.symbols)-1] // With no Break, no n-gram needs to be left out.
	c.rewind()
}

// More reports whether a piece follows.
func (c *Counter) More() bool { return c.extractor.More() }

func (c *Counter) rewind() { c.rolled, c.order = append(c.rolled[:0], c.symbols...), 1 }

// firstNew returns where the first n-gram starts that ends in this piece.
func (c *Counter) firstNew(n int) int { return max(0, c.carried-n+1) }

// Occurrences returns the hash of each n-gram that ends in this piece, in the
// order of the text, repeats included.
func (c *Counter) Occurrences(n int) []uint64 {
	if n < c.order {
		c.rewind()
	}
	for c.order < n && len(c.rolled) > 0 {
		c.roll()
	}
	rolled := c.rolled[c.firstNew(n):]
	if source := c.extractor.source; !source.InWord && !source.Revcomp {
		return rolled
	}
	c.whole = alloc.Resize(c.whole, len(rolled))
	whole, kept := c.whole, 0
	for _, h := range rolled {
		whole[kept] = h
		if h != Break {
			kept++
		}
	}
	return whole[:kept]
}

// roll makes every n-gram one symbol longer.
func (c *Counter) roll() {
	rolled := c.rolled[:len(c.rolled)-1]
	next := c.symbols[c.order:][:len(rolled)]
	for i, h := range rolled {
		longer := Roll(h, next[i])
		if min(h, next[i]) == Break {
			longer = Break
		}
		rolled[i] = longer
	}
	c.rolled, c.order = rolled, c.order+1
}
