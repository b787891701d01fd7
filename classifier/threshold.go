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
	if err := m.checkClasses(); err != nil {
		return Threshold{}, err
	}
	if !(precision > 0 && precision < 1) {
		return Threshold{}, fmt.Errorf("the precision must lie between 0 and 1, such as 0.95, not %v", precision)
	}
	confidence, coverage, ok := m.trained.HeldOut.Threshold(precision)
	if !ok {
		return Threshold{}, fmt.Errorf("%w: no confidence gives %v on the model's %d held-out documents; train on more, or ask for less",
			ErrTooLittleData, precision, m.trained.HeldOut.Documents)
	}
	return Threshold{confidence, coverage}, nil
}
