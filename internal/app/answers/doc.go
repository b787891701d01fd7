// Package answers prints what classify and suggest find: one row a document.
//
// A [Writer] writes a stream in constant memory, and with no allocation for an
// ordinary row.
package answers
