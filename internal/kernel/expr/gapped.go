package expr

import (
	"fmt"
	"math"

	"github.com/doccls/doccls/internal/feature/grams"
	"github.com/doccls/doccls/internal/kernel/sequence"
	"github.com/doccls/doccls/ngram"
	"github.com/doccls/doccls/tokenize"
)

// Gapped counts windows of G characters under each choice of M positions to
// ignore; see [sequence.NewGapped].
type Gapped struct {
	G, M    int
	Revcomp bool
	// Samples, unless 0, is how many of the choices count. Seed draws them.
	Samples, Seed int
	// Weighting needs the features to be listed.
	Weighting ngram.Weighting
	Rules     tokenize.Rules
}

const (
	// mostListed is the number of choices up to which all their features are
	// listed unasked. Saved models depend on it.
	mostListed  = 20
	mostSamples = 1 << 12
)

var gappedFunction = function{
	name: "gapped", signature: "g m revcomp samples seed weight tf idf contrast min_df", example: "gapped(11, 4, revcomp=true, samples=50)",
	foreign: "k", advice: "gapped takes m, the positions to ignore; m is g − k",
	build: func(c *call) Node {
		c.require("g")
		c.require("m")
		n := Gapped{G: c.whole("g", 1, 1, ngram.MaxOrder), Revcomp: c.truth("revcomp"), Weighting: c.weighting(), Rules: TextRules}
		n.M = c.whole("m", 0, 0, n.G-1)
		if c.get("samples") != nil {
			n.Samples = c.whole("samples", 0, 1, mostSamples)
		}
		n.Seed = c.whole("seed", 0, 0, math.MaxInt32)
		c.check("seed", n.Seed == 0 || n.Samples > 0, "draws the samples; add samples=50, or leave it out")
		if c.err == nil && !n.listed() && n.Weighting != (ngram.Weighting{}) {
			c.failf(c.at, "%.0f choices of positions are too many to weigh their features; add samples=50", grams.Choices(n.G, n.M))
		}
		return n
	},
}

func (n Gapped) String() string {
	s := fmt.Sprintf("gapped(%d, %d", n.G, n.M)
	if n.Revcomp {
		s += ", revcomp=true"
	}
	if n.Samples > 0 {
		s += fmt.Sprintf(", samples=%d", n.Samples)
	}
	if n.Seed > 0 {
		s += fmt.Sprintf(", seed=%d", n.Seed)
	}
	return s + weightingArguments(n.Weighting) + ")"
}

func (n Gapped) rebuild(func(Node) Node) Node  { return n }
func (n Gapped) rule() Rule                    { return Reading{n} }
func (n Gapped) learns() (what, remedy string) { return weightingLearns(n.Weighting) }

func (n Gapped) under(rules tokenize.Rules) Node {
	n.Rules = rules
	return n
}

// Weights implements Weighted.
func (n Gapped) Weights() ngram.Weighting { return n.Weighting }

// Reweighted implements Weighted.
func (n Gapped) Reweighted(w ngram.Weighting) Node {
	n.Weighting = w
	return n
}

// listed reports whether the features are few enough for an explicit map.
func (n Gapped) listed() bool { return n.Samples > 0 || n.choices() <= mostListed }

// choices returns the number of masks that count.
func (n Gapped) choices() float64 {
	if n.Samples > 0 {
		return min(grams.Choices(n.G, n.M), float64(n.Samples))
	}
	return grams.Choices(n.G, n.M)
}

func (n Gapped) masks() []grams.Mask {
	return grams.SampleMasks(n.G, n.M, int(n.choices()), uint64(n.Seed))
}

func (n Gapped) leaf(field string) Leaf {
	if !n.listed() {
		return nil
	}
	return Grams{field, n.Cuts(), n.masks(), n.Weighting}
}

func (n Gapped) dimensions(s Sizes) float64 {
	return math.Log(n.choices()) + s.strings(ngram.Chars, n.G-n.M)
}

// Cuts implements StringKernel.
func (n Gapped) Cuts() ngram.Spec {
	return ngram.Spec{Unit: ngram.Chars, Min: n.G, Max: n.G, Revcomp: n.Revcomp, Rules: n.Rules}
}

// Method implements Base: the listed features or else a direct comparison.
func (n Gapped) Method(func() []rune) Method {
	if n.listed() {
		source, masks := SourceOf(n.Cuts()), n.masks()
		count := func(text string) (v ngram.Vector) {
			v.Hashes, v.Values = grams.Sorted(source, text, n.G, n.G, masks)
			return v
		}
		return Sparse{Terms: []Term{{1, count}}, Weighting: n.Weighting}
	}
	k := sequence.NewGapped(n.G, n.M, n.Revcomp)
	symbols := func(text string) []uint64 {
		symbols := characters(text, n.Rules)
		for i := 0; n.Revcomp && i < len(symbols); i++ {
			symbols[i] = uint64(grams.AsDNA(rune(symbols[i])))
		}
		return symbols
	}
	return Pairwise{Symbols: symbols, Prepare: k.Prepare, Compare: k.Compare, Steps: k.Steps}
}
