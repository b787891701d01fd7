package copies

import (
	"context"
	"math/bits"
	"slices"

	"github.com/doccls/doccls/internal/base/parallel"
	"github.com/doccls/doccls/internal/feature/grams"
	"github.com/doccls/doccls/internal/kernel/expr"
	"github.com/doccls/doccls/ngram"
)

// shingleWords is the length of the word n-grams that texts are compared by.
// A text with fewer words has one shingle, of them all.
const shingleWords = 3

// shingles returns a text's distinct shingles.
func shingles(text string) (v ngram.Vector) {
	for n := shingleWords; n > 0 && len(v.Hashes) == 0; n-- {
		v = ngram.Spec{Unit: ngram.Words, Min: n, Max: n, Rules: expr.TextRules}.Count(text)
	}
	return v
}

// mayResemble rules out, without sorting or numbering any shingle, the texts
// that cannot reach the threshold with another: those in which too many
// shingles occur nowhere else. In ordinary prose that is nearly all of them.
//
// A table of two bits a slot records which slots were hit once and which again.
// Shingles that share a slot only seem commoner, so no text is wrongly ruled out.
func mayResemble(ctx context.Context, texts []string, threshold float64, threads int) ([]bool, error) {
	counters := make([]grams.Counter, threads)
	slots := make([][]uint32, len(texts))
	err := parallel.For(ctx, threads, len(texts), func(worker, i int) error {
		counter := &counters[worker]
		for n := shingleWords; n > 0 && len(slots[i]) == 0; n-- {
			for counter.Reset(grams.Source{Rules: expr.TextRules}, texts[i], n); counter.Next(); {
				hashes := counter.Occurrences(n)
				slots[i] = slices.Grow(slots[i], len(hashes))
				for _, hash := range hashes {
					slots[i] = append(slots[i], uint32(hash>>32))
				}
			}
		}
		return nil
	})
	if err != nil {
		return nil, err
	}

	total := 0
	for _, s := range slots {
		total += len(s)
	}
	// At least four slots for each occurrence, and 32 to a word of the table.
	size := min(max(bits.Len(uint(total))+2, 5), 32)
	table, shift := make([]uint64, 1<<(size-5)), 32-size
	for _, s := range slots {
		for _, slot := range s {
			slot >>= shift
			word, once := &table[slot/32], uint64(1)<<(slot%32*2)
			*word |= once | (*word&once)<<1
		}
	}
	may := make([]bool, len(texts))
	return may, parallel.For(ctx, threads, len(texts), func(_, i int) error {
		again := 0
		for _, slot := range slots[i] {
			slot >>= shift
			again += int(table[slot/32] >> (slot%32*2 + 1) & 1)
		}
		// Counting a shingle each time that it occurs only raises this share.
		may[i] = again > 0 && reaches(again, len(slots[i]), threshold)
		return nil
	})
}

func reaches(shared, of int, threshold float64) bool { return float64(shared)/float64(of) >= threshold }
