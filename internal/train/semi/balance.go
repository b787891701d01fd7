package semi

import (
	"math"
	"slices"
)

// shares estimates how common each class is. The shares that scores give are
// noisy, so they shrink towards those of the true labels, by as much of their
// difference as noise would explain (James and Stein's rule). Forcing the
// labels' shares on a pile that clearly has others would do great harm.
func (t teacher) shares(scores dense) []float64 {
	classes := float64(scores.columns)
	labelled, scored := make([]float64, scores.columns), make([]float64, scores.columns)
	for _, c := range t.truth {
		labelled[c] += 1 / float64(len(t.truth))
	}
	scores.each(func(_ int, row []float32) { scored[best(row)] += 1 / float64(scores.rows) })
	difference := 0.0 // the mean square, relative to an even share
	for c := range scored {
		difference += float64(classes * (scored[c] - labelled[c]) * (scored[c] - labelled[c]))
	}
	// The noise falls with the labels in a class, and there is none without errors.
	noise := min(math.Sqrt(t.errorRate), 0.9*math.Sqrt(classes/float64(len(t.truth))))
	trust := 0.0
	if difference > noise*noise {
		trust = 1 - noise*noise/difference
	}
	for c := range scored {
		scored[c] = float64(trust*scored[c]) + float64((1-trust)*labelled[c])
	}
	return scored
}

// probabilities returns the softmax of the scores, with a factor for each class
// that brings it near its share (Sinkhorn's scaling). True labels are certain.
func (t teacher) probabilities(scores dense, shares []float64) dense {
	const steps, floor = 8, -30
	odds := newDense(scores.rows, scores.columns)
	odds.each(func(i int, row []float32) {
		scores.get(i, row)
		top := row[best(row)]
		for c, s := range row {
			row[c] = float32(math.Exp(max(floor, float64(sharpness*(s-top)))))
		}
	})
	factors := slices.Repeat([]float64{1}, scores.columns)
	total := func(row []float32) (sum float64) {
		for c, o := range row {
			sum += float64(float64(o) * factors[c])
		}
		return sum
	}
	for range steps {
		mass := make([]float64, scores.columns)
		odds.each(func(_ int, row []float32) {
			weight := 1 / total(row) / float64(scores.rows)
			for c, o := range row {
				mass[c] += float64(float64(o) * weight)
			}
		})
		for c := range factors {
			factors[c] = shares[c] / mass[c]
		}
	}
	odds.each(func(_ int, row []float32) {
		weight := 1 / total(row)
		for c, o := range row {
			row[c] = float32(float64(o) * factors[c] * weight)
		}
	})
	for i, doc := range t.known {
		certain := make([]float32, scores.columns)
		certain[t.truth[i]] = 1
		odds.set(doc, certain)
	}
	return odds
}
