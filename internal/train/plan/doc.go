// Package plan decides what to train, before any n-gram is counted.
//
// A [Census] is what one reading of the documents tells, wherever they are
// stored. A [Recipe] is what the user asked for. Its [Search] lists what
// held-out documents are to decide, and [Recipe.Plan] makes a [Plan] of each [Candidate].
package plan
