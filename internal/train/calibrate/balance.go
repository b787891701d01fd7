package calibrate

import (
	"math"
	"slices"

	"github.com/doccls/doccls/internal/model"
	"github.com/doccls/doccls/internal/train/problem"
)

// Balance is [Fit] for the greatest macro-F1, given each class's training
// documents. Exclusive classes get offsets to their scores. With several labels
// a document, each gets the threshold that is best for its own F1.
func Balance(scores [][]float64, t problem.Targets, counts []int) model.Calibration {
	calibration, _ := balance(scores, t, counts)
	return calibration
}

// balance also returns the scores on which to judge the calibration, to be taken
// with no further offsets. Each has those that were chosen without it.
func balance(scores [][]float64, t problem.Targets, counts []int) (model.Calibration, [][]float64) {
	if t.Multi {
		return fitCurves(scores, t, true), scores
	}
	const parts = 4
	fair := make([][]float64, len(scores))
	for part := range parts {
		var others []int
		var theirs [][]float64
		for i, s := range scores {
			if i%parts != part {
				others, theirs = append(others, i), append(theirs, s)
			}
		}
		shift := model.Calibration{Offsets: chooseOffsets(theirs, t.Subset(others), counts)}
		for i := part; i < len(scores); i += parts {
			fair[i] = shift.Shift(scores[i], make([]float64, t.Classes))
		}
	}
	calibration := Fit(fair, t)
	calibration.Balanced, calibration.Offsets = true, chooseOffsets(scores, t, counts)
	return calibration, fair
}

// chooseOffsets first lifts all small classes by one rule, which even a class
// with a few documents can follow, and then lets each move a little by itself.
func chooseOffsets(scores [][]float64, t problem.Targets, counts []int) []float64 {
	f := newSoftF1(scores, t)
	return f.offsets(f.refine(f.tilt(counts)))
}

// tilt returns the best x that falls with the logarithm of a class's training documents.
func (f softF1) tilt(counts []int) []float64 {
	largest, smallest := float64(slices.Max(counts)), float64(max(1, slices.Min(counts)))
	best, most, lift := make([]float64, len(counts)), 0.0, 0.0
	if smallest >= largest {
		return best
	}
	// try lifts the smallest class by so many margins, and the largest by none.
	try := func(margins float64) {
		x := make([]float64, len(counts))
		for c, n := range counts {
			x[c] = sharpnessAtMargin * margins * math.Log(largest/float64(max(1, n))) / math.Log(largest/smallest)
		}
		f1, _ := f.at(x)
		sum := 0.0
		for _, v := range f1 {
			sum += v
		}
		if sum > most {
			best, most, lift = x, sum, margins
		}
	}
	const coarse, fine = 0.2, 0.05
	for step := range 12 {
		try(coarse * float64(step))
	}
	around := lift
	for _, step := range []float64{-2, -1, 1, 2} {
		try(max(0, around+float64(fine*step)))
	}
	return best
}

// refine climbs from start in ever shorter steps, against a pull back to it that
// is stronger for a class with few documents to judge by.
func (f softF1) refine(start []float64) []float64 {
	const steps, stiffness = 15, 0.02
	x := slices.Clone(start)
	for step := range steps {
		for c, slope := range f.gradient(x) {
			slope -= stiffness * (x[c] - start[c]) / math.Sqrt(1+f.support[c])
			if slope != 0 {
				x[c] += math.Copysign(2/float64(1+step), slope)
			}
		}
	}
	return x
}
