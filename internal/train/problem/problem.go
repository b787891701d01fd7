// Package problem states what a solver is asked: the classes of the documents,
// and the settings.
package problem

import (
	"math"
	"slices"

	"github.com/doccls/doccls/internal/model"
)

// Settings say what to solve and with which means. All are resolved: none but
// Budget, MaxSteps and Progress may be zero.
type Settings struct {
	Learner   model.Learner
	C         float64
	Tolerance float64
	// Hasty lets a descent without a tolerance end as soon as the passes to come
	// promise little, which is about one pass sooner.
	Hasty bool
	Seed  uint64
	// Epochs is the perceptron's greatest number of passes.
	Epochs int
	// Budget is the most documents that a kernel perceptron stores; 0 is no limit.
	Budget int
	// Threads and Memory (in bytes) never change the result.
	Threads int
	Memory  int64
	// MaxSteps bounds the estimated work of a quadratic kernel; 0 is the default.
	MaxSteps float64
	// Progress, if not nil, is told how much of the work is done. It is called
	// from one goroutine at a time.
	Progress func(done, total int)
}

// Options returns the settings that a model records.
func (s Settings) Options() model.Options {
	return model.Options{Learner: s.Learner, C: s.C, Tolerance: s.Tolerance, Seed: s.Seed, Epochs: s.Epochs, Budget: s.Budget}
}

// Targets are the classes of a list of documents.
type Targets struct {
	// Classes is the number of classes. They are numbered in byte order of
	// their labels.
	Classes int
	// Of lists each document's classes, in ascending order.
	Of [][]int32
	// Multi says that a document may have several classes, or none.
	Multi bool
	// Values, if not nil, are a regression's targets in standard units. Its two
	// classes are then the documents above the mean and the others.
	Values []float64
}

// Centred returns the Values less their mean, and that mean. For classes they are nil and 0.
func (t Targets) Centred() (values []float64, mean float64) {
	for _, x := range t.Values {
		mean += x / float64(len(t.Values))
	}
	for _, x := range t.Values {
		values = append(values, x-mean)
	}
	return values, mean
}

// Machines returns the number of two-sided problems.
func (t Targets) Machines() int { return model.Machines(t.Classes, t.Multi) }

// Many reports whether there are so many classes that work for each pair of a class
// and a document is worth avoiding, at some cost in exactness.
func (t Targets) Many() bool { return t.Classes >= ManyClasses }

// ManyClasses is the least number that is [Targets.Many].
const ManyClasses = 500

// Members returns the positions of each class's documents, in ascending order.
func (t Targets) Members() [][]int {
	members := make([][]int, t.Classes)
	for doc, classes := range t.Of {
		for _, c := range classes {
			members[c] = append(members[c], doc)
		}
	}
	return members
}

// Sign returns +1 if the document is a positive example for the machine, and
// otherwise −1.
func (t Targets) Sign(doc, machine int) float64 {
	if slices.Contains(t.Of[doc], int32(machine)) {
		return 1
	}
	return -1
}

// PositiveWeight returns how many times C the squared-hinge SVM charges for a
// positive example of the machine. It is 1 unless documents have several
// labels. Each label is then decided alone, and a rare one would be learned
// badly, so it is the square root of negatives over positives.
func (t Targets) PositiveWeight(machine int) float64 {
	positives := 0
	for doc := 0; t.Multi && doc < len(t.Of); doc++ {
		if t.Sign(doc, machine) > 0 {
			positives++
		}
	}
	return t.WeightOf(positives)
}

// WeightOf is the PositiveWeight of a machine with so many positive examples.
func (t Targets) WeightOf(positives int) float64 {
	if !t.Multi {
		return 1
	}
	return LabelWeight(positives, len(t.Of))
}

// LabelWeight is the PositiveWeight of a label that some of the documents have.
func LabelWeight(positives, documents int) float64 {
	if positives == 0 || positives == documents {
		return 1
	}
	return math.Sqrt(float64(documents-positives) / float64(positives))
}

// Subset returns the targets of the listed documents, in that order.
func (t Targets) Subset(docs []int) Targets {
	subset := Targets{Classes: t.Classes, Of: make([][]int32, len(docs)), Multi: t.Multi}
	for i, d := range docs {
		subset.Of[i] = t.Of[d]
		if t.Values != nil {
			subset.Values = append(subset.Values, t.Values[d])
		}
	}
	return subset
}
