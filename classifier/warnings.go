package classifier

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/doccls/doccls/internal/kernel/expr"
	"github.com/doccls/doccls/internal/model"
	"github.com/doccls/doccls/internal/train/learner"
	"github.com/doccls/doccls/tokenize"
)

// ErrNotConverged is among a model's Warnings if the solver stopped at its limit
// of steps. Info says which machines did.
var ErrNotConverged = errors.New("the solver did not converge")

// Warnings returns what Train noticed: each *corpora.SkipError, and doubts about
// the data or the fit. A loaded model has none.
func (m *Model) Warnings() []error { return slices.Clone(m.warnings) }

// imbalance is the ratio of class sizes that earns a warning.
const imbalance = 50

func warnings(r *model.Model) []error {
	var all []error
	spelling := make(map[string]string)
	var lone []string
	for c, label := range r.Labels {
		folded := tokenize.Fold(label)
		if other, ok := spelling[folded]; ok {
			all = append(all, fmt.Errorf("the labels %q and %q differ only in case or form, and are kept apart", other, label))
		}
		spelling[folded] = label
		if r.Counts[c] == 1 {
			lone = append(lone, label)
		}
	}
	if least, most := slices.Min(r.Counts), slices.Max(r.Counts); len(lone) > 0 {
		all = append(all, fmt.Errorf("only one document to learn from for %s; add more", some(lone)))
	} else if most >= imbalance*least && !r.Multi {
		all = append(all, fmt.Errorf("%q has %d documents and %q only %d, so answers will lean to the larger class",
			r.Labels[slices.Index(r.Counts, most)], most, r.Labels[slices.Index(r.Counts, least)], least))
	}
	if !expr.Definite(r.Kernel) {
		all = append(all, errors.New(expr.Indefinite))
	}
	var stopped []string
	for c, o := range r.Outcomes {
		if !o.Converged && !learner.Of(r.Options.Learner).CountsMistakes {
			stopped = append(stopped, r.Labels[c])
		}
	}
	if len(stopped) > 0 {
		all = append(all, fmt.Errorf("%w for %s; wrap the kernel in norm(...), lower C or raise the tolerance", ErrNotConverged, some(stopped)))
	}
	return all
}

// some names the first few labels.
func some(labels []string) string {
	const most = 5
	var quoted []string
	for _, label := range labels[:min(len(labels), most)] {
		quoted = append(quoted, fmt.Sprintf("%q", label))
	}
	if len(labels) > most {
		return fmt.Sprintf("%s and %d more", strings.Join(quoted, ", "), len(labels)-most)
	}
	return strings.Join(quoted, ", ")
}
