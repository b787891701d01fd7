package classifier

import (
	"errors"
	"fmt"
)

// A Threshold is a confidence from which answers meet a precision.
type Threshold struct {
	MinConfidence float64
	// Coverage is the share of documents that are expected to reach it.
	Coverage float64
}

// ErrTooLittleData says that the held-out answers cannot vouch for a precision.
var ErrTooLittleData = errors.New("too little data to promise that precision")

// Threshold returns the lowest confidence from which the model's held-out
// answers were, with 90% certainty, right at least as often as precision. That
// holds for new documents only while they are like the held-out ones; see
// Options.Validate.
func (m *Model) Threshold(precision float64) (Threshold, error) {
	h, err := m.classes()
	if err != nil {
		return Threshold{}, err
	}
	if !(precision > 0 && precision < 1) {
		return Threshold{}, fmt.Errorf("the precision must lie between 0 and 1, such as 0.95, not %v", precision)
	}
	if h.HeldOut.Documents == 0 {
		return Threshold{}, fmt.Errorf("%w: the model has been tested on no labelled document; calibrate it on some first", ErrTooLittleData)
	}
	// Where nearly all held-out answers are right, any confidence would do for them. But
	// an answer that is ten times as likely to be wrong as was asked is seldom an ordinary one.
	least := 0.0
	if m.trained.Familiarity != nil { // A model without is from before this rule, and keeps its thresholds.
		least = min(0.5, 1-10*(1-precision))
	}
	confidence, coverage, ok := h.HeldOut.Threshold(precision, least)
	if !ok {
		return Threshold{}, fmt.Errorf("%w: no confidence gives %v on the model's %d held-out documents; train on more, or ask for less",
			ErrTooLittleData, precision, h.HeldOut.Documents)
	}
	return Threshold{confidence, coverage}, nil
}
