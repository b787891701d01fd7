package calibrate

import (
	"slices"

	"github.com/doccls/doccls/internal/model"
)

// An Outlook says what to expect of a model, from its answers on documents that
// it did not see. All rates are fractions.
type Outlook struct {
	// Documents is the number of answers. It is 0 if no document could be spared.
	Documents int `json:"documents"`
	// Recipes is the number of kernels among which training chose. It is 1 where
	// there was no choice, and 0 after a calibration alone.
	Recipes int `json:"-"`
	// Accuracy is the share of documents whose answer is exactly their labels.
	Accuracy float64 `json:"accuracy"`
	// Baseline is the accuracy of always answering Largest, the class with the
	// most training documents.
	Baseline float64 `json:"-"`
	Largest  string  `json:"-"`
	// MacroF1 is the mean over Classes.
	MacroF1 float64 `json:"-"`
	// BalancedF1 is about the MacroF1 of a balanced model. It is 0 unless that
	// would be clearly higher.
	BalancedF1 float64 `json:"-"`
	// Classes are those that are true of, or were given to, any document, in byte order.
	Classes []ClassOutlook `json:"-"`
	// Latest is nil unless the training documents had dates.
	Latest *Latest `json:"-"`
}

// Latest compares the answers on the latest documents, by a fit to the earlier
// ones, with those on a random part.
type Latest struct {
	// Column holds the dates.
	Column string
	// Documents are the latest, and Others those of the random part.
	Documents, Others int
	// Error and OthersError are their shares of wrong answers, or a regression's RMSE.
	Error, OthersError float64
	// Worse says that the latest did clearly worse. The rest of the Outlook, and the
	// model's confidence and thresholds, then come from them.
	Worse bool
}

// A ClassOutlook counts the documents that have a label, those that were given
// it, and those that are both.
type ClassOutlook struct {
	Label                   string
	Support, Answers, Right int
}

// F1 returns the harmonic mean of the class's precision and recall.
func (c ClassOutlook) F1() float64 { return float64(2*c.Right) / float64(max(1, c.Support+c.Answers)) }

// A tally counts answers towards an Outlook.
type tally struct {
	labels                     []string
	largest                    int32
	documents, right, baseline int
	classes                    []ClassOutlook
}

func newTally(m *model.Classes) *tally {
	largest := slices.Index(m.Counts, slices.Max(m.Counts))
	return &tally{labels: m.Labels, largest: int32(largest), classes: make([]ClassOutlook, len(m.Labels))}
}

// add counts a document's true classes and its answer, both in ascending order.
// A nil answer is none, and is wrong even for a document with no label.
func (t *tally) add(truth, answer []int32) {
	t.documents++
	if answer != nil && slices.Equal(truth, answer) {
		t.right++
	}
	if slices.Equal(truth, []int32{t.largest}) {
		t.baseline++
	}
	for _, c := range truth {
		t.classes[c].Support++
	}
	for _, c := range answer {
		t.classes[c].Answers++
		if slices.Contains(truth, c) {
			t.classes[c].Right++
		}
	}
}

func (t *tally) outlook() Outlook {
	n := float64(max(1, t.documents))
	o := Outlook{Documents: t.documents, Accuracy: float64(t.right) / n, Baseline: float64(t.baseline) / n, Largest: t.labels[t.largest]}
	for c, class := range t.classes {
		if class.Support+class.Answers > 0 {
			class.Label = t.labels[c]
			o.Classes, o.MacroF1 = append(o.Classes, class), o.MacroF1+class.F1()
		}
	}
	o.MacroF1 /= float64(max(1, len(o.Classes)))
	return o
}
