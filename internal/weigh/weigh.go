// Package weigh holds the arithmetic of n-gram weights, so that every path
// that fits them gets the same values.
package weigh

import "math"

// IDF returns ln((1+N)/(1+df)) + 1 for an n-gram in df of N documents.
func IDF(documents, df int) float64 { return math.Log(float64(1+documents)/float64(1+df)) + 1 }

// Contrast returns ln((best+1)/(mean of the others+1)) + 0.02, given the
// greatest and the sum of an n-gram's balanced document counts by class.
func Contrast(best, sum float64, classes int) float64 {
	others := max(0, sum-best) / float64(max(1, classes-1))
	return math.Log((best+1)/(others+1)) + 0.02
}

// Balance returns what one document of each class counts for, so that all
// classes seem to hold as much text, and the number of classes with any text.
// A class's text is the sum of its documents' numbers of distinct n-grams.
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

// Power returns x^p, quickly for the usual powers.
func Power(x, p float64) float64 {
	switch p {
	case 0:
		return 1
	case 0.5:
		return math.Sqrt(x)
	case 1:
		return x
	case 2:
		return x * x
	}
	return math.Pow(x, p)
}
