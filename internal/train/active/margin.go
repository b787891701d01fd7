package active

import (
	"math"

	"github.com/doccls/doccls/internal/model"
)

// Margin says how far an answer is from changing: the best class's score less
// the next one's. Where each label is decided alone, it is the least distance
// of a label's probability from its threshold.
func Margin(c model.Calibration, scores, probabilities []float64) float64 {
	margin := math.Inf(1)
	if c.Curves != nil {
		for i, curve := range c.Curves {
			margin = min(margin, math.Abs(probabilities[i]-curve.Threshold))
		}
		return margin
	}
	best := model.Best(scores)
	for i, score := range scores {
		if i != best {
			margin = min(margin, scores[best]-score)
		}
	}
	return margin
}
