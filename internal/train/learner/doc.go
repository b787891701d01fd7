// Package learner holds the table of learners and losses, and their solvers.
//
// Each [Method] stands in a file of its own. The rest of the program asks the
// table what a method is called, which options it takes and where it can train.
package learner
