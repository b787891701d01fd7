// Package active chooses the documents whose labels would teach most.
//
// With a model those are the ones of least [Margin], and a [Shortlist] keeps
// them from a stream of any length. Without one, [Varied] orders a sample.
package active
