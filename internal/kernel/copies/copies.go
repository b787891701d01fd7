package copies

import (
	"cmp"
	"context"
	"fmt"
	"slices"

	"github.com/RoaringBitmap/roaring/v2"

	"github.com/doccls/doccls/corpora"
	"github.com/doccls/doccls/internal/base/parallel"
	"github.com/doccls/doccls/ngram"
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
func Find(ctx context.Context, data, other []corpora.Document, threshold float64, threads int) (Found, error) {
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

// An index finds similar documents by prefix filtering. With shingles ordered
// from rare to common, two sets that reach a similarity of t share one of the
// first ⌊(1−t)n⌋ + 1 of each, where n is that set's size. Only those are
// posted, and rare shingles have short posting lists.
//
// Documents are numbered through the data and then the other data.
type index struct {
	threshold float64
	split     int      // the number of the other data's first document
	groupOf   []*group // nil for an empty document
	groups    []*group
	postings  map[uint32]*roaring.Bitmap
}

// A group is the documents that are exactly alike.
type group struct {
	docs   []int // ascending
	set    ngram.Set
	prefix []uint32 // rarest first; nil if no other group can be similar
}

// group puts like documents together, and returns each group's text.
func (x *index) group(data, other []corpora.Document) (texts []string) {
	type content struct{ text, vector string }
	known := make(map[content]*group, len(data)+len(other))
	for _, docs := range [][]corpora.Document{data, other} {
		for _, d := range docs {
			key := content{text: d.Text}
			if len(d.Vector) > 0 {
				key.vector = fmt.Sprint(d.Vector)
			}
			g := known[key]
			if g == nil && key != (content{}) {
				g = new(group)
				known[key], x.groups, texts = g, append(x.groups, g), append(texts, d.Text)
			}
			if g != nil {
				g.docs = append(g.docs, len(x.groupOf))
			}
			x.groupOf = append(x.groupOf, g)
		}
	}
	return texts
}

// post fills the index with the groups that may be similar to another.
func (x *index) post(ctx context.Context, texts []string, threads int) error {
	may, err := mayResemble(ctx, texts, x.threshold, threads)
	if err != nil {
		return err
	}
	var kept []int
	for i := range may {
		if may[i] {
			kept = append(kept, i)
		}
	}
	vectors := make([]ngram.Vector, len(kept))
	if err := parallel.For(ctx, threads, len(kept), func(_, i int) error {
		vectors[i] = shingles(texts[kept[i]])
		return nil
	}); err != nil {
		return err
	}
	vocabulary := ngram.NewVocabulary(vectors)
	if err := parallel.For(ctx, threads, len(kept), func(_, i int) error {
		g, n := x.groups[kept[i]], len(vectors[i].Hashes)
		ids := make([]uint32, n)
		for j, hash := range vectors[i].Hashes {
			ids[j], _ = vocabulary.ID(hash)
		}
		slices.Sort(ids)
		slices.Reverse(ids) // A vocabulary numbers the common ones first.
		length := 1
		for length < n && reaches(n-length, n, x.threshold) {
			length++
		}
		g.set, g.prefix = vocabulary.Set(vectors[i]), slices.Clone(ids[:length])
		return nil
	}); err != nil {
		return err
	}
	x.postings = map[uint32]*roaring.Bitmap{}
	for _, g := range x.groups {
		for _, id := range g.prefix {
			if x.postings[id] == nil {
				x.postings[id] = roaring.New()
			}
			// A group's first document on each side stands for the rest.
			for _, side := range []int{0, x.split} {
				if doc, ok := g.firstFrom(side); ok {
					x.postings[id].Add(uint32(doc))
				}
			}
		}
	}
	return nil
}

func (g *group) firstFrom(lo int) (doc int, ok bool) {
	if i, _ := slices.BinarySearch(g.docs, lo); i < len(g.docs) {
		return g.docs[i], true
	}
	return 0, false
}

// match returns an original of doc in [lo, hi), a range that starts a side and
// leaves doc out. The similarity is 0 if there is none.
func (x *index) match(doc, lo, hi int) Copy {
	g := x.groupOf[doc]
	if g == nil {
		return Copy{}
	}
	if of, ok := g.firstFrom(lo); ok && of < hi {
		return Copy{Of: of, Similarity: 1, Exact: true}
	}
	var tried roaring.Bitmap
	size := g.set.Len()
	for _, id := range g.prefix {
		list := x.postings[id].Iterator()
		for list.AdvanceIfNeeded(uint32(lo)); list.HasNext() && int(list.PeekNext()) < hi; {
			of := list.Next()
			set := x.groupOf[of].set
			if !tried.CheckedAdd(of) || !reaches(min(size, set.Len()), max(size, set.Len()), x.threshold) {
				continue
			}
			shared := int(g.set.Dot(set))
			if either := size + set.Len() - shared; reaches(shared, either, x.threshold) {
				return Copy{Of: int(of), Similarity: float64(shared) / float64(either)}
			}
		}
	}
	return Copy{}
}
