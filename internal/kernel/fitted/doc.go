// Package fitted compiles a tree of kernels and computes its values.
//
// An input is first made a [Point]: its features, and its own kernel values
// wherever the tree needs a length or a distance. Points are compared one pair
// at a time, or one against a whole [Collection]. There each sparse leaf gives
// a row from its inverted index, and the other leaves go pair by pair. Both
// ways give the same bits.
//
// [New] and [Plan] take a parsed tree. [Combine] puts a node over kernels that
// exist already, a caller's own included.
package fitted
