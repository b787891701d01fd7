// Package weigh holds the arithmetic of n-gram weights, so that every path
// that fits them gets the same values.
package weigh

import "math"

// Factor returns idf^p × contrast^q for an n-gram in df of the documents. best
// and sum are the greatest and the sum of its balanced document counts over the
// classes. An unseen n-gram has the contrast of one seen once.
func Factor(p, q float64, documents, df int, best, sum float64, classes int) float64 {
	factor := 1.0
	if p != 0 {
		factor = power(math.Log(float64(1+documents)/float64(1+df))+1, p)
	}
	if q != 0 {
		if df == 0 {
			best, sum = 1, 1
		}
		others := max(0, sum-best) / float64(max(1, classes-1))
		factor *= power(max(0, math.Log((best+1)/(others+1)))+0.02, q)
	}
	return factor
}

// Balance returns what one document of each class counts for, so that all
// classes seem to hold as much text, and the number of classes with any text.
// A class's text is the sum, over its documents, of the distinct n-grams that
// min_df keeps.
func Balance(text []int) (worth []float64, classes int) {
	total := 0
	for _, t := range text {
		if total += t; t > 0 {
			classes++
		}
	}
	worth = make([]float64, len(text))
	for c, t := range text {
		if t > 0 {
			worth[c] = float64(total) / float64(classes) / float64(t)
		}
	}
	return worth, classes
}

func power(x, p float64) float64 {
	switch p {
	case 0.5:
		return math.Sqrt(x)
	case 1:
		return x
	}
	return math.Pow(x, p)
}
