package linear

import (
	"github.com/doccls/doccls/internal/base/alloc"
	"github.com/doccls/doccls/internal/base/simd"
)

// A block is a run of machines that are trained side by side, one in each lane.
// Weights are stored feature by feature, all lanes together, so that one cache
// miss serves every class. No lane's result depends on those of another vector,
// so machines can be cut into blocks of whole vectors to suit the threads.
type block struct {
	*Fold
	first, lanes int // machines
	// weights holds v by part, common feature and lane. A single feature's
	// weight is implied by its one document's coefficient.
	weights []simd.Matrix
	// total is Σαy, which bias equals at a solution.
	bias, total [simd.MaxWidth]float64
	// coefficients holds α·y by training document and lane.
	coefficients []float32
	positive     []uint32 // by training document, a bit for each lane
	// slack is 1/2 for a negative example, and less for a positive one that
	// weighs more. Over C, it is what the loss adds to the diagonal.
	slack [simd.MaxWidth][2]float64
	// Of the last fit: the SVM's 1/C, a bit for each lane that did not converge,
	// and the perceptron's mistakes.
	perC        float64
	unconverged uint32
	mistakes    [simd.MaxWidth]int
}

// blockBounds cuts the machines into blocks of whole vectors: one for each
// thread, or more if they would be too wide. Block i is [bounds[i], bounds[i+1]).
func blockBounds(machines, threads int) []int {
	groups := (machines + simd.Lanes - 1) / simd.Lanes
	count := min(groups, max(threads, (machines+simd.MaxWidth-1)/simd.MaxWidth))
	bounds := make([]int, count+1)
	for i := 1; i <= count; i++ {
		bounds[i] = min(machines, i*groups/count*simd.Lanes)
	}
	return bounds
}

// reset makes the block the machines first..first+lanes-1 with no weights, in
// the memory that it has. With inlay, a lane that rows have to spare holds s²,
// which saves a cache miss; a lone machine is given such a lane.
func (b *block) reset(f *Fold, first, lanes int, inlay bool) {
	b.Fold, b.first, b.lanes = f, first, lanes
	clear(b.bias[:])
	clear(b.total[:])
	width := (lanes + simd.Lanes - 1) / simd.Lanes * simd.Lanes
	if f.targets.Machines() == 1 {
		width = 1 + simd.One[int](inlay)
	}
	if b.weights == nil {
		b.weights = make([]simd.Matrix, len(f.parts))
	}
	for p := range f.parts {
		m, squares := &b.weights[p], f.parts[p].square[:f.parts[p].Common]
		*m = simd.Matrix{Weights: zeros(m.Weights, len(squares)*width), Width: width, Scales: squares, Stride: 1}
		if inlay && lanes < width && len(squares) > 0 {
			m.Scales, m.Stride = m.Weights[width-1:], width
			for id, square := range squares {
				m.Scales[id*m.Stride] = square
			}
		}
	}
	b.coefficients = zeros(b.coefficients, len(f.train)*lanes)
	for lane := range lanes {
		b.slack[lane] = [2]float64{0.5, 0.5 / f.targets.PositiveWeight(first+lane)}
	}
	b.positive = zeros(b.positive, len(f.train))
	for i, classes := range f.targets.Of {
		for _, c := range classes {
			if lane := int(c) - first; lane >= 0 && lane < lanes {
				b.positive[i] |= 1 << lane
			}
		}
	}
}

// row returns a common feature's v in each lane.
func (b *block) row(p, id int) []float32 {
	return b.weights[p].Weights[id*b.weights[p].Width:][:b.lanes]
}

func zeros[T any](s []T, n int) []T {
	if cap(s) < n {
		return alloc.Make[T](n)
	}
	clear(s[:n])
	return s[:n]
}

// sign returns y for a training document in a lane.
func (b *block) sign(i, lane int) float64 { return float64(int(b.positive[i]>>lane&1)*2 - 1) }

// ridge returns what the loss adds to a training document's K(x,x), given 1/C.
func (b *block) ridge(i, lane int, perC float64) float64 {
	return float64(b.slack[lane][b.positive[i]>>lane&1] * perC)
}

// dot sets sum to each lane's Σ w·x over the document's common features, given
// its factor for each leaf.
func (b *block) dot(sum *simd.Row, doc int, factors []float32) {
	var row simd.Row
	*sum = row
	for p := range b.parts {
		part := &b.parts[p]
		ids, tf := part.row(&part.Shared, doc)
		simd.Gather(&row, &b.weights[p], ids, tf)
		r := factors[part.leaf]
		for lane, x := range row[:b.lanes] {
			sum[lane] += float32(r * x)
		}
	}
}

// score returns the decision value of a training document, given its dot.
func (b *block) score(dots *simd.Row, i, lane int) float64 {
	return float64(dots[lane]) + b.bias[lane] + float64(b.private[i]*float64(b.coefficients[i*b.lanes+lane]))
}

func (b *block) factorsOf(i int) []float32 {
	return b.factors[i*len(b.form.Leaves):][:len(b.form.Leaves)]
}

// add adds step to a training document's coefficients, its vector times step to
// the weights, and the share follow of step to the bias.
func (b *block) add(step *simd.Row, i int, follow float64) {
	for lane, x := range step[:b.lanes] {
		b.coefficients[i*b.lanes+lane] += x
		b.total[lane] += float64(x)
		b.bias[lane] += float64(follow * float64(x))
	}
	var row simd.Row
	factors := b.factorsOf(i)
	for p := range b.parts {
		part := &b.parts[p]
		ids, tf := part.row(&part.Shared, b.train[i])
		for lane, x := range step[:b.lanes] {
			row[lane] = factors[part.leaf] * x
		}
		simd.Scatter(&row, &b.weights[p], ids, tf)
	}
}

// prefetch starts loading what the next training documents need; docs begins
// with the current one. They come in random order, so the processor cannot
// foresee them. Each step finds in the cache what the one before it asked for.
func (b *block) prefetch(docs []int) {
	if len(docs) <= 3 {
		return
	}
	simd.Prefetch(b.train[docs[3]:][:1])
	for p := range b.parts {
		rows := &b.parts[p].Shared
		simd.Prefetch(rows.Start[b.train[docs[2]]:][:2])
		ids, tf := b.parts[p].row(rows, b.train[docs[1]])
		if simd.Prefetch(ids); rows.Values != nil {
			simd.Prefetch(tf)
		}
	}
	i := docs[1]
	simd.Prefetch(b.coefficients[i*b.lanes:][:b.lanes])
	simd.Prefetch(b.factorsOf(i))
	simd.Prefetch(b.positive[i:][:1])
	simd.Prefetch(b.diagonal[i:][:1])
	simd.Prefetch(b.private[i:][:1])
}
