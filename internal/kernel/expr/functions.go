package expr

import (
	"math"

	"github.com/doccls/doccls/ngram"
)

// A function is one name that an expression can call.
type function struct {
	name      string
	signature string // the parameters, in order
	example   string
	build     func(*call) Node
}

var functions = []function{
	{"words", "n weight tf idf contrast min_df punct inword", "words(1..3, weight=tfidf)", func(c *call) Node {
		return spectrum(c, ngram.Words)
	}},
	{"chars", "n weight tf idf contrast min_df punct inword", "chars(2..5, inword=true)", func(c *call) Node {
		return spectrum(c, ngram.Chars)
	}},
	{"subsequence", "k decay unit", "subsequence(3, decay=0.5)", subsequence},
	{"mismatch", "k m alphabet", `mismatch(5, 1, alphabet="acgt")`, mismatch},
	{"linear", "", "linear", func(*call) Node { return Linear{} }},
	{"norm", "kernel", "norm(words(1..3))", func(c *call) Node { return Norm{c.kernel()} }},
	{"poly", "kernel degree c", "poly(linear, degree=2, c=1)", func(c *call) Node {
		return Poly{c.kernel(), c.whole("degree", 2, 0, maxDegree), c.weight("c", 1)}
	}},
	{"gaussian", "kernel sigma", "gaussian(linear, sigma=1)", func(c *call) Node {
		return Gaussian{c.kernel(), c.positive("sigma", 1)}
	}},
	{"laplacian", "kernel alpha", "laplacian(linear, alpha=1)", func(c *call) Node {
		return Laplacian{c.kernel(), c.positive("alpha", 1)}
	}},
	{"exp", "kernel", "exp(norm(words(1)))", func(c *call) Node { return Exp{c.kernel()} }},
	{"series", "kernel a0", "series(linear, 1, 1, 0.5)", series},
	{"sigmoid", "kernel a b", "sigmoid(linear, a=1, b=0)", func(c *call) Node {
		return Sigmoid{c.kernel(), c.unsigned("a", 1), c.unsigned("b", 0)}
	}},
	{"field", "name kernel", `field("subject", words(1))`, field},
}

func (c *call) unsigned(parameter string, preset float64) float64 {
	v := c.number(parameter, preset)
	c.check(parameter, v >= 0, "must not be negative")
	return v
}

func spectrum(c *call, unit ngram.Unit) Node {
	n := c.require("n")
	spec := ngram.Spec{Unit: unit, Min: c.whole("n", 1, 1, ngram.MaxOrder)}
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
	if err := spec.Check(); err != nil {
		c.failf(c.at, "%v", err)
	}
	w := ngram.Weighting{
		TF:       []ngram.TF{ngram.Count, ngram.Binary, ngram.Log}[c.choice("tf", "count", "binary", "log")],
		IDF:      c.unsigned("idf", 0),
		Contrast: c.unsigned("contrast", 0),
		MinDF:    c.whole("min_df", 0, 0, math.MaxInt32),
	}
	if c.get("weight") != nil {
		c.check("tf", c.get("tf") == nil, "is already set by weight; keep one of them")
		switch c.choice("weight", "count", "binary", "tfidf") {
		case 1:
			w.TF = ngram.Binary
		case 2:
			c.check("idf", c.get("idf") == nil, "is already set by weight=tfidf; write tf=log in its place")
			w.TF, w.IDF = ngram.Log, 1
		}
	}
	return Spectrum{spec, w}
}

func subsequence(c *call) Node {
	c.require("k")
	n := Subsequence{K: c.whole("k", 1, 1, ngram.MaxOrder), Decay: c.positive("decay", 0.5)}
	c.check("decay", n.Decay <= 1, "must be at most 1")
	n.Unit = []ngram.Unit{ngram.Chars, ngram.Words}[c.choice("unit", "chars", "words")]
	return n
}

func mismatch(c *call) Node {
	c.require("k")
	c.require("m")
	k := c.whole("k", 1, 1, ngram.MaxOrder)
	return Mismatch{k, c.whole("m", 0, 0, k), c.text("alphabet")}
}

func series(c *call) Node {
	n := Series{Of: c.kernel()}
	c.require("a0")
	for i, a := range c.arguments[1:] {
		if a == nil || a.value.kind != numeral || a.value.value < 0 {
			c.weight(c.parameters[1+i], -1)
			return nil
		}
		n.Coefficients = append(n.Coefficients, a.value.value)
	}
	return n
}

func field(c *call) Node {
	c.require("name")
	n := Field{c.text("name"), c.kernel()}
	if c.err != nil {
		return nil
	}
	for _, base := range Bases(n) {
		c.check("kernel", base != Linear{}, "reads a field's text, and linear reads the numeric row; move linear outside field")
	}
	return n
}
