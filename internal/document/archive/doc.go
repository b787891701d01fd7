// Package archive says what the folders and files of a user's archive mean: which
// folders are no classes, and which names are no evidence. Reading and sorting
// must agree on that. docs/filing.md describes it.
package archive
