package plan

import (
	"cmp"
	"strconv"
)

// withVector returns the candidates where documents have a vector beside any text.
// Its term is scaled so that the mean vector is as long as a normalised text, or some times that.
func withVector(text Candidate, s Shape) (candidates []Candidate) {
	for _, weight := range []float64{1, 4, 16, 0.25} {
		c := Candidate{Kernel: scaled(twoDigits(weight/cmp.Or(s.MeanSquare, 1)), "linear"), C: 1, Follows: weight == 16}
		if !s.Numeric {
			c.Kernel, c.C = c.Kernel+" + "+text.Kernel, text.C
		}
		candidates = append(candidates, c)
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
