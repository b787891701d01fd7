package calibrate

import (
	"math"

	"github.com/doccls/doccls/internal/train/problem"
)

// Answers are the scores of documents by machines that did not see them.
type Answers struct {
	// Rows are by document.
	Rows []Row
	// Known says which documents gave any evidence.
	Known []bool
	// Shares has each one's [model.Reading.Known], or NaN where that was not measured.
	Shares []float64
	// Targets are the true classes. A document may have none even where Multi is
	// false: its label is then one that was not trained.
	Targets problem.Targets
}

// Append adds other's documents.
func (a *Answers) Append(other Answers) {
	a.Rows = append(a.Rows, other.Rows...)
	a.Known = append(a.Known, other.Known...)
	a.Shares = append(a.Shares, other.Shares...)
	other.Targets.Of = append(a.Targets.Of, other.Targets.Of...)
	other.Targets.Values = append(a.Targets.Values, other.Targets.Values...)
	a.Targets = other.Targets
}

// Answered returns the positions of the documents that gave evidence, and their scores.
func (a Answers) Answered() (docs []int, scores []Row) {
	for i, s := range a.Rows {
		if a.Known[i] {
			docs, scores = append(docs, i), append(scores, s)
		}
	}
	return docs, scores
}

// Brier returns the mean squared error of the calibrated probabilities. It
// ranks kernels much as their error rates do, with far less noise.
func Brier(a Answers) float64 {
	calibration, room, sum := Fit(a.Rows, a.Targets), make([]float64, a.Targets.Classes), 0.0
	for i, row := range a.Rows {
		p := row.Probabilities(calibration, room)
		for _, c := range a.Targets.Of[i] {
			p[row.Place(c)]--
		}
		for j, miss := range p {
			sum += float64(row.count(j) * miss * miss)
		}
	}
	if math.IsNaN(sum) {
		return math.Inf(1)
	}
	return sum / float64(len(a.Rows))
}
