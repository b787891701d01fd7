package learner

import (
	"context"
	"math"
	"slices"

	"github.com/doccls/doccls/internal/base/simd"
	"github.com/doccls/doccls/internal/model"
	"github.com/doccls/doccls/internal/model/support"
	"github.com/doccls/doccls/internal/train/problem"
)

// squaredHinge is LIBLINEAR's problem: the SVM with squared hinge loss and the
// bias as a constant feature. Its dual is that of a [Descent], with ρ = 1/2C.
//
// Both solvers take the step of [coordinateStep], and differ in their choice of
// coordinate. On weights a gradient costs a document's length, so they go in
// random order. On rows all gradients are at hand, so they take the greatest.
var squaredHinge = Method{
	Learner: "svm", Loss: "squared-hinge", Title: "SVM",
	TakesC: true, WeightTolerance: liblinearTolerance, RowTolerance: libsvmTolerance,
	SolveWeights: descendAtRandom, Ridge: squaredHingeRidge,
	SolveRows: eachMachine(descendGreedily), RowState: machineState,
}

func squaredHingeRidge(c float64) float64 { return 1 / (2 * c) }

// descendAtRandom is dual coordinate descent with shrinking (Hsieh et al. 2008,
// as in LIBLINEAR).
func descendAtRandom(ctx context.Context, b *Block, s problem.Settings, progress func(float64)) (Solution, error) {
	n, trace := len(b.Diagonal), 0.0
	for _, diagonal := range b.Diagonal {
		trace += diagonal
	}
	ridge := squaredHingeRidge(s.C)
	d := Descent{Ridge: ridge, Follow: Follow(trace, n, ridge)}
	shrinker := newShrinker(n, b.Lanes)
	order, sums := problem.NewOrder(n, s.Seed), make([]Sums, b.Lanes)
	running, unsettled := slices.Repeat([]bool{true}, b.Lanes), true
	for pass := 0; unsettled && pass < MostPasses; pass++ {
		for lane, sum := range sums {
			// The first pass starts from anywhere, so its gain says nothing of the rate.
			sums[lane] = Sums{Before: sum.Gain * simd.One[float64](s.Hasty && pass > 1)}
		}
		if s.Tolerance == 0 {
			shrinker.beginRoughPass(pass)
		}
		if err := d.sweep(ctx, b, order.Next(), running, sums, shrinker); err != nil {
			return Solution{}, err
		}
		unsettled = d.settle(sums, b.Bias[:], b.Total[:], s.Tolerance, running, shrinker)
		progress(problem.PassShare(pass))
	}
	if err := d.settleDisputes(ctx, b, s.Seed); err != nil {
		return Solution{}, err
	}
	return Solution{Converged: !unsettled, Outcomes: func(squaredNorms []float64) []model.Outcome {
		d.Measure(b, sums)
		outcomes := make([]model.Outcome, b.Lanes)
		for lane, squaredNorm := range b.withPrivate(squaredNorms) {
			outcomes[lane] = sums[lane].Outcome(squaredNorm, b.Total[lane], !running[lane])
		}
		return outcomes
	}}, nil
}

// mostCoefficient is far beyond any β of a positive semi-definite kernel in
// units of C. An indefinite one can leave the objective with no minimum, and
// the descent stops here.
const mostCoefficient = 1e9

// descendGreedily steps on the coordinate with the greatest projected gradient.
// A row updates the whole gradient, so the same pass finds the next coordinate.
func descendGreedily(ctx context.Context, p *rowProblem) (support.Machine, error) {
	n, d := len(p.y), Descent{Ridge: squaredHingeRidge(p.c)}
	beta, slope := make([]float64, n), make([]float64, n) // slope is the negative gradient in β
	// An example's violation is slope·y where α is at its floor, and |slope| elsewhere.
	// That is |slope|·free + slope·bound, with no branch.
	free, bound, floor := make([]float64, n), make([]float64, n), leastAlpha(p.values)
	mark := func(i int) {
		free[i], bound[i] = 1, 0
		if beta[i] == floor {
			free[i], bound[i] = 0, p.y[i]
		}
	}
	for i, y := range p.y {
		slope[i] = y * p.target(i)
		mark(i)
	}
	i, violation := 0, 1.0
	// LIBLINEAR stops on the spread of the projected gradient, which is at most
	// twice its greatest size.
	for step := 0; 2*violation > p.tolerance && step < p.steps() && n > 0; step++ {
		row, err := p.rows.Row(ctx, i)
		if err != nil {
			return support.Machine{}, err
		}
		y := p.y[i]
		ridge := d.RidgeOf(y, p.positiveWeight)
		change := y * coordinateStep(y*beta[i], floor, -y*slope[i], math.Abs(p.diagonal[i]+1)+ridge)
		if math.Abs(beta[i]+change) > mostCoefficient*p.c {
			break
		}
		beta[i] += change
		mark(i)
		slope[i] -= float64(change * ridge)
		i, violation = update(slope, change, row, free, bound)
		if step%1000 == 0 {
			p.closing(2 * violation)
		}
	}
	var sums Sums
	var quadratic, bias float64 // quadratic is βᵀ(K + 1 + ρI)β
	for k, b := range beta {
		sums.Count(p.y[k]*b, p.target(k), d.RidgeOf(p.y[k], p.positiveWeight))
		quadratic += float64(b * (float64(p.y[k]*p.target(k)) - slope[k]))
		bias += b
	}
	squaredNorm := quadratic - sums.Squares - float64(bias*bias)
	return newMachine(beta, bias, sums.Outcome(squaredNorm, bias, 2*violation <= p.tolerance)), nil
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
