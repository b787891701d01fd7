// Package copies finds the documents that repeat one another, exactly or
// nearly, without comparing all pairs.
package copies
