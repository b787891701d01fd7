package model

import "math"

// HeldOut records how a model did on documents that it was not trained on.
type HeldOut struct {
	Documents int
	// Right counts the answers that were exactly the document's labels.
	Right int
	// Answers holds an even sample of the best labels' confidences, highest
	// first. It is negative where that label was wrong, and 0 with no answer.
	Answers []float32
}

// Threshold returns the lowest confidence from which the answers are, with 90%
// certainty, right at least as often as precision, and the share of documents
// that reach it. It is no lower than the held-out confidences that reach least.
func (h HeldOut) Threshold(precision, least float64) (confidence, coverage float64, ok bool) {
	const z = 1.2816 // the normal distribution's 90th percentile
	right := 0.0
	for i, a := range h.Answers {
		if a > 0 {
			right++
		}
		// A threshold cannot part equal confidences.
		level := math.Abs(float64(a))
		if a == 0 || level < least || i+1 < len(h.Answers) && math.Abs(float64(h.Answers[i+1])) == level {
			continue
		}
		n := float64(i + 1)
		if wilson := (right + z*z/2 - z*math.Sqrt(right*(n-right)/n+z*z/4)) / (n + z*z); wilson >= precision {
			confidence, coverage, ok = level, n/float64(len(h.Answers)), true
		}
	}
	return confidence, coverage, ok
}
