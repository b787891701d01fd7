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
	odds    [][]float64
	targets problem.Targets
	support []float64
	// sharpness is sharpnessAtMargin in units of the scores' own size.
	sharpness float64
}

// sharpnessAtMargin makes a lead of a fortieth of the margin worth a factor of e.
const sharpnessAtMargin = 40

func newSoftF1(scores [][]float64, t problem.Targets) softF1 {
	f := softF1{targets: t, support: make([]float64, t.Classes), sharpness: sharpnessAtMargin / max(1, typicalSize(scores))}
	for i, s := range scores {
		odds, best := make([]float64, len(s)), slices.Max(s)
		for c, score := range s {
			odds[c] = math.Exp(f.sharpness * (score - best))
		}
		f.odds = append(f.odds, odds)
		for _, c := range t.Of[i] {
			f.support[c]++
		}
	}
	return f
}

// shares visits each document's answer, given x: the offsets times the sharpness.
func (f softF1) shares(x []float64, visit func(doc int, shares []float64)) {
	weights, shares := make([]float64, len(x)), make([]float64, len(x))
	for c := range x {
		weights[c] = math.Exp(x[c])
	}
	for doc, odds := range f.odds {
		sum := 0.0
		for c, weight := range weights {
			shares[c] = float64(weight * odds[c])
			sum += shares[c]
		}
		for c := range shares {
			shares[c] /= sum
		}
		visit(doc, shares)
	}
}

// at returns each class's F1, and its denominator: documents plus answers.
func (f softF1) at(x []float64) (f1, sizes []float64) {
	f1, sizes = make([]float64, len(x)), slices.Clone(f.support)
	f.shares(x, func(doc int, shares []float64) {
		for c, share := range shares {
			sizes[c] += share
		}
		for _, c := range f.targets.Of[doc] {
			f1[c] += 2 * shares[c]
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
	f.shares(x, func(doc int, shares []float64) {
		for c := range worth {
			worth[c] = -f1[c] / sizes[c]
		}
		for _, c := range f.targets.Of[doc] {
			worth[c] += 2 / sizes[c]
		}
		mean := 0.0
		for c, share := range shares {
			mean += float64(share * worth[c])
		}
		for c, share := range shares {
			gradient[c] += float64(share * (worth[c] - mean))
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
