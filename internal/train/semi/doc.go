// Package semi learns from unlabelled documents beside a few labelled ones.
//
// All documents are laid out without their labels, in a [view]: a graph of
// nearest neighbours, and a low-rank space smoothed over that graph. In it a
// [teacher] guesses the class of each unlabelled document. The training driver
// then fits an ordinary model to the true labels and the surer guesses.
//
// The guessing and the fit are repeated with each fold of the true labels
// hidden. Those answers calibrate the model, and decide whether it is kept in
// place of the model of the true labels alone.
package semi
