package train

import (
	"fmt"
	"math"

	"github.com/doccls/doccls/corpora"
	"github.com/doccls/doccls/internal/base/setting"
	"github.com/doccls/doccls/internal/model"
	"github.com/doccls/doccls/internal/train/plan"
	"github.com/doccls/doccls/internal/train/problem"
)

// halves stand in for a regression's labels. Splits keep their shares, and a
// kernel's contrast is between them.
var halves = []string{"above the mean", "below the mean"}

// valuesOf returns the targets of a regression's documents.
func valuesOf(docs []corpora.Document, units model.Units) problem.Targets {
	t := problem.Targets{Classes: len(halves), Of: make([][]int32, len(docs)), Values: make([]float64, len(docs))}
	above, below := []int32{0}, []int32{1}
	for i, doc := range docs {
		t.Values[i], t.Of[i] = units.Standard(*doc.Target), below
		if t.Values[i] > 0 {
			t.Of[i] = above
		}
	}
	return t
}

// sortedByTarget reports whether a regression's targets rise or fall along the groups.
func (d *Dataset) sortedByTarget(groups [][]int) bool {
	rises, falls := false, false
	for g := 1; g < len(groups) && d.Targets.Values != nil; g++ {
		step := d.Targets.Values[groups[g][0]] - d.Targets.Values[groups[g-1][0]]
		rises, falls = rises || step > 0, falls || step < 0
	}
	return rises != falls
}

// targetsFor returns the documents' targets as a model numbers them.
func targetsFor(m *model.Model, docs []corpora.Document) problem.Targets {
	if m.Regression != nil {
		return valuesOf(docs, m.Regression.Units)
	}
	return TargetsOf(docs, m.Labels, m.Multi)
}

// lesson leaves the document at a position only what the job learns: its labels or its target.
func (job Job) lesson(doc *corpora.Document, position int) error {
	switch {
	case !job.Method().Regresses && doc.Target != nil && doc.Labels == nil:
		return setting.Errorf("%s has a target and no label; numbers are learned with %v", plan.Name(doc, position), setting.Learner.To("ridge"))
	case !job.Method().Regresses:
		doc.Target = nil
	case doc.Target == nil:
		return setting.Errorf("%s has no target; a regression reads its numbers from %v", plan.Name(doc, position), setting.TargetColumn)
	case math.IsNaN(*doc.Target) || math.IsInf(*doc.Target, 0):
		return fmt.Errorf("%s: the target is %v, and must be finite", plan.Name(doc, position), *doc.Target)
	default:
		doc.Labels = nil
	}
	return nil
}
