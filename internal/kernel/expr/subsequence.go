package expr

import (
	"errors"
	"fmt"

	"github.com/doccls/doccls/internal/kernel/sequence"
	"github.com/doccls/doccls/ngram"
	"github.com/doccls/doccls/tokenize"
)

// Subsequence counts gap-weighted subsequences of K units; see [sequence.Subsequence].
type Subsequence struct {
	K     int
	Decay float64
	Unit  ngram.Unit
	Rules tokenize.Rules
}

var subsequenceFunction = function{
	name: "subsequence", signature: "k decay unit", example: "subsequence(3, decay=0.5)",
	build: func(c *call) Node {
		c.require("k")
		n := Subsequence{K: c.whole("k", 1, 1, ngram.MaxOrder), Decay: c.positive("decay", 0.5), Rules: TextRules}
		c.check("decay", n.Decay <= 1, "must be at most 1")
		n.Unit = []ngram.Unit{ngram.Chars, ngram.Words}[c.choice("unit", "chars", "words")]
		return n
	},
}

var errUnderflow = errors.New("a subsequence kernel value is too small for float64; " +
	"raise decay, or put norm directly around it, which is computed without underflow")

func (n Subsequence) String() string {
	s := fmt.Sprintf("subsequence(%d, decay=%s", n.K, number(n.Decay))
	if n.Unit == ngram.Words {
		s += ", unit=words"
	}
	return s + ")"
}

func (n Subsequence) rebuild(func(Node) Node) Node { return n }
func (n Subsequence) dimensions(s Sizes) float64   { return s.strings(n.Unit, n.K) }
func (n Subsequence) rule() Rule                   { return Reading{n} }
func (Subsequence) learns() (what, remedy string)  { return "", "" }

func (n Subsequence) under(rules tokenize.Rules) Node {
	n.Rules = rules
	return n
}

// Cuts implements StringKernel.
func (n Subsequence) Cuts() ngram.Spec { return ngram.Spec{Unit: n.Unit, Rules: n.Rules} }

// Method implements Base.
func (n Subsequence) Method(func() []rune) Method {
	k := sequence.Subsequence{K: n.K, Decay: n.Decay}
	m := Pairwise{Prepare: k.Prepare, Compare: k.Scaled, Steps: k.Steps}
	m.Symbols = func(text string) []uint64 {
		if n.Unit == ngram.Words {
			return words(text, n.Rules)
		}
		return characters(text, n.Rules)
	}
	m.Factor = func(x *sequence.String) (float64, error) {
		g := k.Factor(x)
		if g*g < leastNormal {
			return 0, errUnderflow
		}
		return g, nil
	}
	return m
}
