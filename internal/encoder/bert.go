package encoder

import (
	"math"

	"github.com/doccls/doccls/internal/encoder/matrix"
)

// bert is a stack of transformer layers over embeddings of words and positions.
type bert struct {
	hidden, heads int
	words         tensor        // stays in the file: it is most of the model, and a text needs few of its rows
	positions     matrix.Matrix // with the embedding of token type 0 added
	norm          matrix.Norm
	layers        []layer
}

type layer struct {
	query, key, value, attentionOutput matrix.Right
	attentionNorm                      matrix.Norm
	intermediate, output               matrix.Right
	outputNorm                         matrix.Norm
}

// A workspace is one thread's memory for a batch. The texts' tokens follow each
// other with no padding, a row for each. Only attention relates one row to
// another, and it takes a text at a time.
type workspace struct {
	ids    []int32
	bounds []int         // text i has the rows [bounds[i], bounds[i+1])
	x      matrix.Matrix // the hidden states

	q, k, v, context, y matrix.Matrix
	left                matrix.Left
	keys, values        matrix.Right
	bytes               []byte
}

// blockRows is how many rows pass through several steps before the next do, so
// that what lies between the steps stays in the cache.
const blockRows = 96

// forward sets w.x to the last layer's hidden states for w.ids.
func (b *bert) forward(w *workspace) error {
	if err := b.embed(w); err != nil {
		return err
	}
	for i := range b.layers {
		l := &b.layers[i]
		w.left.Set(&w.x)
		w.q.Multiply(&w.left, &l.query)
		w.k.Multiply(&w.left, &l.key)
		w.v.Multiply(&w.left, &l.value)
		w.context.Reshape(len(w.ids), b.hidden)
		for text := range len(w.bounds) - 1 {
			for head := range b.heads {
				w.attend(w.bounds[text], w.bounds[text+1], head, b.hidden/b.heads)
			}
		}
		for from := 0; from < len(w.ids); from += blockRows {
			to := min(from+blockRows, len(w.ids))
			x := w.x.Slice(from, to)
			x.AddAndNormalize(w.times(w.context.Slice(from, to), &l.attentionOutput), &l.attentionNorm)
			inner := w.times(x, &l.intermediate)
			inner.GELU()
			x.AddAndNormalize(w.times(inner, &l.output), &l.outputNorm)
		}
	}
	return nil
}

func (b *bert) embed(w *workspace) error {
	w.x.Reshape(len(w.ids), b.hidden)
	for i, id := range w.ids {
		if err := b.words.read(w.x.Slice(i, i+1), int(id), &w.bytes); err != nil {
			return err
		}
	}
	for text := range len(w.bounds) - 1 {
		w.x.Slice(w.bounds[text], w.bounds[text+1]).AddAndNormalize(&b.positions, &b.norm)
	}
	return nil
}

// attend sets one head's columns of the context, for the text in the rows
// [start, end), to softmax(Q Kᵀ / √size) V.
func (w *workspace) attend(start, end, head, size int) {
	first, last := head*size, (head+1)*size
	w.y.SetColumns(w.k.Slice(start, end), first, last)
	w.keys.Set(&w.y, nil)
	w.y.SetTransposed(w.v.Slice(start, end), first, last)
	w.values.Set(&w.y, nil)
	for from := start; from < end; from += blockRows {
		to := min(from+blockRows, end)
		w.y.SetColumns(w.q.Slice(from, to), first, last)
		scores := w.times(&w.y, &w.keys)
		scores.Softmax(float32(1 / math.Sqrt(float64(size))))
		mixed := w.times(scores, &w.values)
		for i := from; i < to; i++ {
			copy(w.context.Row(i)[first:last], mixed.Row(i-from))
		}
	}
}

// times returns the product of x and a layer's weights. It lies in w.y, which x may be.
func (w *workspace) times(x *matrix.Matrix, weights *matrix.Right) *matrix.Matrix {
	w.left.Set(x)
	w.y.Multiply(&w.left, weights)
	return &w.y
}
