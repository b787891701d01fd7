package classifier

import (
	"errors"
	"fmt"
	"iter"
	"math"

	"github.com/doccls/doccls/corpora"
	"github.com/doccls/doccls/internal/kernel/expr"
	"github.com/doccls/doccls/internal/model"
	"github.com/doccls/doccls/internal/train"
)

// A Learner is a way to learn from inner products.
type Learner string

// The learners. The zero Learner is the SVM.
const (
	SVM        Learner = "svm"
	Perceptron Learner = "perceptron"
)

// A Loss is what an SVM charges for a document inside the margin.
type Loss string

// The losses. The zero Loss is SquaredHinge.
const (
	// SquaredHinge is LIBLINEAR's problem, with the bias as a constant feature.
	SquaredHinge Loss = "squared-hinge"
	// Hinge is LIBSVM's problem, with a free bias. It always trains on kernel rows.
	Hinge Loss = "hinge"
)

// Options say how to train. The zero value of each is its default.
type Options struct {
	// Kernel is an expression such as "norm(words(1..3, weight=tfidf))". The
	// default is chosen by the amount of text and the length of the documents,
	// and its weights are pruned and quantised. A kernel given here stays exact.
	Kernel  string
	Learner Learner
	Loss    Loss
	// C weighs the loss against the margin. It is 1 with a Kernel, and otherwise
	// chosen with the default one.
	C float64
	// Tolerance is how far the SVM's optimality conditions may be from holding.
	// It is 0.001 on kernel rows and 0.1 on explicit weights, which resolve no
	// less than 0.00001. The default kernel stops when a pass over the
	// documents improves the objective by less than 1%, on average
	// over each eight classes.
	Tolerance float64
	Seed      uint64
	// Epochs is the perceptron's greatest number of passes, 10 by default.
	Epochs int
	// Budget is the most documents that a perceptron stores, for all classes together.
	Budget int
	// Auto searches for the kernel and C, or for the one that is not given, by
	// cross-validation on the training documents.
	Auto bool
	// Validate replaces held-out training documents as the source of confidence
	// and thresholds. Give recent documents where the data drifts.
	Validate iter.Seq2[corpora.Document, error]
	// MaxSize prunes and quantises explicit weights until the model fits in this
	// many bytes.
	MaxSize int64

	// Threads is the number of cores to use, by default all.
	Threads int
	// Memory is about the most bytes that training takes. With explicit weights
	// there is no bound by default; with one, data that would not fit goes to
	// temporary files, and the rarest n-grams are left out if their weights
	// would not. For a kernel that trains on rows it bounds the index and the
	// cached rows, 1 GiB by default.
	Memory int64
	// MaxSteps bounds the estimated work of a string kernel, 10¹² by default.
	MaxSteps float64
	// MaxClasses is 100,000 by default, and MaxKernelDepth 64.
	MaxClasses, MaxKernelDepth int
	// Progress, if not nil, is called as the work goes on, from one goroutine at a time.
	Progress func(Progress)
}

// Progress says how far one stage of training has come.
type Progress struct {
	// Stage is "reading", "searching" or "training".
	Stage string
	// Total is 0 where it is not known.
	Done, Total int
}

const (
	defaultMaxClasses = 100_000
	// exactTolerance is LIBLINEAR's default.
	exactTolerance = 0.1
)

// Check returns the error that Train would give for the options alone.
func (o Options) Check() error {
	for _, n := range []struct {
		name  string
		value float64
	}{
		{"C", o.C}, {"the tolerance", o.Tolerance}, {"the number of epochs", float64(o.Epochs)}, {"the budget", float64(o.Budget)},
		{"the greatest size", float64(o.MaxSize)}, {"the number of threads", float64(o.Threads)}, {"the memory", float64(o.Memory)},
		{"the limit on steps", o.MaxSteps}, {"the limit on classes", float64(o.MaxClasses)}, {"the limit on depth", float64(o.MaxKernelDepth)},
	} {
		if !(n.value >= 0) || math.IsInf(n.value, 0) {
			return fmt.Errorf("%s must be a positive number, not %v", n.name, n.value)
		}
	}
	switch {
	case o.C != 0 && (o.C < 1e-12 || o.C > 1e12):
		return fmt.Errorf("C must lie between 1e-12 and 1e12, not %v", o.C) //nolint:staticcheck // C is the parameter's name
	case o.Learner != "" && o.Learner != SVM && o.Learner != Perceptron:
		return fmt.Errorf("unknown learner %q: use %s or %s", o.Learner, SVM, Perceptron)
	case o.Loss != "" && o.Loss != Hinge && o.Loss != SquaredHinge:
		return fmt.Errorf("unknown loss %q: use %s or %s", o.Loss, SquaredHinge, Hinge)
	case o.Learner != Perceptron && (o.Budget != 0 || o.Epochs != 0):
		return errors.New("epochs and a budget are for the perceptron; add --learner perceptron")
	}
	if o.Kernel != "" {
		if _, err := expr.ParseDepth(o.Kernel, o.MaxKernelDepth); err != nil {
			return err
		}
	}
	if o.MaxSize > 0 && !o.explicit() {
		return errors.New("--max-size prunes explicit weights, and this model would hold support vectors; use a sum of words, chars or linear without hinge loss, or a perceptron with --budget")
	}
	return nil
}

// explicit reports whether the model will hold weights, and not support vectors.
func (o Options) explicit() bool {
	plan, err := o.recipe().Resolve(train.Shape{Numeric: true})
	return err == nil && plan.Form != nil
}

func (o Options) learner() model.Learner {
	switch {
	case o.Learner == Perceptron:
		return model.Perceptron
	case o.Loss == Hinge:
		return model.Hinge
	}
	return model.SquaredHinge
}

func (o Options) recipe() train.Recipe {
	r := train.Recipe{
		Kernel: o.Kernel, Learner: o.learner(), Tolerance: o.Tolerance, Seed: o.Seed,
		Epochs: o.Epochs, Budget: o.Budget, Threads: o.Threads, Memory: o.Memory, MaxSteps: o.MaxSteps,
	}
	if o.C != 0 {
		r.Cs = []float64{o.C}
	}
	return r
}

// stage returns the function that reports one stage's progress.
func (o Options) stage(name string) func(done, total int) {
	return func(done, total int) {
		if o.Progress != nil {
			o.Progress(Progress{name, done, total})
		}
	}
}
