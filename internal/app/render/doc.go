// Package render writes a stream of answers as a table, CSV or JSON Lines, in
// constant memory and with no allocation for an ordinary row. It also writes
// rows in the text format of LIBSVM and LIBLINEAR.
package render
