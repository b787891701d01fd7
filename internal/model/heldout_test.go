package model

import (
	"math"
	"testing"
)

func TestThresholdStopsWhereErrorsBegin(t *testing.T) {
	var h HeldOut
	for i := range 1000 {
		if h.Answers = append(h.Answers, 1-float32(i)/2000); i >= 500 && i%2 == 0 {
			h.Answers[i] *= -1
		}
	}
	// Precision is exactly 0.9 at 625 answers; the margin for chance costs a few.
	if confidence, coverage, ok := h.Threshold(0.9, 0); !ok || coverage < 0.59 || coverage >= 0.625 || math.Abs(confidence-(1-coverage/2)) > 1e-3 {
		t.Errorf("got %v, covering %v, %v", confidence, coverage, ok)
	}
}
