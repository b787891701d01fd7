package train

import (
	"context"
	"math"
	"slices"

	"gonum.org/v1/gonum/stat"

	"github.com/doccls/doccls/internal/train/plan"
)

const (
	// A walk doubles or halves C at most mostSteps times.
	mostSteps = 40
	// It takes weightSteps at a time on explicit weights, where each is a fit's work.
	// Kernel rows serve all rowSteps at once.
	weightSteps, rowSteps = 1, 3
	// levelGround is the share of the loss that counts as no change.
	levelGround = 0.001
	// leastSpread is the standard deviation, in that of the targets, below which
	// answers are as good as constant.
	leastSpread = 0.03
	// walkTolerance is fine enough to compare fits on explicit weights.
	walkTolerance = 0.05
)

// walk looks for a regression's best C. It tries those around a first guess, and
// goes on for as long as the best lies at an end. No grid would do, since C goes
// with the scale of the kernel.
func (d *Dataset) walk(ctx context.Context, p plan.Plan, guess float64, splits []Split) (attempt, error) {
	steps, tolerance := rowSteps, p.Settings.Tolerance
	if p.Form != nil {
		steps, p.Settings.Tolerance = weightSteps, max(tolerance, walkTolerance)
	}
	var tried []attempt // by rising C
	for cs := doublings(guess, -steps, steps); ; {
		more, err := d.attempts(ctx, p, cs, splits)
		if err != nil {
			return attempt{}, err
		}
		if len(tried) > 0 && cs[0] < guess {
			tried = append(more, tried...)
		} else {
			tried = append(tried, more...)
		}
		at := bestOf(tried)
		best := tried[at]
		best.plan.Settings.Tolerance = tolerance
		switch {
		case len(tried) > mostSteps:
			return best, nil
		case at == len(tried)-1:
			cs = doublings(best.trial.C, 1, 2*steps)
		case at == 0 && !best.trial.Converged: // far off, and each fit runs to the solver's limit
			cs = doublings(best.trial.C, -4, -4)
		case at == 0 && spread(best.trial, splits) > leastSpread:
			cs = doublings(best.trial.C, -2*steps, -1)
		default:
			return best, nil
		}
	}
}

// doublings returns c times each power of 2 from the first to the last.
func doublings(c float64, first, last int) (cs []float64) {
	for power := first; power <= last; power++ {
		cs = append(cs, math.Ldexp(c, power))
	}
	return cs
}

// bestOf returns the position of the first attempt that converged to about the least
// loss, or 0. So level ground is crossed downwards, where fits get cheaper.
func bestOf(tried []attempt) int {
	least := math.Inf(1)
	for _, a := range tried {
		if a.trial.Converged {
			least = min(least, a.loss)
		}
	}
	return max(0, slices.IndexFunc(tried, func(a attempt) bool { return a.trial.Converged && a.loss <= (1+levelGround)*least }))
}

// spread returns the standard deviation of a regression's answers within their splits.
func spread(t Trial, splits []Split) float64 {
	values, squares := make([]float64, len(t.Rows)), 0.0
	for i, row := range t.Rows {
		values[i] = row.Scores[0]
	}
	for _, s := range splits {
		squares += float64(float64(len(s.Test)) * stat.Moment(2, values[:len(s.Test)], nil))
		values = values[len(s.Test):]
	}
	return math.Sqrt(squares / float64(len(t.Rows)))
}
