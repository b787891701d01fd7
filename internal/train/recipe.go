package train

import (
	"cmp"

	"github.com/doccls/doccls/internal/base/parallel"
	"github.com/doccls/doccls/internal/kernel/expr"
	"github.com/doccls/doccls/internal/model"
	"github.com/doccls/doccls/internal/train/problem"
)

// A Recipe says how to train. Zero values are the defaults.
type Recipe struct {
	// Kernel is an expression, or "" for the default rule.
	Kernel  string
	Learner model.Learner
	// Cs is a path of values of C, each fit starting from the last.
	Cs             []float64
	Tolerance      float64
	Seed           uint64
	Epochs, Budget int
	Threads        int
	Memory         int64
	MaxSteps       float64
}

// A Plan is a recipe with its defaults filled in.
type Plan struct {
	Kernel expr.Node
	// Form is the kernel's explicit map if the plan trains weights, and nil if
	// it trains on kernel rows.
	Form     *expr.Form
	Settings problem.Settings
	Cs       []float64
}

const (
	defaultEpochs = 10
	// rowTolerance is LIBSVM's default.
	rowTolerance = 1e-3
)

// Resolve fills in the recipe's defaults for data of the given shape.
func (r Recipe) Resolve(shape Shape) (Plan, error) {
	source, c := r.Kernel, 1.0
	if source == "" {
		source, c = Default(shape)
	}
	kernel, err := expr.ParseDepth(source, expr.MostDepth)
	if err != nil {
		return Plan{}, err
	}
	p := Plan{Kernel: kernel, Cs: r.Cs}
	if len(p.Cs) == 0 {
		p.Cs = []float64{c}
	}
	p.Settings = problem.Settings{
		Learner: r.Learner, C: p.Cs[0], Tolerance: r.Tolerance, Seed: r.Seed, Epochs: cmp.Or(r.Epochs, defaultEpochs),
		Budget: r.Budget, Threads: parallel.Threads(r.Threads), Memory: r.Memory, MaxSteps: r.MaxSteps,
	}
	if form, ok := expr.Explicit(kernel); ok && r.Learner != model.Hinge && r.Budget == 0 {
		p.Form = form
	} else {
		p.Settings.Tolerance = cmp.Or(r.Tolerance, rowTolerance)
	}
	return p, nil
}
