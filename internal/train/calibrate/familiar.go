package calibrate

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/stat"

	"github.com/doccls/doccls/internal/base/simd"
	"github.com/doccls/doccls/internal/model"
)

const (
	// About unfamiliarShare of the held-out documents fall below the floor. New ones
	// are always a little stranger, so more of them do.
	unfamiliarShare = 0.025
	// deviations is how far below the mean the floor lies at least, given many documents.
	deviations = 2.15
	// leastForFamiliarity is the fewest documents that say what is usual.
	leastForFamiliarity = 10
	// A class's mean is drawn to that of all classes as by so many documents.
	priorDocuments = 10
	// leastKnownSpread keeps one new word from counting for much where hardly any occurred.
	leastKnownSpread = 0.02
)

// Familiarity returns the test that sets apart documents unlike the answers', or nil if
// they are too few. It also says which of the answers fail it.
//
// The best score and the known share each count in their standard deviations. A
// document is compared with those that got the same class, so that a small class, or one
// in another language, is not strange as a whole.
func Familiarity(a Answers) (f *model.Familiarity, unfamiliar []bool) {
	var docs, classes []int
	var scores, shares []float64
	floors := a.Targets.Classes
	for i, row := range a.Rows {
		if !a.Known[i] || math.IsNaN(a.Shares[i]) {
			continue
		}
		best := model.Best(row.Scores)
		class, score := int(row.Class(best)), row.Scores[best]
		if a.Targets.Values != nil { // A regression's score is a value, and no claim.
			floors, class, score = 1, 0, 0
		}
		docs, classes, scores, shares = append(docs, i), append(classes, class), append(scores, score), append(shares, a.Shares[i])
	}
	if len(docs) < leastForFamiliarity {
		return nil, nil
	}
	f = &model.Familiarity{KnownWeight: 1 / max(leastKnownSpread, stat.StdDev(shares, nil)), Floors: make([]float64, floors)}
	if spread := stat.StdDev(scores, nil); spread > 1e-9 {
		f.ScoreWeight = 1 / spread
		if floors > 2 { // With one machine, a low score may also lie between the classes.
			f.ScoreWeight *= 2
		}
	}
	levels := make([]float64, len(docs))
	for i := range levels {
		levels[i] = f.Of(0, scores[i], shares[i])
	}
	means, residuals := classMeans(levels, classes, floors)

	n, spread := float64(len(docs)), max(stat.StdDev(residuals, nil), 1)
	if math.IsNaN(spread) { // The scores overflowed.
		return nil, nil
	}
	// A few odd documents would drag the quantile far down, so it has only half a say.
	quantile := slices.Sorted(slices.Values(residuals))[max(0, int(unfamiliarShare*(n+1))-1)]
	normal := -deviations * (1 + 2/n) * spread
	floor := min(normal, (normal+quantile)/2)
	f.ScoreWeight, f.KnownWeight = f.ScoreWeight/spread, f.KnownWeight/spread
	for c, mean := range means {
		f.Floors[c] = (mean + floor) / spread
	}

	unfamiliar = make([]bool, len(a.Rows))
	below := 1.0 // The next document may be the strangest yet.
	for i, doc := range docs {
		unfamiliar[doc] = residuals[i] < floor
		below += simd.One[float64](unfamiliar[doc])
	}
	answered, _ := a.Answered()
	f.Expected = 1 - float64(len(answered))/float64(len(a.Rows))*(1-below/(n+1))
	return f, unfamiliar
}

// classMeans returns each class's mean level, and each level less its class's mean without it.
func classMeans(levels []float64, of []int, classes int) (means, residuals []float64) {
	sums, counts := make([]float64, classes), make([]float64, classes)
	for i, c := range of {
		sums[c], counts[c] = sums[c]+levels[i], counts[c]+1
	}
	for c, count := range counts {
		if count > 0 {
			means = append(means, sums[c]/count)
		}
	}
	prior := float64(priorDocuments * stat.Mean(means, nil))
	means = make([]float64, classes)
	for c := range means {
		means[c] = (sums[c] + prior) / (counts[c] + priorDocuments)
	}
	for i, c := range of {
		residuals = append(residuals, levels[i]-(sums[c]-levels[i]+prior)/(counts[c]-1+priorDocuments))
	}
	return means, residuals
}
