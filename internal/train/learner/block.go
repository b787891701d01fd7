package learner

import (
	"math"

	"github.com/doccls/doccls/internal/base/simd"
)

// Vectors are some documents' explicit vectors, with a weight vector w for each
// lane. A call covers a whole document in all lanes, so its own cost is nothing
// beside its work.
type Vectors interface {
	// Dot sets sum to each lane's w·x for document i.
	Dot(sum *simd.Row, i int)
	// Add adds document i's vector, times step, to each lane's w.
	Add(step *simd.Row, i int)
	// Prefetch says which documents come next, beginning with the current one.
	Prefetch(docs []int)
}

// A Block is some machines that are trained side by side on explicit weights,
// one in each lane. No lane's result depends on those of another SIMD vector, so
// machines can be cut into blocks of whole vectors to suit the threads.
type Block struct {
	Vectors Vectors
	Lanes   int

	// By document: K(x,x), and its share from features in no other document.
	// Vectors leaves those out, since the document's coefficient implies their weights.
	Diagonal, Private []float64
	// Positive has, by document, a bit for each lane in which it is positive.
	Positive []uint32
	// Values, if not nil, are the real targets of a block with one lane, by document.
	Values []float64
	// Disputed lists the documents that have an equal with other labels.
	Disputed []int
	// PositiveWeight is each lane's [problem.Targets.PositiveWeight].
	PositiveWeight [simd.MaxWidth]float64

	// Coefficients holds β by document and lane.
	Coefficients []float32
	// Total is Σβ, which Bias equals at a solution.
	Bias, Total [simd.MaxWidth]float64
}

// Sign returns y for a document in a lane.
func (b *Block) Sign(i, lane int) float64 { return float64(int(b.Positive[i]>>lane&1)*2 - 1) }

// goal returns y for a document in a lane, and the value that y times its score
// should have: 1 for a class. With real targets y is 1.
func (b *Block) goal(i, lane int) (y, target float64) {
	if b.Values != nil {
		return 1, b.Values[i]
	}
	return b.Sign(i, lane), 1
}

// leastAlpha returns the bound on each α, which real targets do not have.
func leastAlpha(values []float64) float64 {
	if values != nil {
		return math.Inf(-1)
	}
	return 0
}

// score returns a document's decision value, given what Vectors.Dot found.
func (b *Block) score(dots *simd.Row, i, lane int) float64 {
	private := float64(b.Private[i] * float64(b.Coefficients[i*b.Lanes+lane]))
	return float64(dots[lane]) + b.Bias[lane] + private
}

// Move adds step to a document's coefficients, with the weights following in
// full and the bias by the share follow.
func (b *Block) Move(step *simd.Row, i int, follow float64) {
	for lane, x := range step[:b.Lanes] {
		b.Coefficients[i*b.Lanes+lane] += x
		b.Total[lane] += float64(x)
		b.Bias[lane] += float64(follow * float64(x))
	}
	b.Vectors.Add(step, i)
}

// withPrivate returns each lane's ‖w‖², given that over the features of Vectors.
func (b *Block) withPrivate(squaredNorms []float64) []float64 {
	sums := append([]float64(nil), squaredNorms[:b.Lanes]...)
	for i, private := range b.Private {
		for lane, beta := range b.Coefficients[i*b.Lanes:][:b.Lanes] {
			sums[lane] += float64(float64(beta) * float64(beta) * private)
		}
	}
	return sums
}

// prefetch starts loading what the next documents need; docs begins with the
// current one. They come in random order, so the processor cannot foresee them.
func (b *Block) prefetch(docs []int) {
	if len(docs) < 2 {
		return
	}
	b.Vectors.Prefetch(docs)
	i := docs[1]
	simd.Prefetch(b.Coefficients[i*b.Lanes:][:b.Lanes])
	simd.Prefetch(b.Positive[i:][:1])
	simd.Prefetch(b.Diagonal[i:][:1])
	simd.Prefetch(b.Private[i:][:1])
}

// support returns the number of a lane's coefficients that are not 0.
func (b *Block) support(lane int) (n int) {
	for at := lane; at < len(b.Coefficients); at += b.Lanes {
		n += simd.One[int](b.Coefficients[at] != 0)
	}
	return n
}
