// Package promises tests what the module promises as a whole: the order of its
// packages, and what a program outside it gets.
package promises
