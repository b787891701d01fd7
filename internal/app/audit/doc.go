// Package audit finds what is wrong with labelled data: documents that are
// probably in the wrong class, copies within a set, and leaks between two.
package audit
