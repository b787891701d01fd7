package dual

import (
	"context"
	"math"
	"slices"

	"github.com/doccls/doccls/internal/model/support"
)

// mostCoefficient is far beyond any β of a positive semi-definite kernel in
// units of C. An indefinite one can leave the objective with no minimum, and
// the descent stops here.
const mostCoefficient = 1e9

// descend solves the dual of the SVM with squared hinge loss and the bias as a
// constant feature,
//
//	minimise ½βᵀ(K + 1 + I/2C)β − yᵀβ  subject to  βy ≥ 0,
//
// by coordinate descent. A row updates the whole gradient, so the same pass
// finds the next coordinate: the one with the greatest projected gradient.
func descend(ctx context.Context, p *svm) (support.Machine, error) {
	n := len(p.y)
	ridge := func(i int) float64 {
		if p.y[i] > 0 {
			return 1 / (2 * p.c * p.positiveWeight)
		}
		return 1 / (2 * p.c)
	}
	beta, slope := make([]float64, n), slices.Clone(p.y) // slope is the negative gradient
	// An example's violation is slope·y where β is 0, and |slope| elsewhere.
	// That is |slope|·free + slope·bound, with no branch.
	free, bound := make([]float64, n), slices.Clone(p.y)
	i, violation := 0, 1.0
	// LIBLINEAR stops on the spread of the projected gradient, which is at most
	// twice its greatest size.
	for step := 0; 2*violation > p.tolerance && step < p.steps() && n > 0; step++ {
		row, err := p.rows.row(ctx, i)
		if err != nil {
			return support.Machine{}, err
		}
		next := beta[i] + slope[i]/(math.Abs(p.diagonal[i]+1)+ridge(i))
		if math.Abs(next) > mostCoefficient*p.c {
			break
		}
		free[i], bound[i] = 1, 0
		if next*p.y[i] <= 0 {
			next, free[i], bound[i] = 0, 0, p.y[i]
		}
		change := next - beta[i]
		beta[i] = next
		slope[i] -= float64(change * ridge(i))
		i, violation = update(slope, change, row, free, bound)
		if step%1000 == 0 {
			p.closing(2 * violation)
		}
	}
	var quadratic, ridged, alphas, bias float64
	for k, b := range beta {
		quadratic += float64(b * (p.y[k] - slope[k]))
		ridged += float64(b * b * ridge(k))
		alphas += math.Abs(b)
		bias += b
	}
	m := newMachine(beta, bias, quadratic-ridged-float64(bias*bias))
	m.Objective, m.Converged = quadratic/2-alphas, 2*violation <= p.tolerance
	return m, nil
}

// update takes change × (row + 1) from slope and returns the worst violator.
func update(slope []float64, change float64, row []float32, free, bound []float64) (worst int, violation float64) {
	row, free, bound = row[:len(slope)], free[:len(slope)], bound[:len(slope)]
	for k := range slope {
		s := slope[k] - float64(change*(float64(row[k])+1))
		slope[k] = s
		if v := float64(math.Abs(s)*free[k]) + float64(s*bound[k]); v > violation {
			worst, violation = k, v
		}
	}
	return worst, violation
}
