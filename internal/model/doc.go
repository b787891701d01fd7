// Package model says what a trained model is: its machines, which score a
// document, and the calibration that turns scores into probabilities.
//
// Package weights holds machines as explicit weights, and package support as
// support vectors. Package modelfile stores a model.
package model
