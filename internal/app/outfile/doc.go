// Package outfile is the one rule for the files that the command writes.
//
// A [File] appears whole. It takes the place of no input, and of no file of another
// [Kind]. Under a name that doccls chose, it replaces only what doccls wrote
// there, which a receipt beside it shows. And only those may read it who may read
// all that it is made from.
package outfile
