// Package feature turns documents into weighted sparse vectors.
//
// A kernel with an explicit map has one [Table] of features for each leaf and
// n-gram length. A feature's value in a document is its term frequency, which a
// [Vectorizer] finds, times its factor s, whose square [Squares] fits to the
// training documents.
//
// The work is done by the packages below this one, which package ngram calls too:
//
//   - grams hashes and counts the n-grams of one text;
//   - incidence does the same for a whole collection at once, faster;
//   - weigh holds the term frequencies, and fits idf and contrast.
package feature
