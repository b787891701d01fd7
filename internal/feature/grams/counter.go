package grams

import "github.com/doccls/doccls/internal/base/alloc"

// A Counter counts the n-grams of one text after another. What it returns is
// valid until the next call. It is fastest when asked for ascending lengths,
// since each then rolls on from the one before.
type Counter struct {
	extractor Extractor
	source    Source
	symbols   []uint64
	// rolled holds the n-gram of length order that starts at each position, or
	// Break if that has a break in it. whole holds the others.
	rolled, whole []uint64
	order         int
	tally         Tally
}

// Reset starts on a text.
func (c *Counter) Reset(source Source, text string) {
	c.source, c.symbols = source, c.extractor.Append(c.symbols[:0], source, text)
	c.rewind()
}

func (c *Counter) rewind() { c.rolled, c.order = append(c.rolled[:0], c.symbols...), 1 }

// Len returns the text's number of symbols.
func (c *Counter) Len() int { return len(c.symbols) }

// Count returns how often each n-gram of least to most symbols occurs.
func (c *Counter) Count(least, most int) *Tally {
	c.tally.Reset()
	for n := least; n <= most; n++ {
		c.tally.Add(c.Occurrences(n), nil)
	}
	return &c.tally
}

// Occurrences returns the hash of each n-gram in the order of the text, repeats included.
func (c *Counter) Occurrences(n int) []uint64 {
	if n < c.order {
		c.rewind()
	}
	for c.order < n && len(c.rolled) > 0 {
		c.roll()
	}
	if !c.source.InWord && !c.source.Revcomp {
		return c.rolled
	}
	c.whole = alloc.Resize(c.whole, len(c.rolled))
	whole, kept := c.whole, 0
	for _, h := range c.rolled {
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
