package plan

import (
	"cmp"
	"strconv"
)

// withVector returns the candidates where documents have a vector beside any text.
// Its term is scaled so that the mean vector is as long as a normalised text, or some times that.
func withVector(text Candidate, s Shape) (candidates []Candidate) {
	for _, weight := range []float64{1, 4, 16, 0.25} {
		vector := scaled(twoDigits(weight/cmp.Or(s.MeanSquare, 1)), "linear")
		c := Candidate{Kernel: vector, C: 1, Follows: weight == 16}
		if !s.Numeric {
			c.Kernel, c.C = c.Kernel+" + "+text.Kernel, text.C
		}
		candidates = append(candidates, c)
		if c.Follows && !s.Numeric { // the text may only be in the way
			candidates = append(candidates, Candidate{Kernel: vector, C: 1, Follows: true})
		}
	}
	if s.Numeric && s.Regression || s.Documents < leastToChoose { // the choice of C makes that of a lone weight
		return candidates[:1]
	}
	return candidates
}

func twoDigits(x float64) float64 {
	rounded, _ := strconv.ParseFloat(strconv.FormatFloat(x, 'g', 2, 64), 64) // It reads what it wrote.
	return rounded
}
