// Package weigh gives an n-gram in a document the value tf × idf^p × contrast^q.
//
// The term frequency [TF] depends on the document alone. The rest is the
// n-gram's factor, which [Weighting.Fit] learns from training documents. It sees
// them only as [Counts], so vectors, an index in memory and shards on disk all
// get the same factors.
package weigh
