package expr

import (
	"math"
	"strconv"

	"github.com/doccls/doccls/ngram"
)

// A Weighted kernel takes the arguments tf, idf, contrast and min_df.
type Weighted interface {
	StringKernel
	// Weights returns them.
	Weights() ngram.Weighting
	// Reweighted returns a copy with others.
	Reweighted(ngram.Weighting) Node
}

func (c *call) weighting() ngram.Weighting {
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
	return w
}

// weightingArguments prints what weighting reads, each argument after a comma.
func weightingArguments(w ngram.Weighting) (s string) {
	switch {
	case w.TF == ngram.Log && w.IDF == 1:
		s, w.IDF = s+", weight=tfidf", 0
	case w.TF == ngram.Binary && w.IDF == 0 && w.Contrast == 0:
		s += ", weight=binary"
	case w.TF == ngram.Binary:
		s += ", tf=binary"
	case w.TF == ngram.Log:
		s += ", tf=log"
	}
	if w.IDF != 0 {
		s += ", idf=" + number(w.IDF)
	}
	if w.Contrast != 0 {
		s += ", contrast=" + number(w.Contrast)
	}
	if w.MinDF != 0 {
		s += ", min_df=" + strconv.Itoa(w.MinDF)
	}
	return s
}

func weightingLearns(w ngram.Weighting) (what, remedy string) {
	switch {
	case w.IDF != 0:
		return "idf comes from their document frequencies", "use tf=log or weight=binary"
	case w.Contrast != 0:
		return "contrast comes from their labels", "leave it out"
	case w.MinDF > 0:
		return "min_df comes from their document frequencies", "leave it out"
	}
	return "", ""
}
