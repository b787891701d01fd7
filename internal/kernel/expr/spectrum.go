package expr

import (
	"math"
	"strconv"

	"github.com/doccls/doccls/ngram"
	"github.com/doccls/doccls/tokenize"
)

// Spectrum is words(...) or chars(...): the inner product of weighted n-gram counts.
type Spectrum struct {
	Spec      ngram.Spec
	Weighting ngram.Weighting
}

const spectrumSignature = "n weight tf idf contrast min_df punct inword case revcomp"

var wordsFunction = function{
	name: "words", signature: spectrumSignature, example: "words(1..3, weight=tfidf)",
	build: func(c *call) Node { return Spectrum{c.spec(ngram.Words), c.weighting()} },
}

var charsFunction = function{
	name: "chars", signature: spectrumSignature, example: "chars(2..5, inword=true)",
	build: func(c *call) Node { return Spectrum{c.spec(ngram.Chars), c.weighting()} },
}

func (c *call) spec(unit ngram.Unit) ngram.Spec {
	n := c.require("n")
	spec := ngram.Spec{Unit: unit, Min: c.whole("n", 1, 1, ngram.MaxOrder), Rules: TextRules}
	spec.Max = spec.Min
	if t := n.upTo; t != nil {
		if t.kind != numeral || !isWhole(t.value, spec.Min, ngram.MaxOrder) {
			c.failf(t.at, "the range must end at a whole number from %d to %d", spec.Min, ngram.MaxOrder)
		}
		spec.Max = int(t.value)
	}
	if a := c.get("weight"); a != nil && a.value.kind == numeral {
		c.failf(a.at, "weight is binary or tfidf; write a range of lengths with two dots, and weigh a kernel with *, as in 0.5*%s(1..3)", c.name)
	}
	spec.Punct, spec.InWord = c.truth("punct"), c.truth("inword")
	spec.Case, spec.Revcomp = c.truth("case"), c.truth("revcomp")
	if err := spec.Check(); err != nil {
		c.failf(c.at, "%v", err)
	}
	return spec
}

func (n Spectrum) String() string {
	s := "words("
	if n.Spec.Unit == ngram.Chars {
		s = "chars("
	}
	s += strconv.Itoa(n.Spec.Min)
	if n.Spec.Max != n.Spec.Min {
		s += ".." + strconv.Itoa(n.Spec.Max)
	}
	if n.Spec.InWord {
		s += ", inword=true"
	}
	if n.Spec.Punct {
		s += ", punct=true"
	}
	if n.Spec.Case {
		s += ", case=true"
	}
	if n.Spec.Revcomp {
		s += ", revcomp=true"
	}
	return s + weightingArguments(n.Weighting) + ")"
}

func (n Spectrum) rebuild(func(Node) Node) Node { return n }
func (n Spectrum) rule() Rule                   { return Reading{n} }

func (n Spectrum) under(rules tokenize.Rules) Node {
	n.Spec.Rules = rules
	return n
}

func (n Spectrum) leaf(field string) Leaf {
	return Grams{Field: field, Spec: n.Spec, Weighting: n.Weighting}
}

func (n Spectrum) dimensions(s Sizes) float64 {
	total := math.Inf(-1)
	for order := n.Spec.Min; order <= n.Spec.Max; order++ {
		total = logSum(total, s.strings(n.Spec.Unit, order))
	}
	return total
}

func (n Spectrum) learns() (what, remedy string) { return weightingLearns(n.Weighting) }

// Weights implements Weighted.
func (n Spectrum) Weights() ngram.Weighting { return n.Weighting }

// Reweighted implements Weighted.
func (n Spectrum) Reweighted(w ngram.Weighting) Node {
	n.Weighting = w
	return n
}

// Cuts implements StringKernel.
func (n Spectrum) Cuts() ngram.Spec { return n.Spec }

// Method implements Base.
func (n Spectrum) Method(func() []rune) Method {
	return Sparse{Terms: []Term{{1, n.Spec.Count}}, Weighting: n.Weighting}
}
