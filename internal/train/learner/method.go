package learner

// A Method is a learner with one of its losses.
type Method struct {
	// Learner and Loss are the public names. Loss is "" if there is no choice.
	Learner, Loss string
	// Title names the learner in prose.
	Title string

	// The options that it takes. A method that takes C also takes a tolerance.
	TakesC, TakesEpochs, TakesBudget bool
	// CountsMistakes says that it reports mistakes in place of an objective, and
	// that ending before it converges is no fault.
	CountsMistakes bool
	// WeightTolerance is the default on the explicit weights of a kernel that the
	// user gave, and RowTolerance that on kernel rows.
	WeightTolerance, RowTolerance float64

	// Ridge returns what the loss adds to K(x,x), given C. It is nil unless the
	// dual is that of the coordinate descent which shards run.
	Ridge func(c float64) float64

	weights bool
}

const (
	liblinearTolerance = 0.1
	libsvmTolerance    = 1e-3
	// DefaultEpochs is the greatest number of passes, unless another is given.
	DefaultEpochs = 10
)

// OnWeights reports whether the method trains on explicit weights. All train on
// kernel rows.
func (m *Method) OnWeights() bool { return m.weights }

// OnShards reports whether it trains on explicit weights from disk or a cluster.
func (m *Method) OnShards() bool { return m.Ridge != nil }

var (
	squaredHinge = Method{Learner: "svm", Loss: "squared-hinge", Title: "SVM", TakesC: true, WeightTolerance: liblinearTolerance, RowTolerance: libsvmTolerance, weights: true, Ridge: func(c float64) float64 { return 1 / (2 * c) }}
	hinge        = Method{Learner: "svm", Loss: "hinge", Title: "SVM", TakesC: true, RowTolerance: libsvmTolerance}
	perceptron   = Method{Learner: "perceptron", Title: "averaged perceptron", TakesEpochs: true, TakesBudget: true, CountsMistakes: true, WeightTolerance: liblinearTolerance, RowTolerance: libsvmTolerance, weights: true}
)
