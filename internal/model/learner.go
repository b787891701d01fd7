package model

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
