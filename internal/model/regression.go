package model

import "errors"

// ErrNoClasses is a regression, where a model of classes is needed.
var ErrNoClasses = errors.New("the model is a regression: it predicts a number, and has no classes")

// A Regression is the head of a model that predicts a number. Its one machine
// answers in standard units.
type Regression struct {
	// Target is the name of the number.
	Target string
	Units
	// Radius is how far the 90% interval reaches on each side of a value.
	Radius float64
	// HeldOut is how the documents fared from which the Radius comes.
	HeldOut Errors
}

func (*Regression) isHead() {}

// Machines implements Head.
func (g *Regression) Machines() []string { return []string{g.Target} }

// Units are the mean and the standard deviation of the training targets.
type Units struct{ Mean, Deviation float64 }

// Standard returns a value in standard units.
func (u Units) Standard(value float64) float64 { return (value - u.Mean) / u.Deviation }

// Value is the inverse of Standard.
func (u Units) Value(standard float64) float64 { return u.Mean + float64(standard*u.Deviation) }

// Errors compare a regression's values with the true ones.
type Errors struct {
	Documents int `json:"documents"`
	// RMSE is the root of the mean squared error, and MAE the mean absolute error.
	RMSE float64 `json:"rmse"`
	MAE  float64 `json:"mae"`
	// Pearson is the correlation, and Spearman that of the ranks, where ties share
	// their mean rank. Both are 0 if either side is constant.
	Pearson  float64 `json:"pearson"`
	Spearman float64 `json:"spearman"`
}
