package plan

import (
	"fmt"
	"strings"
)

// A blend is a member of the family of kernels from which the default for text is
// chosen: normalised word 1–3-grams, plus normalised character n-grams inside words.
type blend struct {
	// orders weighs single words, bigrams and trigrams inside their norm.
	orders [3]float64
	// chars is the characters' weight beside the words' 1.
	chars         float64
	idf, contrast float64
	logCounts     bool
	// minDF is by length of word n-gram. Characters take the second.
	minDF [3]int
}

var even, falling, steep = [3]float64{1, 1, 1}, [3]float64{1, 0.5, 0.25}, [3]float64{1, 0.25, 0.0625}

// String returns the kernel's expression.
func (b blend) String() string {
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

// refinements are the ways in which a thorough search varies the best blend so
// far, in order. Each makes a blend's rivals, one for each of its values.
var refinements = []struct {
	values []float64
	set    func(b *blend, value float64)
}{
	{[]float64{0.5, 1, 2}, func(b *blend, weight float64) { b.chars = weight }},
	{[]float64{0.5, 2, 0}, func(b *blend, factor float64) { b.contrast *= factor }},
	{[]float64{-0.5, 0.5}, func(b *blend, step float64) { b.idf = max(0, b.idf+step) }},
	{[]float64{0.5, 1, 0.25}, func(b *blend, fall float64) { b.orders = [3]float64{1, fall, fall * fall} }},
	{[]float64{1}, func(b *blend, _ float64) { b.logCounts = !b.logCounts }},
}
