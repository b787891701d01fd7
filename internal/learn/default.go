package learn

import (
	"fmt"
	"strings"

	"github.com/doccls/doccls/internal/machine"
)

// A Shape is the little about training data that the default kernel depends on.
type Shape struct {
	Documents, Classes int
	// Bytes is the length of all the text.
	Bytes int64
	// Numeric says that there are numeric rows and no text.
	Numeric bool
}

// Shape returns the shape of some of the documents.
func (d *Dataset) Shape(docs []int) Shape {
	s := Shape{Documents: len(docs), Classes: len(d.Labels)}
	for _, i := range docs {
		s.Bytes += int64(len(d.docs[i].Text))
		s.Numeric = s.Numeric || len(d.docs[i].Vector) > 0
	}
	s.Numeric = s.Numeric && s.Bytes == 0
	return s
}

// A blend is a member of the family of kernels that the default and the search
// choose from: normalised word 1–3-grams, plus normalised character n-grams
// inside words.
type blend struct {
	// decay is the weight of bigrams, and its square that of trigrams.
	decay float64
	// chars is the characters' weight beside the words' 1.
	chars         float64
	idf, contrast float64
	logCounts     bool
	// minDF is by length of word n-gram. Characters take the first.
	minDF [3]int
	c     float64
}

// The bounds of the default rule.
const (
	longText    = 500     // bytes in a mean document
	muchText    = 4 << 20 // bytes in all
	hugeText    = 8 << 20
	fewExamples = 30 // documents in a mean class
)

// defaultBlend holds what cross-validation on training data of several kinds
// showed; docs/kernels.md says why each case is as it is.
func defaultBlend(s Shape) blend {
	long := s.Bytes >= longText*int64(s.Documents)
	switch {
	case long && s.Bytes >= muchText && s.Documents >= fewExamples*s.Classes:
		if s.Classes == 2 {
			return blend{decay: 1, idf: 1, contrast: 0.5, minDF: [3]int{2, 2, 2}, c: 3}
		}
		return blend{decay: 0.5, idf: 1, contrast: 0.5, minDF: [3]int{1, 2, 3}, c: 3}
	case s.Bytes >= hugeText:
		return blend{decay: 1, chars: 1, idf: 1, contrast: 0.25, minDF: [3]int{2, 2, 2}, c: 1.5}
	case long || s.Documents < fewExamples*s.Classes:
		return blend{decay: 0.5, chars: 1, idf: 1, contrast: 0.5, logCounts: true, minDF: [3]int{1, 1, 1}, c: 2}
	}
	return blend{decay: 1, chars: 1, idf: 1, contrast: 0.25, minDF: [3]int{1, 1, 1}, c: 1.5}
}

// Default returns the kernel and C for data of a shape.
func Default(s Shape, _ machine.Learner) (kernel string, c float64) {
	if s.Numeric {
		return "linear", 1
	}
	b := defaultBlend(s)
	return b.String(), b.c
}

func (b blend) String() string {
	weights := func(minDF int) string {
		tf := "binary"
		if b.logCounts {
			tf = "log"
		}
		return fmt.Sprintf("punct=true, tf=%s, idf=%g, contrast=%g, min_df=%d", tf, b.idf, b.contrast, minDF)
	}
	words := "words(1..3, " + weights(b.minDF[0]) + ")"
	if b.decay != 1 || b.minDF != [3]int{b.minDF[0], b.minDF[0], b.minDF[0]} {
		var terms []string
		for n, weight := range []float64{1, b.decay, b.decay * b.decay} {
			terms = append(terms, scaled(weight, fmt.Sprintf("words(%d, %s)", n+1, weights(b.minDF[n]))))
		}
		words = strings.Join(terms, " + ")
	}
	kernel := "norm(" + words + ")"
	if b.chars > 0 {
		kernel += " + " + scaled(b.chars, "norm(chars(2..5, inword=true, "+weights(b.minDF[0])+"))")
	}
	return kernel
}

func scaled(weight float64, kernel string) string {
	if weight == 1 {
		return kernel
	}
	return fmt.Sprintf("%g*%s", weight, kernel)
}
