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
func Balance(scores []Row, t problem.Targets, counts []int) model.Calibration {
	calibration, _ := balance(scores, t, counts)
	return calibration
}

// balance also returns the scores on which to judge the calibration, to be taken
// with no further offsets. Each has those that were chosen without it.
func balance(scores []Row, t problem.Targets, counts []int) (model.Calibration, []Row) {
	if t.Multi {
		return fitCurves(scores, t, true), scores
	}
	const parts = 4
	fair := make([]Row, len(scores))
	for part := range parts {
		var others []int
		var theirs []Row
		for i, s := range scores {
			if i%parts != part {
				others, theirs = append(others, i), append(theirs, s)
			}
		}
		offsets := chooseOffsets(theirs, t.Subset(others), counts)
		for i := part; i < len(scores); i += parts {
			fair[i] = scores[i].shifted(offsets, make([]float64, len(scores[i].Scores)))
		}
	}
	calibration := Fit(fair, t)
	calibration.Balanced, calibration.Offsets = true, chooseOffsets(scores, t, counts)
	return calibration, fair
}

// chooseOffsets first lifts all small classes by one rule, which even a class
// with a few documents can follow, and then lets each move a little by itself.
func chooseOffsets(scores []Row, t problem.Targets, counts []int) []float64 {
	f := newSoftF1(scores, t)
	return f.offsets(f.lean(f.refine(f.tilt(counts)), counts))
}

// lifted returns x with the smallest class lifted by so many margins, the largest
// by none, and the others by the logarithm of their training documents.
func lifted(x []float64, counts []int, margins float64) []float64 {
	largest, smallest := float64(slices.Max(counts)), float64(max(1, slices.Min(counts)))
	x = slices.Clone(x)
	for c := 0; c < len(x) && smallest < largest; c++ {
		x[c] += sharpnessAtMargin * margins * math.Log(largest/float64(max(1, counts[c]))) / math.Log(largest/smallest)
	}
	return x
}

// tilt returns the best x that [lifted] makes of none.
func (f softF1) tilt(counts []int) []float64 {
	none := make([]float64, len(counts))
	if slices.Min(counts) == slices.Max(counts) {
		return none
	}
	best, most, lift := none, 0.0, 0.0
	try := func(margins float64) {
		x := lifted(none, counts, margins)
		if sum := f.sum(x); sum > most {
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

// lean lifts rare classes further, for as long as that costs less than the
// standard error of the rarest one's F1. A class's few documents resemble each
// other more than those to come will, so their held-out scores are too high; and
// F1 falls slowly with too great a lift, but to 0 with too small a one.
func (f softF1) lean(x []float64, counts []int) []float64 {
	const rareRatio, step, mostSteps, mostError = 10, 0.02, 20, 0.05
	rarest := slices.Index(counts, slices.Min(counts))
	if slices.Max(counts) < rareRatio*counts[rarest] {
		return x
	}
	f1, _ := f.at(x)
	least := f.sum(x) - min(mostError, math.Sqrt(f1[rarest]*(1-f1[rarest])/max(1, f.support[rarest])))
	for range mostSteps {
		next := lifted(x, counts, step)
		if !(f.sum(next) >= least) {
			break
		}
		x = next
	}
	return x
}
