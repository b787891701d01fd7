// Package evaluate measures a model on labelled documents, and gives the figures
// the shape that they have in JSON.
package evaluate
