package learner

import (
	"context"

	"github.com/doccls/doccls/internal/train/problem"
)

// ridge is kernel ridge regression. Its dual is that of the squared-hinge SVM with
// real targets y and no bound,
//
//	minimise ½βᵀ(K + 1 + ρI)β − yᵀβ, with ρ = 1/2C,
//
// so it has the same solvers. The targets are centred first, and their mean is
// added to the bias. Tolerances are in standard deviations of the targets.
var ridge = Method{
	Learner: "ridge", Title: "ridge regression",
	Regresses: true, TakesC: true, WeightTolerance: 0.01, RowTolerance: libsvmTolerance,
	SolveWeights: descendToClosedForm,
	SolveRows:    eachMachine(descendGreedily), RowState: machineState,
}

// descendToClosedForm is [descendAtRandom], and then as many passes again where the
// tolerance is finer than a pass can confirm. Those leave only the weights' rounding.
func descendToClosedForm(ctx context.Context, b *Block, s problem.Settings, progress func(float64)) (Solution, error) {
	passes := 0
	solution, err := descendAtRandom(ctx, b, s, func(share float64) { passes++; progress(share) })
	if err != nil || !solution.Converged || s.Tolerance >= leastTolerance {
		return solution, err
	}
	d := Descent{Ridge: squaredHingeRidge(s.C), Follow: 1}
	order, sums := problem.NewOrder(len(b.Diagonal), s.Seed), make([]Sums, b.Lanes)
	b.Bias = b.Total
	for range passes {
		if err := d.Sweep(ctx, b, order.Next(), []bool{true}, sums); err != nil {
			return Solution{}, err
		}
	}
	return solution, nil
}
