package plan

import (
	"fmt"
	"math"
	"strings"
)

// A Shape is the little about training data that the default kernel depends on.
type Shape struct {
	Documents, Classes int
	// Bytes is the length of all the text.
	Bytes int64
	// Numeric says that there are numeric rows and no text.
	Numeric bool
	// Multi says that a document may have several labels.
	Multi bool
	// Lopsided says that one class has nine documents in ten, or more.
	Lopsided bool
	// Unspaced says that most of the text is Chinese or Japanese, whose words are single characters.
	Unspaced bool
	Polymer  Polymer
	// Regression says that the documents have numbers for labels.
	Regression bool
	// MeanSquare is the mean squared length of the numeric rows.
	MeanSquare float64
}

// A Blend is a member of the family of kernels that the default and the search
// choose from: normalised word 1–3-grams, plus normalised character n-grams
// inside words.
type Blend struct {
	// orders weighs single words, bigrams and trigrams inside their norm.
	orders [3]float64
	// chars is the characters' weight beside the words' 1.
	chars         float64
	idf, contrast float64
	logCounts     bool
	// minDF is by length of word n-gram. Characters take the second.
	minDF [3]int
	c     float64
	// follows is that of its [Candidate].
	follows bool
}

var even, falling, steep = [3]float64{1, 1, 1}, [3]float64{1, 0.5, 0.25}, [3]float64{1, 0.25, 0.0625}

// The bounds of the default rule.
const (
	longText      = 500     // bytes in a mean document
	muchText      = 4 << 20 // bytes in all
	hugeText      = 8 << 20
	vastText      = 32 << 20
	fewExamples   = 30 // documents in a mean class
	manyExamples  = 250
	leastToChoose = 200 // documents
)

// Blends returns the blends among which the default is chosen, the usual one
// first. They share their floors, and so their extraction.
//
// Only long texts have a choice. What matters there is whether a word's repeats
// say more than its presence: they do for subjects, and not for authors or opinions.
func Blends(s Shape) []Blend {
	if s.Regression {
		return regressionBlends(s)
	}
	usual, contrast := usualBlend(s), 0.5
	if s.Lopsided && s.long() {
		// Contrast would lift the names in the few documents of a rare class.
		usual.contrast, contrast = 0, 0
	}
	if !s.long() || s.Unspaced || s.Documents < leastToChoose {
		return []Blend{usual}
	}
	counts := usual
	counts.orders, counts.logCounts, counts.contrast = steep, true, contrast
	if usual.logCounts {
		presence := usual
		presence.chars, presence.logCounts, presence.contrast, presence.c = 0, false, contrast, 2*usual.c
		return []Blend{usual, counts, presence}
	}
	if s.Bytes >= 2*hugeText { // characters would take several times as long
		return []Blend{usual, counts}
	}
	stems := counts
	stems.chars, stems.c, stems.follows = 1, min(2, counts.c), true
	return []Blend{usual, counts, stems}
}

func (s Shape) long() bool { return s.Bytes >= longText*int64(s.Documents) }

// usualBlend holds what cross-validation on training data of several kinds
// showed; docs/accuracy.md says why each case is as it is.
func usualBlend(s Shape) Blend {
	long, few := s.long(), s.Documents < fewExamples*s.Classes
	b := Blend{orders: even, chars: 1, idf: 1, contrast: 0.25, c: 1.5}
	if s.Huge() && !few {
		b.minDF = [3]int{2, 2, 2}
	}
	switch {
	case s.Unspaced:
		b.orders, b.chars, b.idf, b.contrast, b.c = [3]float64{1, 1, 0.125}, 0, 1.5, 0.5, 2
	case long && s.Bytes >= muchText && !few && s.Classes == 2:
		b = Blend{orders: even, idf: 1, contrast: 0.5, minDF: [3]int{2, 2, 2}, c: 3}
	case long && s.Bytes >= muchText && !few:
		b = Blend{orders: falling, idf: 1, contrast: 0.5, minDF: [3]int{1, 2, 3}, c: 3}
	case long || few:
		b.orders, b.logCounts, b.minDF, b.c = falling, true, [3]int{1, 1, 1}, 2
	case s.Multi:
		b.orders, b.chars, b.idf, b.contrast = falling, 2, 0, 1
		if s.Bytes >= muchText/4 {
			b.minDF = [3]int{2, 2, 2}
		}
	}
	if s.Multi {
		b.c = 0.1
	}
	if !s.Unspaced {
		for n := 1; n < len(b.minDF); n++ {
			b.minDF[n] = int(math.Round(float64(b.minDF[n]) * s.abundance()))
		}
	}
	return b
}

// Huge reports whether there is so much text that a part of it is test enough.
func (s Shape) Huge() bool { return s.Bytes >= hugeText }

// abundance returns the factor by which the floors of phrases rise. With fixed
// floors, ever more of them would recur by chance, and time, memory and model
// would grow faster than the text. Small classes need their rare phrases.
func (s Shape) abundance() float64 {
	text, examples := float64(s.Bytes)/vastText, float64(s.Documents)/float64(manyExamples*max(1, s.Classes))
	return math.Sqrt(max(1, min(text, examples)))
}

// String returns the kernel's expression.
func (b Blend) String() string {
	weights := func(minDF int) string {
		tf := "binary"
		if b.logCounts {
			tf = "log"
		}
		return fmt.Sprintf("punct=true, tf=%s, idf=%g, contrast=%g, min_df=%d", tf, b.idf, b.contrast, minDF)
	}
	words := "words(1..3, " + weights(b.minDF[0]) + ")"
	if b.orders != even || b.minDF != [3]int{b.minDF[0], b.minDF[0], b.minDF[0]} {
		var terms []string
		for n, weight := range b.orders {
			terms = append(terms, scaled(weight, fmt.Sprintf("words(%d, %s)", n+1, weights(b.minDF[n]))))
		}
		words = strings.Join(terms, " + ")
	}
	kernel := "norm(" + words + ")"
	if b.chars > 0 {
		kernel += " + " + scaled(b.chars, "norm(chars(2..5, inword=true, "+weights(b.minDF[1])+"))")
	}
	return kernel
}

func scaled(weight float64, kernel string) string {
	if weight == 1 {
		return kernel
	}
	return fmt.Sprintf("%g*%s", weight, kernel)
}

// Moves are the changes that a search tries, in order. Each row offers
// alternatives to the best blend so far.
var Moves = [][]func(*Blend){
	{func(b *Blend) { b.chars = 0.5 }, func(b *Blend) { b.chars = 1 }, func(b *Blend) { b.chars = 2 }},
	{func(b *Blend) { b.contrast /= 2 }, func(b *Blend) { b.contrast *= 2 }, func(b *Blend) { b.contrast = 0 }},
	{func(b *Blend) { b.idf = max(0, b.idf-0.5) }, func(b *Blend) { b.idf += 0.5 }},
	{func(b *Blend) { b.orders = falling }, func(b *Blend) { b.orders = even }, func(b *Blend) { b.orders = steep }},
	{func(b *Blend) { b.logCounts = !b.logCounts }},
}
