package semi

import (
	"cmp"
	"context"
	"errors"
	"math"
	"slices"

	"gonum.org/v1/gonum/mat"
)

const (
	rounds = 6
	// sharpness turns standardised scores into probabilities.
	sharpness = 2
	// sureShare is the part of each class's guesses that is learned from. An encoder's
	// are better, and add up to taughtShare.
	sureShare, taughtShare = 0.65, 0.3
)

// A teacher guesses the classes of a view's documents from those of a few.
//
// Its first opinion is the sum of three: a plain model's scores spread over the
// graph, and the cosines with class centroids and a ridge regression in the
// latent space. Each round of self-training then adds to it the cosines with the
// centroids of the current guesses, and the neighbours' votes, and holds each
// class to its share of the documents so that none can swallow another.
type teacher struct {
	*view
	// known are the documents with true labels, and truth their classes.
	known []int
	truth []int32
	// errorRate is that of the plain model.
	errorRate float64
}

// guess returns each document's probability for each class, given the plain
// model's scores, which it overwrites.
func (t teacher) guess(ctx context.Context, plain dense) (dense, error) {
	first, err := t.firstOpinion(ctx, plain)
	if err != nil {
		return dense{}, err
	}
	shares := t.shares(first)
	p := t.probabilities(first, shares)
	for range rounds {
		scores, err := t.centroidCosines(ctx, t.points, p)
		if err != nil {
			return dense{}, err
		}
		votes, err := t.graph.times(ctx, p, t.threads)
		if err != nil {
			return dense{}, err
		}
		scores = standardised(scores)
		scores.mix(1, 0.5, standardised(votes))
		scores.mix(1, 1, first)
		p = t.probabilities(standardised(scores), shares)
	}
	return p, nil
}

func (t teacher) firstOpinion(ctx context.Context, plain dense) (dense, error) {
	points, classes := sparse{columns: t.points.columns}, newDense(len(t.known), plain.columns)
	classes.each(func(i int, row []float32) {
		points.rows, row[t.truth[i]] = append(points.rows, t.points.rows[t.known[i]]), 1
	})
	spread, err := t.spread(ctx, standardised(plain))
	if err != nil {
		return dense{}, err
	}
	cosines, err := t.centroidCosines(ctx, points, classes)
	if err != nil {
		return dense{}, err
	}
	regression, err := t.ridge(ctx, points, classes)
	if err != nil {
		return dense{}, err
	}
	sum := standardised(spread)
	// An encoder knows more than a plain model of few labels.
	sum.mix(float32(1-float64(0.8*t.taught)), 0.5, standardised(cosines))
	sum.mix(1, 0.5, standardised(regression))
	return standardised(sum), nil
}

// centroidCosines compares all documents with the centroid of each class, in
// which some points have the given weights.
func (v *view) centroidCosines(ctx context.Context, points sparse, weights dense) (dense, error) {
	sums, err := points.transposeTimes(ctx, weights, v.threads)
	if err != nil {
		return dense{}, err
	}
	centroids := sums.transposed()
	centroids.normalise()
	return v.points.times(ctx, centroids.transposed(), v.threads)
}

// ridge scores all documents by the weights (XᵀX + I)⁻¹·XᵀY of some points X.
func (v *view) ridge(ctx context.Context, x sparse, y dense) (dense, error) {
	gram := mat.NewSymDense(x.columns, nil)
	for c := range x.columns {
		gram.SetSym(c, c, 1)
	}
	point := mat.NewVecDense(x.columns, nil)
	for _, row := range x.rows {
		for c, value := range row.values {
			point.SetVec(c, float64(value))
		}
		gram.SymRankOne(gram, 1, point)
	}
	right, err := x.transposeTimes(ctx, y, v.threads)
	if err != nil {
		return dense{}, err
	}
	var cholesky mat.Cholesky
	if !cholesky.Factorize(gram) {
		return dense{}, errors.New("the low-rank view of the documents is not finite")
	}
	var solution mat.Dense
	if err := cholesky.SolveTo(&solution, right.float64s()); err != nil {
		return dense{}, err
	}
	right.each(func(i int, row []float32) {
		for c := range row {
			row[c] = float32(solution.At(i, c))
		}
	})
	return v.points.times(ctx, right, v.threads)
}

// standardised gives each row of scores the mean 0, and all of them together
// the variance 1, in place. A class that scores high everywhere still does.
func standardised(scores dense) dense {
	sum := 0.0
	scores.each(func(_ int, row []float32) {
		var mean float32
		for _, s := range row {
			mean += s
		}
		mean /= float32(len(row))
		for c := range row {
			row[c] -= mean
		}
		sum += squares(row)
	})
	factor := math.Sqrt(float64(scores.rows*scores.columns) / sum)
	for _, p := range scores.panels {
		scale(p.Weights, factor)
	}
	return scores
}

// surest returns each document's likeliest class, and the surer part of each
// class among the documents from first on that resemble any other.
func (v *view) surest(p dense, first int) (classes []int32, docs []int) {
	classes = make([]int32, p.rows)
	byClass, confidence := make([][]int, p.columns), make([]float32, p.rows)
	p.each(func(i int, row []float32) {
		c := best(row)
		classes[i], confidence[i] = int32(c), row[c]
		if i >= first && len(v.graph.rows[i].ids) > 0 {
			byClass[c] = append(byClass[c], i)
		}
	})
	for _, members := range byClass {
		slices.SortStableFunc(members, func(a, b int) int { return cmp.Compare(confidence[b], confidence[a]) })
		docs = append(docs, members[:int((sureShare+float64(taughtShare*v.taught))*float64(len(members)))]...)
	}
	slices.Sort(docs)
	return classes, docs
}

func best(row []float32) (at int) {
	for c, v := range row {
		if v > row[at] {
			at = c
		}
	}
	return at
}
