// Package ngram turns text into sparse vectors of hashed n-grams.
//
// A [Spec] says which n-grams to take, and counts them into a [Vector], whose
// inner product is the spectrum kernel. A [Weighting] rescales the counts. A
// [Vocabulary] numbers the hashes densely, so that a document can be a [Set].
//
// An n-gram is known by a 64-bit hash, which is the same on every machine and
// in every release. Among ten million distinct n-grams, the chance that any two
// share one is about three in a million.
package ngram
