// Package weights stores explicit weights in tables that are used in place, and
// scores documents with them.
//
// There is one table for each leaf of the kernel and n-gram length. A perfect
// hash sends an n-gram to a slot, which holds 32 bits of its hash, to tell it
// from unknown n-grams, and its row: the feature's s² and its v for each
// machine, in the terms of package linear. docs/model-format.md has the layout.
package weights
