// Package render writes what the verbs find as tables, CSV or JSON. Each kind of
// result has a file, and a method of [Screen].
//
// A [Writer] writes a stream of answers in constant memory, and with no allocation
// for an ordinary row. [Labels] and [AppendComponent] write the text format of
// LIBSVM and LIBLINEAR.
package render
