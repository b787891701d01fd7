// Package machine holds what the two ways of learning have in common: the
// problem that they are given and the scorer that they return. One learns
// explicit weights (package linear), the other keeps support vectors (package
// dual).
package machine

import (
	"math"
	"slices"

	"github.com/doccls/doccls/corpora"
	"github.com/doccls/doccls/internal/parallel"
)

// A Learner is an optimisation problem.
type Learner uint8

// The learners.
const (
	// SquaredHinge is the SVM whose dual runs over K + 1 + I/2C with α ≥ 0.
	SquaredHinge Learner = iota
	// Hinge is the SVM with a free bias: 0 ≤ α ≤ C and Σαy = 0.
	Hinge
	// Perceptron is the averaged perceptron over K + 1.
	Perceptron
)

// Settings say what to solve and with which means. All are resolved: none but
// Budget, MaxSteps, Late and Progress may be zero.
type Settings struct {
	Learner   Learner
	C         float64
	Tolerance float64
	Seed      uint64
	// Epochs is the perceptron's greatest number of passes.
	Epochs int
	// Budget is the most documents that a kernel perceptron stores; 0 is no limit.
	Budget int
	// Threads and Memory (in bytes) never change the result.
	Threads int
	Memory  int64
	// Late threads come beside Threads, for work that can take them on.
	Late parallel.Late
	// MaxSteps bounds the estimated work of a quadratic kernel; 0 is the default.
	MaxSteps float64
	// Progress, if not nil, is told how much of the work is done. It is called
	// from one goroutine at a time.
	Progress func(done, total int)
}

// Crew returns the threads for work that can take more on as they come free.
func (s Settings) Crew() parallel.Crew {
	return parallel.Crew{Threads: s.Threads, Late: s.Late}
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
}

// Machines returns the number of two-sided problems. Machine m learns class m
// against the rest, so two exclusive classes need only machine 0.
func (t Targets) Machines() int {
	if t.Classes == 2 && !t.Multi {
		return 1
	}
	return t.Classes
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
	of := make([][]int32, len(docs))
	for i, d := range docs {
		of[i] = t.Of[d]
	}
	return Targets{Classes: t.Classes, Of: of, Multi: t.Multi}
}

// An Outcome describes one trained machine.
type Outcome struct {
	// Objective is the SVM's dual, as a minimum: ½αᵀQα − Σα.
	Objective float64
	// Margin is 1/‖w‖, or 0 where w is 0.
	Margin         float64
	SupportVectors int
	// Mistakes counts the perceptron's updates.
	Mistakes  int
	Converged bool
}

// Evidence says what a document gave a scorer to go on.
type Evidence uint8

// The kinds of evidence.
const (
	// Known is a document that shares something with the training data.
	Known Evidence = iota
	// Unknown is a document that shares nothing with it.
	Unknown
	// Empty is a document with nothing in it but white space.
	Empty
)

// A Scorer is a trained set of machines. It is safe for concurrent use.
type Scorer interface {
	// Score writes each machine's decision value to scores.
	Score(doc corpora.Document, scores []float64) (Evidence, error)
	// Explain splits one machine's decision value into parts that add up to it.
	Explain(doc corpora.Document, machine int) (Explanation, error)
	// Features returns the number of distinct features stored.
	Features() int
	// Bytes returns the scorer as its package's Decode reads it.
	Bytes() []byte
}

// An Explanation is a decision value as a bias and a sum of contributions.
type Explanation struct {
	Bias          float64
	Contributions []Contribution
}

// A Contribution is what one n-gram, coordinate or support vector adds to a
// decision value.
type Contribution struct {
	// Text is an n-gram as the document first spells it, a coordinate's index,
	// or a support vector's key.
	Text string
	// Field is the field that holds the n-gram, or "" for the document's text.
	Field string
	// Spans are the byte ranges of an n-gram's occurrences.
	Spans [][2]int
	// SupportVector says that Text is a support vector's key.
	SupportVector bool
	Value         float64
}

// Text returns what a kernel on a field, or on no field, reads in a document. A
// field that the document lacks is empty.
func Text(doc *corpora.Document, field string) string {
	if field == "" {
		return doc.Text
	}
	text, _ := doc.Field(field)
	return text
}
