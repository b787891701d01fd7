package postings

import (
	"math"
	"slices"

	"github.com/doccls/doccls/ngram"
)

// Minima sets row[j] to the sum, over the features, of the lesser of q's value
// and document from+j's. No value may be negative.
func (ix *Index) Minima(q Query, from int, row []float64) {
	clear(row)
	ix.warm(q.IDs)
	var reader *batch
	for i, f := range q.IDs {
		docs, values := ix.list(f)
		switch code, own := ix.code(docs), q.Values[i]; {
		case code < 0:
			addListMinima(row, own, docs, values, from)
		case code%2 == 0:
			addColumnMinima(row, own, ix.column(code)[from:][:len(row)])
		default:
			if reader == nil {
				reader = new(batch)
			}
			reader.add(row, min(own, values[0]), ix.bitmaps[code/2], from)
		}
	}
}

func addListMinima(row []float64, own float64, docs []uint32, values []float64, from int) {
	if from > 0 {
		skip, _ := slices.BinarySearch(docs, uint32(from))
		docs, values = docs[skip:], values[skip:]
	}
	values = values[:len(docs)]
	for k, d := range docs {
		j := uint(int(d) - from)
		if j >= uint(len(row)) {
			return
		}
		row[j] += lesser(own, values[k])
	}
}

// lesser is min for numbers that are not negative. Those are ordered as their
// bits are, which saves the steps that min spends on NaN and signed zeros.
func lesser(a, b float64) float64 {
	return math.Float64frombits(uint64(min(int64(math.Float64bits(a)), int64(math.Float64bits(b)))))
}

// PairMinima is one entry of Minima, for two vectors.
func PairMinima(v, w ngram.Vector) (sum float64) {
	for i, j := 0, 0; i < len(v.Hashes) && j < len(w.Hashes); {
		switch a, b := v.Hashes[i], w.Hashes[j]; {
		case a < b:
			i++
		case b < a:
			j++
		default:
			sum += min(v.Values[i], w.Values[j])
			i, j = i+1, j+1
		}
	}
	return sum
}
