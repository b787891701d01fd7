package model

import (
	"github.com/doccls/doccls/internal/document"
	"github.com/doccls/doccls/internal/kernel/copies"
	"github.com/doccls/doccls/internal/kernel/embedding"
	"github.com/doccls/doccls/internal/kernel/expr"
)

// A Model is everything that a model file holds.
type Model struct {
	Kernel  expr.Node
	Options Options
	// Encoders are those that the kernel names.
	Encoders []embedding.Identity
	// Schema says how the training data was read.
	Schema document.Schema
	// Lossy says that weights were pruned and quantised.
	Lossy     bool
	Documents int
	Sizes     expr.Sizes
	Scorer    Scorer
	Outcomes  []Outcome
	Head      Head
	// Familiarity is nil where too few documents were held out to tell.
	Familiarity *Familiarity
	// Trained remembers the labelled documents that the machines learned from.
	Trained copies.Sketch
}

// A Head says what the machines' scores mean: [Classes], or a [Regression].
//
//sumtype:decl
type Head interface {
	// Machines returns the name of each machine: the label or the target that it learns.
	Machines() []string
	isHead()
}

// Classes are the head of a model that gives labels.
type Classes struct {
	// Labels are in byte order, and Counts gives the training documents of each.
	Labels []string
	Counts []int
	// Multi says that a document may have several.
	Multi       bool
	Calibration Calibration
	HeldOut     HeldOut
}

func (*Classes) isHead() {}

// Machines implements Head.
func (c *Classes) Machines() []string { return c.Labels[:Machines(len(c.Labels), c.Multi)] }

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
