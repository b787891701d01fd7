package ngram

import "github.com/doccls/doccls/internal/feature/weigh"

// A TF says how an n-gram's count in a document becomes a value.
type TF uint8

// The term frequencies.
const (
	Count  TF = iota // the count itself
	Binary           // 1
	Log              // 1 + ln count
)

// A Weighting gives an n-gram the value tf × idf^IDF × contrast^Contrast. The
// zero Weighting leaves counts as they are.
//
// Over N documents, df of which hold the n-gram, idf is ln((1+N)/(1+df)) + 1.
// Contrast is ln((best+1)/(mean of the others+1)) + 0.02 over the n-gram's
// document counts by class, scaled as if all classes held as much text.
type Weighting struct {
	TF            TF
	IDF, Contrast float64
	// MinDF drops the n-grams that fewer training documents hold. At 0, an
	// unseen n-gram stays, with df = 0 and the contrast of one seen once.
	MinDF int
}

// NeedsFit reports whether the weighting depends on training documents.
func (w Weighting) NeedsFit() bool { return w.IDF != 0 || w.Contrast != 0 || w.MinDF > 0 }

// Value returns the term frequency of a count of at least 1.
func (tf TF) Value(count float64) float64 { return weigh.TF(tf).Value(count) }
