package learn

import (
	"cmp"
	"math"
	"slices"

	"github.com/doccls/doccls/internal/machine"
)

// HeldOut records how a model did on documents that it was not trained on.
type HeldOut struct {
	Documents int
	// Right counts the answers that were exactly the document's labels.
	Right int
	// Answers holds an even sample of the best labels' confidences, highest
	// first. It is negative where that label was wrong, and 0 with no answer.
	Answers []float32
}

// MostAnswers is the most that a HeldOut keeps.
const MostAnswers = 10_000

// Assess calibrates on held-out scores, and records the answers, at most limit
// of them. known says which documents had evidence. A document may have no
// class in t even where t.Multi is false: its label is one that was not trained.
func Assess(scores [][]float64, known []bool, t machine.Targets, limit int) (Calibration, HeldOut) {
	var answered []int
	var theirs [][]float64
	for i, s := range scores {
		if known[i] {
			answered, theirs = append(answered, i), append(theirs, s)
		}
	}
	calibration := Calibrate(theirs, t.Subset(answered))
	h, p := HeldOut{Documents: len(scores)}, make([]float64, t.Classes)
	answers := make([]float32, len(scores))
	for _, i := range answered {
		calibration.Probabilities(scores[i], p)
		chosen, best := calibration.Chosen(p), Best(p)
		if slices.Sort(chosen); slices.Equal(chosen, t.Of[i]) {
			h.Right++
		}
		answers[i] = float32(p[best] * t.Sign(i, best))
	}
	slices.SortStableFunc(answers, func(a, b float32) int { return cmp.Compare(math.Abs(float64(b)), math.Abs(float64(a))) })
	for i, n := 0, min(limit, len(answers)); i < n; i++ {
		h.Answers = append(h.Answers, answers[i*len(answers)/n])
	}
	return calibration, h
}

// Threshold returns the lowest confidence from which the answers are, with 90%
// certainty, right at least as often as precision, and the share of documents
// that reach it.
func (h HeldOut) Threshold(precision float64) (confidence, coverage float64, ok bool) {
	const z = 1.2816 // the normal distribution's 90th percentile
	right := 0.0
	for i, a := range h.Answers {
		if a > 0 {
			right++
		}
		// A threshold cannot part equal confidences.
		level := math.Abs(float64(a))
		if a == 0 || i+1 < len(h.Answers) && math.Abs(float64(h.Answers[i+1])) == level {
			continue
		}
		n := float64(i + 1)
		if wilson := (right + z*z/2 - z*math.Sqrt(right*(n-right)/n+z*z/4)) / (n + z*z); wilson >= precision {
			confidence, coverage, ok = level, n/float64(len(h.Answers)), true
		}
	}
	return confidence, coverage, ok
}
