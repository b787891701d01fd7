// Package expr is the one tree of kernels, with its parser and printer:
//
//	gaussian(norm(words(1..3, weight=tfidf)), sigma=1) + 0.5*norm(chars(2..5))
//
// Each kernel is a [Node] in a file of its own, which holds its arguments, its
// printed form, its dimensions and its formula. A new one takes such a file and
// an entry in the table in functions.go. The rest of doccls never asks which
// kernel a node is, only which [Rule] it follows.
package expr
