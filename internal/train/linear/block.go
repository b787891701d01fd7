package linear

import (
	"github.com/doccls/doccls/internal/base/alloc"
	"github.com/doccls/doccls/internal/base/simd"
	"github.com/doccls/doccls/internal/train/learner"
)

// A block supplies a fold's documents to a solver, as its [learner.Vectors].
// Weights are stored feature by feature, all lanes together, so that one cache
// miss serves every class.
type block struct {
	*Fold
	learner.Block
	first int     // the machine in lane 0
	mean  float64 // of real targets, which the solver gets without it
	// weights holds v by part, common feature and lane. A single feature's
	// weight is implied by its one document's coefficient.
	weights []simd.Matrix
	memory  []float32 // of all the weights, part after part
	// dots has a row for each part's sum, which one more Gather adds up.
	dots struct {
		simd.Matrix
		parts   []uint32
		factors []float32
	}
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
	b.Fold, b.first, b.Vectors, b.Lanes = f, first, b, lanes
	clear(b.Bias[:])
	clear(b.Total[:])
	width := (lanes + simd.Lanes - 1) / simd.Lanes * simd.Lanes
	if f.targets.Machines() == 1 {
		width = 1 + simd.One[int](inlay)
	}
	if b.weights == nil {
		b.weights, b.dots.factors = make([]simd.Matrix, len(f.parts)), make([]float32, len(f.parts))
		b.dots.Matrix = simd.Matrix{Weights: make([]float32, len(f.parts)*simd.MaxWidth), Width: simd.MaxWidth}
		for p := range f.parts {
			b.dots.parts = append(b.dots.parts, uint32(p))
		}
	}
	rows := 0
	for p := range f.parts {
		rows += f.parts[p].Common
	}
	b.memory = zeros(b.memory, rows*width)
	free := b.memory
	for p := range f.parts {
		m, squares := &b.weights[p], f.parts[p].square[:f.parts[p].Common]
		*m, free = simd.Matrix{Weights: free[:len(squares)*width], Width: width, Scales: squares, Stride: 1}, free[len(squares)*width:]
		if inlay && lanes < width && len(squares) > 0 {
			m.Scales, m.Stride = m.Weights[width-1:], width
			for id, square := range squares {
				m.Scales[id*m.Stride] = square
			}
		}
	}
	b.Coefficients = zeros(b.Coefficients, len(f.train)*lanes)
	for lane := range lanes {
		b.PositiveWeight[lane] = f.targets.PositiveWeight(first + lane)
	}
	b.describeDocuments()
}

// describeDocuments gives the solver the lengths and signs of the fold's documents.
func (b *block) describeDocuments() {
	b.Diagonal, b.Private, b.Disputed = b.diagonal, b.private, b.disputed
	b.Values, b.mean = b.targets.Centred()
	b.Positive = zeros(b.Positive, len(b.train))
	for i, classes := range b.targets.Of {
		for _, c := range classes {
			if lane := int(c) - b.first; lane >= 0 && lane < b.Lanes {
				b.Positive[i] |= 1 << lane
			}
		}
	}
}

// bias returns what a lane's machine adds to every score.
func (b *block) bias(lane int) float64 { return b.Bias[lane] + b.mean }

// row returns a common feature's v in each lane.
func (b *block) row(p, id int) []float32 {
	return b.weights[p].Weights[id*b.weights[p].Width:][:b.Lanes]
}

func zeros[T any](s []T, n int) []T {
	if cap(s) < n {
		return alloc.Make[T](n)
	}
	clear(s[:n])
	return s[:n]
}

// Dot implements [learner.Vectors].
func (b *block) Dot(sum *simd.Row, i int) { b.dot(sum, b.train[i], b.factorsOf(i)) }

// dot sets sum to each lane's Σ w·x over the document's common features, given
// its factor for each leaf.
func (b *block) dot(sum *simd.Row, doc int, factors []float32) {
	for p := range b.parts {
		ids, _ := b.parts[p].row(&b.parts[p].Shared, doc)
		simd.PrefetchRows(&b.weights[p], ids)
	}
	for p := range b.parts {
		part := &b.parts[p]
		ids, tf := part.row(&part.Shared, doc)
		simd.Gather((*simd.Row)(b.dots.Weights[p*simd.MaxWidth:]), &b.weights[p], ids, tf)
		b.dots.factors[p] = factors[part.leaf]
	}
	simd.Gather(sum, &b.dots.Matrix, b.dots.parts, b.dots.factors)
}

func (f *Fold) factorsOf(i int) []float32 {
	return f.factors[i*len(f.form.Leaves):][:len(f.form.Leaves)]
}

// Add implements [learner.Vectors].
func (b *block) Add(step *simd.Row, i int) {
	var row simd.Row
	factors := b.factorsOf(i)
	for p := range b.parts {
		part := &b.parts[p]
		ids, tf := part.row(&part.Shared, b.train[i])
		if r := factors[part.leaf]; p == 0 || part.leaf != b.parts[p-1].leaf {
			for lane, x := range step[:b.Lanes] {
				row[lane] = r * x
			}
		}
		simd.Scatter(&row, &b.weights[p], ids, tf)
	}
}

// Prefetch implements [learner.Vectors]. It goes three documents ahead, so that
// each step finds in the cache what the one before it asked for.
func (b *block) Prefetch(docs []int) {
	if len(docs) <= 3 {
		return
	}
	simd.Prefetch(b.train[docs[3]:][:1])
	for p := range b.parts {
		rows := &b.parts[p].Shared
		simd.Prefetch(rows.Start[b.train[docs[2]]:][:2])
		ids, tf := b.parts[p].row(rows, b.train[docs[1]])
		simd.Prefetch(ids)
		if rows.Values != nil {
			simd.Prefetch(tf)
		}
	}
	simd.Prefetch(b.factorsOf(docs[1]))
}
