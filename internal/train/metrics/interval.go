package metrics

import "math"

// An Interval is a 95% confidence interval.
type Interval struct {
	Low  float64 `json:"low"`
	High float64 `json:"high"`
}

// Wilson returns Wilson's score interval for a share observed on n documents.
// Unlike share ± 2 standard errors, it holds up near 0 and 1 and for small n.
func Wilson(share float64, n int) Interval {
	if n == 0 {
		return Interval{0, 1}
	}
	const z = 1.959963984540054
	pull := z * z / float64(n)
	centre := (share + pull/2) / (1 + pull)
	half := math.Sqrt(pull*(share*(1-share)+pull/4)) / (1 + pull)
	return Interval{max(0, centre-half), min(1, centre+half)}
}
