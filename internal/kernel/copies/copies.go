package copies

import (
	"cmp"
	"context"
	"slices"

	"github.com/doccls/doccls/internal/base/parallel"
	"github.com/doccls/doccls/internal/document"
)

// A Copy is a document that repeats another. Both are given by position.
type Copy struct {
	Doc, Of int
	// Similarity is the Jaccard index of their sets of word trigrams: how many
	// both hold, over how many either holds.
	Similarity float64
	// Exact says that their texts, or their numeric rows, are the same.
	Exact bool
}

// Found holds the repeats among some data, and between it and other data.
type Found struct {
	// Duplicates has each document of the data that repeats an earlier one.
	Duplicates []Copy
	// InOther has each document of the data that repeats one of the other data,
	// and InData each of the other data that repeats one of the data.
	InOther, InData []Copy
}

// Find finds every document whose similarity to another reaches the
// threshold, which is above 0 and at most 1. It names one original for each, an
// exact one if there is any, so its results grow with the documents and not with
// their pairs. An empty document repeats nothing. Other may be nil.
func Find(ctx context.Context, data, other []document.Document, threshold float64, threads int) (Found, error) {
	threads = parallel.Threads(threads)
	x := &index{threshold: threshold, split: len(data)}
	texts := x.group(data, other)
	if err := x.post(ctx, texts, threads); err != nil {
		return Found{}, err
	}
	all := len(x.groupOf)
	// find matches the documents from first to end, each within the range that among gives.
	var err error
	find := func(first, end int, among func(doc int) (lo, hi int)) []Copy {
		found := make([]Copy, end-first)
		err = cmp.Or(err, parallel.For(ctx, threads, len(found), func(_, i int) error {
			lo, hi := among(first + i)
			found[i] = x.match(first+i, lo, hi)
			found[i].Doc, found[i].Of = i, found[i].Of-lo
			return nil
		}))
		return slices.Clone(slices.DeleteFunc(found, func(c Copy) bool { return c.Similarity == 0 }))
	}
	c := Found{
		Duplicates: find(0, x.split, func(doc int) (int, int) { return 0, doc }),
		InOther:    find(0, x.split, func(int) (int, int) { return x.split, all }),
		InData:     find(x.split, all, func(int) (int, int) { return 0, x.split }),
	}
	return c, err
}
