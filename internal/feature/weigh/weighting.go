package weigh

import "math"

// A TF says how an n-gram's count in a document becomes a value. It is numbered
// as ngram.TF is.
type TF uint8

// The term frequencies.
const (
	Count  TF = iota // the count itself
	Binary           // 1
	Log              // 1 + ln count
)

// Value returns the term frequency of a count of at least 1.
func (tf TF) Value(count float64) float64 {
	switch {
	case tf == Binary:
		return 1
	case tf == Log && count != 1:
		return 1 + math.Log(count)
	}
	return count
}

// ofSmallCounts saves nearly all the logarithms.
var ofSmallCounts = func() (values [Log + 1][64]float32) {
	for tf := range values {
		for count := 1; count < len(values[tf]); count++ {
			values[tf][count] = float32(TF(tf).Value(float64(count)))
		}
	}
	return values
}()

// Apply replaces whole-numbered counts by their term frequencies.
func (tf TF) Apply(counts []float32) {
	if tf == Count {
		return
	}
	small := &ofSmallCounts[tf]
	for i, count := range counts {
		if count < float32(len(small)) {
			counts[i] = small[int(count)]
		} else {
			counts[i] = float32(tf.Value(float64(count)))
		}
	}
}

// A Weighting is an ngram.Weighting, which has the formulas.
type Weighting struct {
	TF            TF
	IDF, Contrast float64
	MinDF         int
}

// Unseen returns the factor of an n-gram that none of the training documents
// holds, given their number.
func (w Weighting) Unseen(documents int) float64 { return w.factor(documents, 0, 0, spread{}) }

// A spread is the greatest and the sum, over the classes, of an n-gram's
// balanced numbers of documents.
type spread struct{ best, sum float64 }

// factor returns idf^p × contrast^q for an n-gram in df of the documents, or 0
// if min_df drops it. An unseen n-gram has the contrast of one seen once.
func (w Weighting) factor(documents, classes, df int, s spread) float64 {
	if df < w.MinDF {
		return 0
	}
	factor := 1.0
	if w.IDF != 0 {
		factor = power(math.Log(float64(1+documents)/float64(1+df))+1, w.IDF)
	}
	if w.Contrast != 0 {
		if df == 0 {
			s = spread{best: 1, sum: 1}
		}
		others := max(0, s.sum-s.best) / float64(max(1, classes-1))
		factor *= power(max(0, math.Log((s.best+1)/(others+1)))+0.02, w.Contrast)
	}
	return factor
}

func power(x, p float64) float64 {
	switch p {
	case 0.5:
		return math.Sqrt(x)
	case 1:
		return x
	}
	return math.Pow(x, p)
}
