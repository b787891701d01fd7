package fitted

import (
	"context"

	"github.com/doccls/doccls/corpora"
	"github.com/doccls/doccls/internal/kernel/expr"
	"github.com/doccls/doccls/internal/kernel/sequence"
	"github.com/doccls/doccls/ngram"
)

// An op is one step in computing a kernel.
type op struct {
	// node says what the step does. Its own operands are not looked at.
	node     expr.Node
	operands []*op
	// An op with no operands reads Kernel.sparse[base], or else Kernel.pairwise[base].
	base   int
	sparse bool
	// slot is where points keep their operand's K(x,x) for norm, gaussian and
	// laplacian, or their factor for subsequence.
	slot int
	// unscaled marks a subsequence whose factors a norm above it would cancel.
	unscaled bool
}

type compiler struct {
	*Kernel
	alphabet func(field string) []rune
}

// compile returns n's kernel without its weights. It calls alphabet for each
// one that is to be learned.
func compile(n expr.Node, alphabet func(field string) []rune, maxSteps float64) *Kernel {
	c := compiler{&Kernel{node: n, maxSteps: maxSteps}, alphabet}
	c.root = c.op(n, "", false)
	return c.Kernel
}

// op compiles n on a field. normalised says that multiplying n by any
// g(x)·g(y) would not change the kernel.
func (c compiler) op(n expr.Node, field string, normalised bool) *op {
	o := &op{node: n}
	switch n := n.(type) {
	case expr.Field:
		return c.op(n.Of, n.Name, normalised)
	case expr.Linear:
		return c.addSparse(&sparseBase{node: n, count: coordinates})
	case expr.Spectrum:
		return c.addSparse(&sparseBase{node: n, field: field, weighting: n.Weighting, count: func(d corpora.Document) (ngram.Vector, error) {
			return n.Spec.Count(expr.Text(&d, field)), nil
		}})
	case expr.Mismatch:
		return c.mismatch(n, field)
	case expr.Subsequence:
		k := sequence.Subsequence{K: n.K, Decay: n.Decay}
		b := &pairwiseBase{node: n, field: field, symbols: characters, prepare: k.Prepare, compare: k.Scaled, steps: k.Steps}
		if n.Unit == ngram.Words {
			b.symbols = words
		}
		o = c.addPairwise(b)
		o.slot, o.unscaled = c.newSlot(), normalised
		return o
	case expr.Norm:
		o.slot, normalised = c.newSlot(), true
	case expr.Gaussian, expr.Laplacian:
		o.slot, normalised = c.newSlot(), false
	case expr.Scale, expr.Product, expr.Power:
	default:
		normalised = false
	}
	for _, operand := range n.Operands() {
		o.operands = append(o.operands, c.op(operand, field, normalised))
	}
	return o
}

func (c compiler) newSlot() int {
	c.slots++
	return c.slots - 1
}

func (c compiler) addSparse(b *sparseBase) *op {
	c.sparse = append(c.sparse, b)
	return &op{node: b.node, base: len(c.sparse) - 1, sparse: true}
}

func (c compiler) addPairwise(b *pairwiseBase) *op {
	c.pairwise = append(c.pairwise, b)
	return &op{node: b.node, base: len(c.pairwise) - 1}
}

func (c compiler) mismatch(n expr.Mismatch, field string) *op {
	alphabet := learnAlphabet(context.Background(), []corpora.Document{{Text: n.Alphabet}}, "")
	if n.Alphabet == "" {
		alphabet = c.alphabet(field)
		c.alphabets = append(c.alphabets, alphabet)
	}
	k := sequence.NewMismatch(n.K, n.M, len(alphabet))
	if k.Weights == nil {
		return c.addPairwise(&pairwiseBase{
			node: n, field: field,
			symbols: func(text string) []uint64 { return letters(text, alphabet) },
			prepare: func(symbols []uint64) *sequence.String { return &sequence.String{Symbols: symbols} },
			compare: func(ctx context.Context, x, y *sequence.String, _ *sequence.Table) (float64, error) {
				return k.Direct(ctx, x.Symbols, y.Symbols)
			},
			steps: func(m, n float64) float64 { return 4 * m * n },
		})
	}
	sum := &op{node: expr.Sum{}}
	for masked, weight := range k.Weights {
		term := c.addSparse(&sparseBase{node: n, field: field, count: func(d corpora.Document) (ngram.Vector, error) {
			return k.Masked(letters(expr.Text(&d, field), alphabet), masked), nil
		}})
		sum.operands = append(sum.operands, &op{node: expr.Scale{Weight: weight}, operands: []*op{term}})
	}
	return sum
}
