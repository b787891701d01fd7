package plan

import (
	"cmp"

	"github.com/doccls/doccls/internal/base/parallel"
	"github.com/doccls/doccls/internal/document"
	"github.com/doccls/doccls/internal/kernel/embedding"
	"github.com/doccls/doccls/internal/kernel/expr"
	"github.com/doccls/doccls/internal/model"
	"github.com/doccls/doccls/internal/model/weights"
	"github.com/doccls/doccls/internal/train/learner"
	"github.com/doccls/doccls/internal/train/problem"
)

// A Recipe says how to train. Zero values are the defaults; classifier.Options
// says what each means.
type Recipe struct {
	// Kernel is an expression, or "" for the default rule.
	Kernel string
	// Embed names an encoder to add to the default kernel.
	Embed string
	// Vectors, if not nil, is the [Plan.Vectors] that held-out documents have chosen already.
	Vectors *float64
	Schema  document.Schema
	Learner model.Learner
	// Cs is a path of values of C, each fit starting from the last.
	Cs             []float64
	Tolerance      float64
	Seed           uint64
	Epochs, Budget int
	Auto, Balanced bool
	MaxSize        int64

	Threads                    int
	Memory                     int64
	MaxSteps                   float64
	MaxClasses, MaxKernelDepth int
}

// A Plan is a recipe with its defaults filled in.
type Plan struct {
	Kernel expr.Node
	Schema document.Schema
	// Form is the kernel's explicit map if the plan trains weights, and nil if
	// it trains on kernel rows.
	Form     *expr.Form
	Settings problem.Settings
	Cs       []float64
	// Vectors is the share of a default kernel that its vectors have, beside the text.
	Vectors float64
	// Balanced says that the answers should aim at macro-F1.
	Balanced bool
	// Shortlists lets each of very many machines train on only the documents and
	// features that are likely to matter to it.
	Shortlists bool
	// AllScores says that a trial's answers hold every class's score, however many there are.
	AllScores bool
	// Compression says how explicit weights are stored, Answers how many held-out
	// answers, and Prints how many prints of documents. They are for a plan that makes a model.
	Compression     weights.Compression
	Answers, Prints int
}

// Method returns the recipe's learner with its loss.
func (r Recipe) Method() *learner.Method { return learner.Of(r.Learner) }

// Resolve fills in the recipe's defaults for data of the given shape, with the
// usual one of its candidates.
func (r Recipe) Resolve(shape Shape) (Plan, error) {
	rivals, _ := r.rivals(shape)
	return r.Plan(rivals[0], shape)
}

// Plan is Resolve with another candidate.
func (r Recipe) Plan(c Candidate, shape Shape) (Plan, error) {
	kernel, err := expr.ParseDepth(r.kernel(c, shape), expr.MostDepth)
	if err != nil {
		return Plan{}, err
	}
	p := Plan{Kernel: kernel, Schema: r.Schema, Cs: r.Cs, Balanced: r.Balanced}
	if p.Vectors = 1; c.text != nil {
		p.Vectors = c.dense / (1 + c.dense)
	}
	if len(p.Cs) == 0 {
		p.Cs = []float64{c.C}
	}
	p.Settings = problem.Settings{
		Learner: r.Learner, C: p.Cs[0], Tolerance: r.Tolerance, Seed: r.Seed, Epochs: cmp.Or(r.Epochs, learner.DefaultEpochs),
		Budget: r.Budget, Threads: parallel.Threads(r.Threads), Memory: r.Memory, MaxSteps: r.MaxSteps,
	}
	if form, ok := expr.Explicit(kernel); ok && r.onWeights() {
		// The last pass still helps on short texts, which converge slowly, and on little text, where it is cheap.
		p.Form, p.Settings.Hasty = form, shape.plenty() && shape.Bytes >= hugeText
		// A tolerance asks for the solution of the whole problem.
		p.Shortlists = r.Tolerance == 0 && r.Method() == learner.Default()
		if r.Method().Regresses { // stopping early would be a second regulariser
			p.Settings.Tolerance = cmp.Or(r.Tolerance, r.Method().WeightTolerance)
		}
	} else {
		p.Settings.Tolerance = cmp.Or(r.Tolerance, r.Method().RowTolerance)
	}
	return p, nil
}

// onWeights reports whether the learner can use a kernel's explicit map.
func (r Recipe) onWeights() bool { return r.Method().OnWeights() && r.Budget == 0 }

// Explicit reports whether the model will hold weights, and not support vectors.
func (r Recipe) Explicit() bool {
	p, err := r.Resolve(Shape{Numeric: true}) // every default kernel has an explicit map
	return err == nil && p.Form != nil
}

// Encoders returns those that any of the recipe's plans may have.
func (r Recipe) Encoders() embedding.Set {
	p, err := r.Resolve(Shape{})
	if err != nil {
		return embedding.Set{} // Training will say why.
	}
	return embedding.Of(p.Kernel)
}
