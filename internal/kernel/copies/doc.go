// Package copies finds the documents that repeat one another, exactly or
// nearly, without comparing all pairs.
//
// [Find] lists every pair above a similarity, for an audit. [Links] only samples the
// texts, so that every training can afford it. A [Sketch] remembers documents
// without holding them.
package copies
