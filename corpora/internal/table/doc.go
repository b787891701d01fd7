// Package table reads the rows of an open file as documents: CSV, JSON, sheets,
// fastText, LIBSVM and FASTA.
//
// A [Reader] holds the columns that are wanted. Each format cuts its file into
// rows, a header makes a row into a document, and table.put passes that on.
package table
