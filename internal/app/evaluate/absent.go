package evaluate

import (
	"fmt"

	"github.com/doccls/doccls/classifier"
	"github.com/doccls/doccls/internal/base/output"
	"github.com/doccls/doccls/internal/train/metrics"
)

// OwnMacroF1 returns the mean F1 of the classes that some document has, and their number.
func OwnMacroF1(all []metrics.ClassMetrics) (mean float64, classes int) {
	for _, c := range all {
		if c.Support > 0 {
			mean, classes = mean+c.F1, classes+1
		}
	}
	return mean / float64(max(1, classes)), classes
}

// AbsentClasses says how the classes that no document has lower macro-F1, or is "" if there are none.
func AbsentClasses(m classifier.Metrics) string {
	mean, own := OwnMacroF1(m.Classes)
	if own == len(m.Classes) {
		return ""
	}
	return fmt.Sprintf("The model also answered with %s that no test document has. Macro-F1 counts each of those as 0, and so is %.3f. Over the %s of the test documents it is %.3f.",
		output.Count(len(m.Classes)-own, "class"), m.MacroF1, output.Count(own, "class"), mean)
}
