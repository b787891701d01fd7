package expr

import (
	"fmt"
	"slices"

	"github.com/doccls/doccls/internal/kernel/sequence"
	"github.com/doccls/doccls/ngram"
	"github.com/doccls/doccls/tokenize"
)

// Mismatch counts character K-grams within M substitutions; see [sequence.Mismatch].
// An empty Alphabet is learned from the training documents.
type Mismatch struct {
	K, M     int
	Alphabet string
	Rules    tokenize.Rules
}

var mismatchFunction = function{
	name: "mismatch", signature: "k m alphabet", example: `mismatch(5, 1, alphabet="acgt")`,
	build: func(c *call) Node {
		c.require("k")
		c.require("m")
		k := c.whole("k", 1, 1, ngram.MaxOrder)
		return Mismatch{k, c.whole("m", 0, 0, k), c.text("alphabet"), TextRules}
	},
}

func (n Mismatch) String() string {
	if n.Alphabet == "" {
		return fmt.Sprintf("mismatch(%d, %d)", n.K, n.M)
	}
	return fmt.Sprintf("mismatch(%d, %d, alphabet=%q)", n.K, n.M, n.Alphabet)
}

func (n Mismatch) rebuild(func(Node) Node) Node { return n }
func (n Mismatch) rule() Rule                   { return Reading{n} }

func (n Mismatch) dimensions(s Sizes) float64 {
	if n.Alphabet != "" {
		s.Chars = len(slices.Compact(slices.Sorted(slices.Values([]rune(n.Alphabet)))))
	}
	return s.strings(ngram.Chars, n.K)
}

func (n Mismatch) learns() (what, remedy string) {
	if n.Alphabet != "" {
		return "", ""
	}
	return "its alphabet comes from their characters", `name one, as in alphabet="acgt"`
}

func (n Mismatch) under(rules tokenize.Rules) Node {
	n.Rules = rules
	return n
}

// Cuts implements StringKernel.
func (n Mismatch) Cuts() ngram.Spec { return ngram.Spec{Unit: ngram.Chars, Rules: n.Rules} }

// Method implements Base: a weighted sum of spectra of masked K-grams or, where
// the masks are too many, a direct comparison.
func (n Mismatch) Method(learned func() []rune) Method {
	alphabet := Alphabet(slices.Values([]string{n.Alphabet}), n.Rules)
	if n.Alphabet == "" {
		alphabet = learned()
	}
	k := sequence.NewMismatch(n.K, n.M, len(alphabet))
	if k.Weights == nil {
		return Pairwise{
			Symbols: func(text string) []uint64 { return letters(text, n.Rules, alphabet) },
			Prepare: k.Prepare, Compare: k.Compare, Steps: k.Steps,
		}
	}
	var terms []Term
	for masked, weight := range k.Weights {
		terms = append(terms, Term{weight, func(text string) ngram.Vector {
			return k.Masked(letters(text, n.Rules, alphabet), masked)
		}})
	}
	return Sparse{Terms: terms}
}
