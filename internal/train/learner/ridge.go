package learner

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
	SolveWeights: descendAtRandom,
	SolveRows:    eachMachine(descendGreedily), RowState: machineState,
}
