// Package shard trains a kernel with an explicit map on more documents than one
// process can hold: from temporary files on one machine, or across a cluster.
//
// Both run the same steps. Each is a pure function from one group of byte
// strings, called pieces, to others, which are then regrouped by key:
//
//	count   documents → n-gram hashes with document counts, keyed by hash range
//	merge   one range → its n-grams that are frequent enough to fit in memory
//	encode  documents → rows over that vocabulary, dealt to shards at random
//	hold    documents → those that the calibration fit leaves out
//
// Class counts over the shards then give idf and contrast, with and without the
// held-out documents. The SVM is fitted without them, for calibration, and
// again, from that solution, with them. One machine makes each pass of dual
// coordinate descent shard after shard. A cluster works on all shards at once,
// in rounds of CoCoA+.
//
// Pieces are read in the order of the groups that made them, so the result
// depends neither on threads nor on which worker ran a step, or how often.
package shard
