package linear

import (
	"math/rand/v2"

	"github.com/doccls/doccls/internal/base/alloc"
	"github.com/doccls/doccls/internal/base/simd"
	"github.com/doccls/doccls/internal/train/learner"
)

// An excerpt supplies one machine's shortlist, in that machine's vocabulary, to a
// solver as its [learner.Vectors]. It is a small matrix of its own, so the solver
// works in the cache however large the corpus is.
//
// What a document has outside the vocabulary counts as private to it: it keeps its
// length, and the solver cannot buy a margin cheaply on the few features that are left.
type excerpt struct {
	*inverted
	learner.Block
	list       shortlist
	vocabulary vocabulary

	// The rows, in the order of the list: places in the vocabulary, and r · tf.
	start  []int
	places []uint32
	values []float32
	// weights holds v and s² by place.
	weights simd.Matrix

	// Room for cutOut and harvest.
	cells []cell
	ends  []int
}

func newExcerpt(f *inverted) *excerpt {
	e := &excerpt{inverted: f, list: newShortlist(len(f.train))}
	e.Vectors, e.Lanes, e.vocabulary.places = e, 1, make([]uint32, len(f.features))
	return e
}

// load makes the excerpt a machine with no weights. One whose list would take in
// all documents gets all features too, and is the same as in a block.
func (e *excerpt) load(machine int, positives []int, seed uint64) {
	e.list.reset(positives)
	near, size := shortlistSize(len(positives), e.targets.Multi)
	if size >= len(e.train) {
		e.vocabulary.takeAll(e.inverted)
		for i := range e.train {
			e.list.add(i)
		}
	} else {
		e.vocabulary.takeTelling(e.inverted, positives)
		features := e.vocabulary.features
		for place, feature := range features {
			simd.Prefetch(e.postingsOf(features[min(place+4, len(features)-1)].statistics)[:1])
			e.list.compare(e.postingsOf(feature.statistics), feature.sum*feature.square)
		}
		e.list.addNearest(near)
		e.list.fill(size, rand.New(rand.NewPCG(seed, uint64(machine))))
		// The frequent features are what parts close classes. A label that is decided
		// alone gains nothing by them.
		if !e.targets.Multi && len(positives) >= leastForFrequent {
			e.vocabulary.addFrequent(e.inverted)
		}
	}
	e.cutOut()
	e.describe(len(positives))
}

// cutOut makes the rows, from the postings of the vocabulary that are on the list.
// The frequent features have far more postings than that, and come by document.
func (e *excerpt) cutOut() {
	rare := e.vocabulary.features[:len(e.vocabulary.features)-e.vocabulary.frequent]
	e.cells, e.ends = e.cells[:0], e.ends[:0]
	for _, feature := range rare {
		e.cells = e.list.appendListed(e.cells, e.postingsOf(feature.statistics))
		e.ends = append(e.ends, len(e.cells))
	}
	// Rows count from 1, and their lengths go one place on, as in transpose.
	start := zeros(e.start, len(e.list.docs)+2)
	for _, c := range e.cells {
		start[c.at+1]++
	}
	for row := range e.list.docs {
		start[row+2] += start[row+1] + len(e.frequentOf(row))
	}
	entries := start[len(start)-1]
	places, values, from := alloc.Resize(e.places, entries), alloc.Resize(e.values, entries), 0
	for place, end := range e.ends {
		for _, c := range e.cells[from:end] {
			places[start[c.at]], values[start[c.at]] = uint32(place), c.value
			start[c.at]++
		}
		from = end
	}
	for row := range e.list.docs {
		frequent, at := e.frequentOf(row), start[row+1]
		for j, c := range frequent {
			places[at+j], values[at+j] = uint32(len(rare))+c.at, c.value
		}
		start[row+1] += len(frequent)
	}
	e.start, e.places, e.values = start, places, values
}

// frequentOf returns what a listed document has of the vocabulary's frequent features.
func (e *excerpt) frequentOf(row int) []cell {
	if e.vocabulary.frequent == 0 {
		return nil
	}
	return e.vocabulary.frequentRows.of(e.list.docs[row])
}

// describe gives the solver the documents, of which the first are positive.
func (e *excerpt) describe(positives int) {
	docs, w := e.list.docs, zeros(e.weights.Weights, 2*len(e.vocabulary.features)+2)
	for place, feature := range e.vocabulary.features {
		w[2*place+1] = feature.square
	}
	e.weights = simd.Matrix{Weights: w, Width: 2, Scales: w[1:], Stride: 2}
	e.Coefficients, e.Positive = zeros(e.Coefficients, len(docs)), zeros(e.Positive, len(docs))
	e.Diagonal, e.Private = e.Diagonal[:0], e.Private[:0]
	e.Bias[0], e.Total[0], e.PositiveWeight[0] = 0, 0, e.targets.WeightOf(positives)
	for row, i := range docs {
		places, values := e.row(row)
		private := e.diagonal[i]
		for j, place := range places {
			private -= float64(values[j] * values[j] * w[2*place+1])
		}
		e.Diagonal, e.Private = append(e.Diagonal, e.diagonal[i]), append(e.Private, max(0, private))
		e.Positive[row] = simd.One[uint32](row < positives)
	}
}

func (e *excerpt) row(i int) ([]uint32, []float32) {
	return e.places[e.start[i]:e.start[i+1]], e.values[e.start[i]:e.start[i+1]]
}

// weight returns the v of the feature in a place.
func (e *excerpt) weight(place int) float32 { return e.weights.Weights[2*place] }

// Dot implements [learner.Vectors].
func (e *excerpt) Dot(sum *simd.Row, i int) {
	ids, values := e.row(i)
	simd.Gather(sum, &e.weights, ids, values)
}

// Add implements [learner.Vectors].
func (e *excerpt) Add(step *simd.Row, i int) {
	ids, values := e.row(i)
	simd.Scatter(step, &e.weights, ids, values)
}

// Prefetch implements [learner.Vectors]. The rows are in the cache.
func (e *excerpt) Prefetch([]int) {}
