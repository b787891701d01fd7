package calibrate

import (
	"math"
	"slices"

	"github.com/doccls/doccls/internal/model"
	"github.com/doccls/doccls/internal/train/metrics"
)

// LeastForInterval is the fewest held-out errors that bound a further one with 90% certainty.
const LeastForInterval = 9

// Values returns the true values of a regression's answers, and the given ones.
func (a Answers) Values(units model.Units) (truth, values []float64) {
	for i, row := range a.Rows {
		truth, values = append(truth, units.Value(a.Targets.Values[i])), append(values, units.Value(row.Scores[0]))
	}
	return truth, values
}

// AssessValues gives a regression its interval, and the record of its answers.
//
// Of n+1 errors that are alike, any one is among the ⌈0.9(n+1)⌉ smallest with 90%
// certainty. So that is the rank of the held-out error that bounds a new one.
// With too few for that, the interval is as wide as the targets' own.
func AssessValues(g *model.Regression, a Answers) Outlook {
	truth, values := a.Values(g.Units)
	g.HeldOut = metrics.ErrorsOf(truth, values)
	var misses []float64
	for i, known := range a.Known {
		if known {
			misses = append(misses, math.Abs(values[i]-truth[i]))
		}
	}
	if len(misses) < LeastForInterval {
		g.Radius = slices.Max(append(misses, 2*g.Deviation))
	} else {
		slices.Sort(misses)
		rank := (9*(len(misses)+1) + 9) / 10
		g.Radius = misses[rank-1]
	}
	return Outlook{Documents: len(truth)}
}
