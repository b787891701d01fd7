// Package calibrate learns what scores mean, from documents that the machines
// did not see: how to turn them into probabilities, and how often an answer of
// each confidence is right.
package calibrate
