package model

// A Learner is the number under which a model file stores a learner with its
// loss. The table in package learner describes each.
type Learner uint8

// The numbers are stored, so a new one goes last.
const (
	SquaredHinge Learner = iota
	Hinge
	Perceptron
	Ridge

	// Learners is how many there are.
	Learners int = iota
)
