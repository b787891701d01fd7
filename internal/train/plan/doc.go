// Package plan decides what to train, before any n-gram is counted.
//
// A [Census] is what one reading of the documents tells, wherever they are
// stored. A [Recipe] is what the user asked for. [Recipe.Resolve] fills in the
// rest from the census, by the default rule, and gives a [Plan].
package plan
