// Package explain puts a model's reasons in a document's own words: the phrases
// and marks behind one answer, the documents most like a given one, and the
// n-grams that speak most for each class.
package explain
