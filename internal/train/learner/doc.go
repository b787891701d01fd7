// Package learner holds the table of learners and losses, and their solvers.
//
// Each [Method] stands in a file of its own. The rest of the program asks the
// table what a method is called, which options it takes and where it can train.
//
// A solver never sees how documents are stored. It works on a [Block] of
// explicit weights, which package linear fills from memory, disk or a cluster,
// or on the [Rows] of a Gram matrix, which package dual caches. Both use the
// signed coefficients β = αy of the decision function f(x) = Σ βᵢ K(xᵢ, x) + b.
package learner
