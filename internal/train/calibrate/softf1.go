package calibrate

import (
	"math"
	"slices"

	"github.com/doccls/doccls/internal/train/problem"
)

// A softF1 is the macro-F1 of some documents as a smooth function of an offset
// for each class's score. A document's answer is shared among the classes by a
// sharp softmax, so that no single document near a boundary decides the offsets.
type softF1 struct {
	// odds are exp(sharpness·score), by document and class, up to a factor for each document.
	odds    []Row
	targets problem.Targets
	support []float64
	// sharpness is sharpnessAtMargin in units of the scores' own size.
	sharpness float64
}

// sharpnessAtMargin makes a lead of a fortieth of the margin worth a factor of e.
const sharpnessAtMargin = 40

func newSoftF1(scores []Row, t problem.Targets) softF1 {
	f := softF1{targets: t, support: make([]float64, t.Classes), sharpness: sharpnessAtMargin / max(1, typicalSize(scores))}
	for i, row := range scores {
		odds, best := row, slices.Max(row.Scores)
		odds.Scores = make([]float64, len(row.Scores))
		for j, score := range row.Scores {
			odds.Scores[j] = row.count(j) * math.Exp(f.sharpness*(score-best))
		}
		f.odds = append(f.odds, odds)
		for _, c := range t.Of[i] {
			f.support[c]++
		}
	}
	return f
}

// shares visits each document's answer, by the places of its row, given x: the
// offsets times the sharpness.
func (f softF1) shares(x []float64, visit func(doc int, row *Row, shares []float64)) {
	weights, room := make([]float64, len(x)), make([]float64, len(x))
	for c := range x {
		weights[c] = math.Exp(x[c])
	}
	for doc := range f.odds {
		row := &f.odds[doc]
		shares, sum := room[:len(row.Scores)], 0.0
		for j, odds := range row.Scores {
			shares[j] = float64(weights[row.Class(j)] * odds)
			sum += shares[j]
		}
		for j := range shares {
			shares[j] /= sum
		}
		visit(doc, row, shares)
	}
}

// at returns each class's F1, and its denominator: documents plus answers.
func (f softF1) at(x []float64) (f1, sizes []float64) {
	f1, sizes = make([]float64, len(x)), slices.Clone(f.support)
	f.shares(x, func(doc int, row *Row, shares []float64) {
		for j, share := range shares {
			sizes[row.Class(j)] += share
		}
		for _, c := range f.targets.Of[doc] {
			f1[c] += 2 * shares[row.Place(c)]
		}
	})
	for c := range f1 {
		sizes[c] = max(1, sizes[c])
		f1[c] /= sizes[c]
	}
	return f1, sizes
}

// sum adds up the classes' F1.
func (f softF1) sum(x []float64) (sum float64) {
	f1, _ := f.at(x)
	for _, v := range f1 {
		sum += v
	}
	return sum
}

// gradient returns that of the sum.
func (f softF1) gradient(x []float64) []float64 {
	f1, sizes := f.at(x)
	gradient, worth := make([]float64, len(x)), make([]float64, len(x))
	f.shares(x, func(doc int, row *Row, shares []float64) {
		for j := range shares {
			worth[j] = -f1[row.Class(j)] / sizes[row.Class(j)]
		}
		for _, c := range f.targets.Of[doc] {
			worth[row.Place(c)] += 2 / sizes[c]
		}
		mean := 0.0
		for j, share := range shares {
			mean += float64(share * worth[j])
		}
		for j, share := range shares {
			gradient[row.Class(j)] += float64(share * (worth[j] - mean))
		}
	})
	return gradient
}

// offsets returns x in the units of the scores.
func (f softF1) offsets(x []float64) []float64 {
	offsets := make([]float64, len(x))
	for c := range x {
		offsets[c] = x[c] / f.sharpness
	}
	return offsets
}
