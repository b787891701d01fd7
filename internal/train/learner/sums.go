package learner

import (
	"math"

	"github.com/doccls/doccls/internal/model"
)

// Sums describe one SVM over some documents. Those of several shards add up.
type Sums struct {
	// Of a pass: High and Low bound the projected gradients, Followed is High with
	// each gradient counted only as far as α could follow it, and Gain is the
	// objective's fall.
	High, Low, Followed, Gain float64
	// Before is the Gain of the pass before, or 0 if the descent is not to go by it.
	Before float64
	// Of the coefficients: Σα (each times its target), Σρα², and the number of α above 0.
	Mass, Squares float64
	Support       int
	// Of a proposed change d to α: Σd, Σραd, Σρd² and Σdy.
	Change, Cross, ChangeSquares, Total float64
}

// Add adds the sums of other documents.
func (s *Sums) Add(o Sums) {
	*s = Sums{
		High: max(s.High, o.High), Low: min(s.Low, o.Low), Followed: max(s.Followed, o.Followed), Gain: s.Gain + o.Gain,
		Mass: s.Mass + o.Mass, Squares: s.Squares + o.Squares, Support: s.Support + o.Support,
		Change: s.Change + o.Change, Cross: s.Cross + o.Cross,
		ChangeSquares: s.ChangeSquares + o.ChangeSquares, Total: s.Total + o.Total,
	}
}

// Count adds one document's coefficient, given its target and its ρ.
func (s *Sums) Count(alpha, target, ridge float64) {
	if alpha != 0 {
		s.Mass += float64(target * alpha)
		s.Squares += float64(alpha * alpha * ridge)
		s.Support++
	}
}

// Outcome describes an SVM whose weights have the given ‖w‖², and whose constant
// feature has the weight total. Its dual objective is ½(‖w‖² + total² + Σρα²) − Σα.
func (s Sums) Outcome(squaredNorm, total float64, converged bool) model.Outcome {
	return model.Outcome{
		Objective:      (squaredNorm+float64(total*total)+s.Squares)/2 - s.Mass,
		SupportVectors: s.Support, Margin: margin(squaredNorm), Converged: converged,
	}
}

// margin returns 1/‖w‖, or 0 where there is none.
func margin(squaredNorm float64) float64 {
	if squaredNorm > 0 {
		return 1 / math.Sqrt(squaredNorm)
	}
	return 0
}
