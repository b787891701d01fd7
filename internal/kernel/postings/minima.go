package postings

import (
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
			skip, _ := slices.BinarySearch(docs, uint32(from))
			for k := skip; k < len(docs) && int(docs[k])-from < len(row); k++ {
				row[int(docs[k])-from] += min(own, values[k])
			}
		case code%2 == 0:
			for j, v := range ix.column(code)[from:][:len(row)] {
				row[j] += min(own, v)
			}
		default:
			if reader == nil {
				reader = new(batch)
			}
			reader.add(row, min(own, values[0]), ix.bitmaps[code/2], from)
		}
	}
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
