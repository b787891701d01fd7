package model

import (
	"context"

	"github.com/doccls/doccls/internal/document"
)

// An Outcome describes one trained machine.
type Outcome struct {
	// Objective is the SVM's dual, as a minimum: ½αᵀQα − Σα.
	Objective float64
	// Margin is 1/‖w‖, or 0 where w is 0.
	Margin         float64
	SupportVectors int
	// Mistakes counts the examples that the perceptron got wrong, over all passes.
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

// A Reading is what a scorer made of a document.
type Reading struct {
	Evidence Evidence
	// Known is the share of the document that the model has met, from 0 to 1. It is
	// 1 where the kernel has no features to count.
	Known float64
}

// A Scorer is a trained set of machines. It is safe for concurrent use.
type Scorer interface {
	// Score writes each machine's decision value to scores. It stops when ctx ends.
	Score(ctx context.Context, doc document.Document, scores []float64) (Reading, error)
	// Explain is Score, and also returns the means to explain a value.
	Explain(ctx context.Context, doc document.Document, scores []float64) (Reading, Explainer, error)
	// Features returns the number of distinct features stored.
	Features() int
	// Bytes returns the scorer as its package's Decode reads it.
	Bytes() []byte
}

// An Explainer splits one machine's decision value into parts that add up to it.
// Past the first spansWithin bytes of a text, it lists only where an n-gram first occurs.
type Explainer func(machine, spansWithin int) (Explanation, error)

// An Explanation is a decision value as a bias and a sum of contributions.
type Explanation struct {
	Bias          float64
	Contributions []Contribution
}

// A Contribution is what one n-gram, coordinate or support vector adds to a
// decision value.
type Contribution struct {
	// Text is an n-gram as the document first spells it, a coordinate's index,
	// a support vector's key, or an encoder's name.
	Text string
	// Field is the field that holds the n-gram, or "" for the document's text.
	Field string
	// Spans are the byte ranges of an n-gram's occurrences.
	Spans [][2]int
	// SupportVector says that Text is a support vector's key.
	SupportVector bool
	// Encoder says that Text names an encoder, and Value is all that its vector adds.
	Encoder bool
	Value   float64
}
