package render

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/doccls/doccls/classifier"
	"github.com/doccls/doccls/internal/app/report"
	"github.com/doccls/doccls/internal/base/output"
)

// heldOut is a model's outlook in JSON.
type heldOut struct {
	Documents int             `json:"documents"`
	Accuracy  float64         `json:"accuracy"`
	Interval  report.Interval `json:"interval"`
	Baseline  float64         `json:"baseline"`
	Largest   string          `json:"largest_class"`
	MacroF1   float64         `json:"macro_f1"`
	// BalancedF1 is there only where --balanced is worth trying.
	BalancedF1 float64     `json:"balanced_macro_f1,omitempty"`
	Weakest    []weakClass `json:"weakest"`
}

type weakClass struct {
	Label   string  `json:"label"`
	F1      float64 `json:"f1"`
	Found   int     `json:"found"`
	Support int     `json:"support"`
}

func heldOutOf(o classifier.Outlook) *heldOut {
	if o.Documents == 0 {
		return nil
	}
	return &heldOut{
		Documents: o.Documents, Accuracy: o.Accuracy, Interval: report.Wilson(o.Accuracy, o.Documents),
		Baseline: o.Baseline, Largest: o.Largest, MacroF1: o.MacroF1, BalancedF1: o.BalancedF1, Weakest: weakest(o),
	}
}

// weakest returns up to three classes whose F1 is below the mean: the lowest
// first, and of equals the largest.
func weakest(o classifier.Outlook) []weakClass {
	weak := []weakClass{}
	for _, c := range o.Classes {
		// The mean of equal numbers may be a rounding error above them.
		if c.Support > 0 && c.F1() < o.MacroF1-1e-9 {
			weak = append(weak, weakClass{c.Label, c.F1(), c.Right, c.Support})
		}
	}
	slices.SortStableFunc(weak, func(a, b weakClass) int { return cmp.Or(cmp.Compare(a.F1, b.F1), b.Support-a.Support) })
	return weak[:min(len(weak), 3)]
}

// addOutlook says what to expect of a model. source is the noun for a document that it did not see.
func (f facts) addOutlook(o classifier.Outlook, multiLabel bool, source string) {
	f.add("Expect", "%s", describeAccuracy(classifier.HeldOut{Documents: o.Documents, Accuracy: o.Accuracy}, multiLabel, source))
	h := heldOutOf(o)
	if h == nil {
		return
	}
	f.add("Baseline", "%s by always answering the largest class, %q", output.Share(h.Baseline), h.Largest)
	f.add("Macro-F1", "%.3f", h.MacroF1)
	if len(h.Weakest) > 0 {
		var classes []string
		for _, c := range h.Weakest {
			classes = append(classes, fmt.Sprintf("%q (F1 %.2f, %d of %d found)", c.Label, c.F1, c.Found, c.Support))
		}
		f.add("Weakest", "%s", strings.Join(classes, ", "))
	}
	if missed := mostlyMissed(o); len(missed) > 0 {
		f.add("Warning", "the model misses most documents of %s", output.Some(missed))
	}
	if h.BalancedF1 > 0 {
		f.add("Try", "--balanced, to find more of the small classes: macro-F1 about %.2f", h.BalancedF1)
	}
}

func describeAccuracy(h classifier.HeldOut, multiLabel bool, source string) string {
	if h.Documents == 0 {
		return "unknown: too few documents to hold any out"
	}
	right := "right"
	if multiLabel {
		right = "with every label right"
	}
	interval := report.Wilson(h.Accuracy, h.Documents)
	return fmt.Sprintf("%s %s (%.0f–%.0f%%), from %s", output.Share(h.Accuracy), right,
		math.Floor(100*interval.Low), math.Min(100, math.Ceil(100*interval.High)), output.Count(h.Documents, source))
}

// mostlyMissed returns the classes that the accuracy hides: those with documents
// enough to tell, of which under a third are found.
func mostlyMissed(o classifier.Outlook) (labels []string) {
	for _, c := range o.Classes {
		if c.Support >= 5 && 3*c.Right < c.Support {
			labels = append(labels, c.Label)
		}
	}
	return labels
}
