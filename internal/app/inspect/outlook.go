package inspect

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/doccls/doccls/classifier"
	"github.com/doccls/doccls/internal/app/render"
	"github.com/doccls/doccls/internal/base/output"
	"github.com/doccls/doccls/internal/train/metrics"
)

// heldOut is a model's outlook in JSON.
type heldOut struct {
	Documents int              `json:"documents"`
	Accuracy  float64          `json:"accuracy"`
	Interval  metrics.Interval `json:"interval"`
	Baseline  float64          `json:"baseline"`
	Largest   string           `json:"largest_class"`
	MacroF1   float64          `json:"macro_f1"`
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

func heldOutOf(o classifier.HeldOut) *heldOut {
	if o.Documents == 0 {
		return nil
	}
	return &heldOut{
		Documents: o.Documents, Accuracy: o.Accuracy, Interval: metrics.Wilson(o.Accuracy, o.Documents),
		Baseline: o.Baseline, Largest: o.Largest, MacroF1: o.MacroF1, BalancedF1: o.BalancedF1, Weakest: weakest(o),
	}
}

// weakest returns up to three classes whose F1 is below the mean: the lowest
// first, and of equals the largest.
func weakest(o classifier.HeldOut) []weakClass {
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
func addOutlook(f *render.Facts, info classifier.Info, source string) {
	o := info.HeldOut
	if o.Latest != nil && o.Latest.Worse {
		source = "latest document"
	}
	if info.Regression != nil {
		addErrors(f, info.Regression, source)
		addLatest(f, info)
		return
	}
	f.Add("Expect", "%s", describeAccuracy(o, info.MultiLabel, source))
	addLatest(f, info)
	h := heldOutOf(o)
	if h == nil {
		return
	}
	f.Add("Baseline", "%s by always answering the largest class, %q", output.Share(h.Baseline), h.Largest)
	f.Add("Macro-F1", "%.3f", h.MacroF1)
	if len(h.Weakest) > 0 {
		var classes []string
		for _, c := range h.Weakest {
			classes = append(classes, fmt.Sprintf("%q (F1 %.2f, %d of %d found)", c.Label, c.F1, c.Found, c.Support))
		}
		f.Add("Weakest", "%s", strings.Join(classes, ", "))
	}
	if missed := mostlyMissed(o); len(missed) > 0 {
		f.Add("Warning", "the model misses most documents of %s", output.Some(missed))
	}
	if h.BalancedF1 > 0 {
		f.Add("Try", "--balanced, to find more of the small classes: macro-F1 about %.2f", h.BalancedF1)
	}
}

// latest compares, in JSON, the latest documents with a random part. It has the
// accuracy of their best labels, or a regression's RMSE.
type latest struct {
	Column          string   `json:"column"`
	Documents       int      `json:"documents"`
	Accuracy        *float64 `json:"accuracy,omitempty"`
	RMSE            *float64 `json:"rmse,omitempty"`
	RandomDocuments int      `json:"random_documents"`
	RandomAccuracy  *float64 `json:"random_accuracy,omitempty"`
	RandomRMSE      *float64 `json:"random_rmse,omitempty"`
	Worse           bool     `json:"worse"`
}

func latestOf(info classifier.Info) *latest {
	l := info.HeldOut.Latest
	if l == nil {
		return nil
	}
	record := &latest{Column: l.Column, Documents: l.Documents, RandomDocuments: l.Others, Worse: l.Worse}
	if info.Regression != nil {
		record.RMSE, record.RandomRMSE = &l.Error, &l.OthersError
	} else {
		record.Accuracy, record.RandomAccuracy = new(1-l.Error), new(1-l.OthersError)
	}
	return record
}

func addLatest(f *render.Facts, info classifier.Info) {
	l := info.HeldOut.Latest
	if l == nil {
		return
	}
	figure := func(e float64) string {
		if g := info.Regression; g != nil {
			return "RMSE " + output.Amount(e, g.Deviation)
		}
		return output.Share(1-e) + " right"
	}
	verdict := "which is not clearly worse"
	if l.Worse {
		verdict = "so confidence and thresholds come from the latest"
	}
	f.Add("Dates", "by %q, the latest %s get %s and a random part %s, %s",
		l.Column, output.Count(l.Documents, "document"), figure(l.Error), figure(l.OthersError), verdict)
}

func describeAccuracy(h classifier.HeldOut, multiLabel bool, source string) string {
	if h.Documents == 0 {
		return "unknown: too few documents to hold any out. To find out, label some more and run doccls calibrate on them"
	}
	right := "right"
	if multiLabel {
		right = "with every label right"
	}
	interval := metrics.Wilson(h.Accuracy, h.Documents)
	return fmt.Sprintf("%s %s (%.0f–%.0f%%), from %s", output.Share(h.Accuracy), right,
		math.Floor(100*interval.Low), math.Min(100, math.Ceil(100*interval.High)), output.Count(h.Documents, source))
}

// mostlyMissed returns the classes that the accuracy hides: those with documents
// enough to tell, of which under a third are found.
func mostlyMissed(o classifier.HeldOut) (labels []string) {
	for _, c := range o.Classes {
		if c.Support >= 5 && 3*c.Right < c.Support {
			labels = append(labels, c.Label)
		}
	}
	return labels
}
