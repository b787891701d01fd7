package train

import (
	"errors"
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/doccls/doccls/internal/base/output"
	"github.com/doccls/doccls/internal/base/setting"
	"github.com/doccls/doccls/internal/kernel/expr"
	"github.com/doccls/doccls/internal/model"
	"github.com/doccls/doccls/internal/train/calibrate"
	"github.com/doccls/doccls/internal/train/learner"
	"github.com/doccls/doccls/internal/train/plan"
	"github.com/doccls/doccls/tokenize"
)

// ErrNotConverged is the warning that the solver stopped at its limit of steps.
var ErrNotConverged = errors.New("the solver did not converge")

// warnings returns doubts about the data of a plan's model, and about its fit.
func warnings(m *model.Model, p plan.Plan) []error {
	var all []error
	if m.Regression == nil {
		all = labelWarnings(m)
	} else if m.Regression.HeldOut.Documents < calibrate.LeastForInterval {
		all = append(all, fmt.Errorf("too few documents to hold out %d, so the interval is a guess", calibrate.LeastForInterval))
	}
	if m.Schema.Vector != "" && !expr.ReadsVector(m.Kernel) {
		all = append(all, setting.Errorf("the kernel does not read %v; add linear to it", setting.VectorColumn))
	}
	if !expr.Definite(m.Kernel) {
		all = append(all, errors.New(expr.Indefinite))
	}
	var stopped []string
	for c, o := range m.Outcomes {
		if !o.Converged && !learner.Of(m.Options.Learner).CountsMistakes {
			stopped = append(stopped, m.MachineName(c))
		}
	}
	if len(stopped) > 0 {
		all = append(all, fmt.Errorf("%w for %s; wrap the kernel in norm(...), lower C or raise the tolerance", ErrNotConverged, output.Some(stopped)))
	}
	if m.Kernel.String() != p.Kernel.String() {
		all = append(all, setting.Errorf("the weights of all n-grams would not fit in memory, so min_df was raised; more %v keeps more of them", setting.Memory))
	}
	return all
}

// imbalance is the ratio of class sizes that earns a warning.
const imbalance = 50

// looksMeasured reports whether labels are many numbers, and not all of them whole.
func looksMeasured(labels []string) bool {
	fraction := false
	for _, label := range labels {
		x, err := strconv.ParseFloat(strings.Replace(label, ",", ".", 1), 64)
		if err != nil {
			return false
		}
		fraction = fraction || x != math.Trunc(x)
	}
	return fraction && len(labels) > 10
}

func labelWarnings(m *model.Model) (all []error) {
	spelling := make(map[string]string)
	var lone []string
	for c, label := range m.Labels {
		folded := strings.TrimSuffix(tokenize.Fold(label), ".")
		if other, ok := spelling[folded]; ok {
			all = append(all, fmt.Errorf("the labels %q and %q differ only in case or form, and are kept apart", other, label))
		}
		spelling[folded] = label
		if m.Counts[c] == 1 {
			lone = append(lone, label)
		}
	}
	switch least, most := slices.Min(m.Counts), slices.Max(m.Counts); {
	case len(lone) > 0 && !m.Multi && looksMeasured(m.Labels):
		all = append(all, setting.Errorf("the labels are %d different numbers, each learned as a class; to predict a number, name their column with %v", len(m.Labels), setting.TargetColumn))
	case len(lone) > 0:
		all = append(all, fmt.Errorf("only one document to learn from for %s; add more", output.Some(lone)))
	case most >= imbalance*least && !m.Multi:
		all = append(all, fmt.Errorf("%q has %d documents and %q only %d, so answers will lean to the larger class",
			m.Labels[slices.Index(m.Counts, most)], most, m.Labels[slices.Index(m.Counts, least)], least))
	}
	return all
}
