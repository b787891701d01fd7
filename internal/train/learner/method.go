package learner

import (
	"context"
	"fmt"

	"github.com/doccls/doccls/internal/model"
	"github.com/doccls/doccls/internal/model/support"
	"github.com/doccls/doccls/internal/train/problem"
)

// A Method is a learner with one of its losses.
type Method struct {
	// Learner and Loss are the public names. Loss is "" if there is no choice.
	Learner, Loss string
	// Title names the learner in prose.
	Title string

	// Regresses says that it learns numbers, and not classes.
	Regresses bool
	// The options that it takes. A method that takes C also takes a tolerance.
	TakesC, TakesEpochs, TakesBudget bool
	// CountsMistakes says that it reports mistakes in place of an objective, and
	// that ending before it converges is no fault.
	CountsMistakes bool
	// WeightTolerance is the default on the explicit weights of a kernel that the
	// user gave, and RowTolerance that on kernel rows.
	WeightTolerance, RowTolerance float64

	// SolveWeights is nil for a method that needs kernel rows.
	SolveWeights WeightSolver
	// Ridge returns what the loss adds to K(x,x), given C. It is nil unless the
	// dual is that of a [Descent], which is all that shards can run.
	Ridge func(c float64) float64
	// SolveRows is never nil.
	SolveRows RowSolver
	// RowState returns about how many bytes SolveRows needs for each example.
	RowState func(machines int) int
}

// A WeightSolver trains a block's machines, starting from its coefficients. It
// tells progress the share that is done.
type WeightSolver func(ctx context.Context, b *Block, s problem.Settings, progress func(share float64)) (Solution, error)

// A Solution describes a block as a [WeightSolver] has left it.
type Solution struct {
	// Converged says whether every machine did.
	Converged bool
	// Outcomes describes the machines, given each one's ‖w‖² over the features
	// that [Vectors] holds.
	Outcomes func(squaredNorms []float64) []model.Outcome
}

// A RowSolver trains all machines of the targets on kernel rows.
type RowSolver func(ctx context.Context, k Rows, t problem.Targets, s problem.Settings) ([]support.Machine, error)

const (
	liblinearTolerance = 0.1
	libsvmTolerance    = 1e-3
	// DefaultEpochs is the greatest number of passes, unless another is given.
	DefaultEpochs = 10
)

// OnWeights reports whether the method trains on explicit weights. All train on
// kernel rows.
func (m *Method) OnWeights() bool { return m.SolveWeights != nil }

// OnShards reports whether it trains on explicit weights from disk or a cluster.
func (m *Method) OnShards() bool { return m.Ridge != nil }

// Particulars words the loss and C, where the method has them, to follow its
// name: ", hinge loss, C = 4".
func (m *Method) Particulars(c float64) (text string) {
	if m.Loss != "" {
		text = ", " + m.Loss + " loss"
	}
	if m.TakesC {
		text += fmt.Sprintf(", C = %g", c)
	}
	return text
}
