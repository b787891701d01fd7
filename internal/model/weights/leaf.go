package weights

import (
	"github.com/doccls/doccls/internal/feature/grams"
	"github.com/doccls/doccls/internal/kernel/expr"
	"github.com/doccls/doccls/ngram"
)

// Source returns what a leaf's n-grams are made of.
func Source(leaf expr.Leaf) grams.Source {
	return grams.Source{Chars: leaf.Spec.Unit == ngram.Chars, InWord: leaf.Spec.InWord, Punct: leaf.Spec.Punct}
}

// Orders returns the n-gram lengths of a leaf, with 0 for a numeric one.
func Orders(leaf expr.Leaf) (least, most int) {
	if leaf.Numeric {
		return 0, 0
	}
	return leaf.Spec.Min, leaf.Spec.Max
}

// CoordinateHash stands in for an n-gram's hash in a numeric row.
func CoordinateHash(index int) uint64 { return grams.Mix(uint64(index) + 1) }

var smallLogTF = func() (values [64]float32) {
	for count := 1; count < len(values); count++ {
		values[count] = float32(ngram.Log.Value(float64(count)))
	}
	return values
}()

// LogTF returns 1 + ln count.
func LogTF(count float32) float32 {
	if count < float32(len(smallLogTF)) {
		return smallLogTF[int(count)]
	}
	return float32(ngram.Log.Value(float64(count)))
}
