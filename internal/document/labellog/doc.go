// Package labellog is the file in which "doccls label" keeps its answers.
//
// It is JSON Lines that only ever grow, so a crash can cost no more than the
// line being written. A correction, a skip and the renaming of a class are lines
// like any other, and a [Log] is what they come to. docs/model-format.md describes
// the format, which later releases must go on reading.
package labellog
