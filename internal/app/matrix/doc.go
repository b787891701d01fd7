// Package matrix prints the numbers that gram and export hand to other programs:
// kernel matrices, and vectors in the text format of LIBSVM and LIBLINEAR.
package matrix
