// Package unfiled keeps an archive's list of the folders in it that are no
// classes, such as its inbox. Sorting writes the list, and reading labelled
// folders obeys it. docs/filing.md describes the format.
package unfiled
