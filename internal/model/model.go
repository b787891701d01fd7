package model

import (
	"github.com/doccls/doccls/corpora"
	"github.com/doccls/doccls/internal/kernel/expr"
)

// A Model is everything that a model file holds.
type Model struct {
	Kernel  expr.Node
	Options Options
	// Schema says how the training data was read.
	Schema corpora.Schema
	// Lossy says that weights were pruned and quantised.
	Lossy bool
	// Labels are in byte order, and Counts gives the training documents of each.
	Labels      []string
	Counts      []int
	Multi       bool
	Documents   int
	Sizes       expr.Sizes
	Scorer      Scorer
	Outcomes    []Outcome
	Calibration Calibration
	HeldOut     HeldOut
	// Regression is nil for a model of classes. With it there are no Labels.
	Regression *Regression
}

// Machines returns the number of the model's machines.
func (m *Model) Machines() int {
	if m.Regression != nil {
		return 1
	}
	return Machines(len(m.Labels), m.Multi)
}

// MachineName returns the label that a machine learns, or the name of a regression's target.
func (m *Model) MachineName(machine int) string {
	if m.Regression != nil {
		return m.Schema.Target
	}
	return m.Labels[machine]
}

// Options are the settings of training that shape the result.
type Options struct {
	Learner      Learner
	C, Tolerance float64
	Seed         uint64
	// Epochs is the perceptron's greatest number of passes.
	Epochs int
	// Budget is the most documents that a kernel perceptron stores; 0 is no limit.
	Budget int
}

// Machines returns the number of two-sided problems. Machine m learns class m
// against the rest, so two exclusive classes need only machine 0.
func Machines(classes int, multi bool) int {
	if classes == 2 && !multi {
		return 1
	}
	return classes
}
