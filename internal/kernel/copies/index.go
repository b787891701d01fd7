package copies

import (
	"context"
	"fmt"
	"math/bits"
	"slices"
	"sync/atomic"

	"github.com/RoaringBitmap/roaring/v2"

	"github.com/doccls/doccls/internal/base/parallel"
	"github.com/doccls/doccls/internal/document"
	"github.com/doccls/doccls/ngram"
)

// An index finds similar documents by prefix filtering. With shingles ordered
// from rare to common, two sets that reach a similarity of t share one of the
// first ⌊(1−t)n⌋ + 1 of each, where n is that set's size. Only those are
// posted, and rare shingles have short posting lists.
//
// Documents that share a form have long ones. So a list is kept in parts, each
// of sets with the same size and the same number of shingles still to come,
// which bounds the similarity of the whole part. A sketch then rules
// out most pairs that are left.
//
// Documents are numbered through the data and then the other data.
type index struct {
	threshold float64
	split     int      // the number of the other data's first document
	groupOf   []*group // nil for an empty document
	groups    []*group
	postings  map[uint32][]part
	// compared counts the pairs whose sets were intersected.
	compared atomic.Int64
}

// A part lists, in ascending order, the documents of one size in which a shingle
// has one place.
type part struct {
	size, place int
	docs        []int32
}

// A sketch has a bit flipped for each shingle of a set. What two sets share
// cancels, so they differ in at least as many shingles as their sketches in bits.
type sketch [8]uint64

func sketchOf(hashes []uint64) (s sketch) {
	for _, hash := range hashes {
		s[hash>>61] ^= 1 << (hash >> 55 % 64)
	}
	return s
}

func (s *sketch) distance(other *sketch) (n int) {
	for i, word := range s {
		n += bits.OnesCount64(word ^ other[i])
	}
	return n
}

// A group is the documents that are exactly alike.
type group struct {
	docs   []int // ascending
	set    ngram.Set
	sketch sketch
	prefix []uint32 // rarest first; nil if no other group can be similar
}

// group puts like documents together, and returns each group's text.
func (x *index) group(data, other []document.Document) (texts []string) {
	type content struct{ text, vector string }
	known := make(map[content]*group, len(data)+len(other))
	for _, docs := range [][]document.Document{data, other} {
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
		g.sketch = sketchOf(vectors[i].Hashes)
		return nil
	}); err != nil {
		return err
	}
	x.list()
	return nil
}

// list posts the prefixes. A group's first document on each side stands for the rest.
func (x *index) list() {
	type key struct {
		shingle     uint32
		size, place int
	}
	parts := map[key]int{}
	x.postings = map[uint32][]part{}
	for doc, g := range x.groupOf {
		if g == nil {
			continue
		}
		if first, _ := g.firstFrom(x.split); doc != g.docs[0] && doc != first {
			continue
		}
		size := g.set.Len()
		for place, id := range g.prefix {
			at, known := parts[key{id, size, place}]
			if !known {
				at = len(x.postings[id])
				parts[key{id, size, place}], x.postings[id] = at, append(x.postings[id], part{size: size, place: place})
			}
			p := &x.postings[id][at]
			p.docs = append(p.docs, int32(doc))
		}
	}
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
	for place, id := range g.prefix {
		earliest := Copy{Of: hi}
		for _, p := range x.postings[id] {
			// A pair is met first at the rarest shingle that it shares.
			most := min(size-place, p.size-p.place)
			if !reaches(most, size+p.size-most, x.threshold) {
				continue
			}
			first, _ := slices.BinarySearch(p.docs, int32(lo))
			for _, of := range p.docs[first:] {
				if int(of) >= earliest.Of {
					break
				}
				other := x.groupOf[of]
				most := (size + p.size - g.sketch.distance(&other.sketch)) / 2
				if !reaches(most, size+p.size-most, x.threshold) || !tried.CheckedAdd(uint32(of)) {
					continue
				}
				x.compared.Add(1)
				shared := int(g.set.Dot(other.set))
				if either := size + p.size - shared; reaches(shared, either, x.threshold) {
					earliest = Copy{Of: int(of), Similarity: float64(shared) / float64(either)}
				}
			}
		}
		if earliest.Of < hi {
			return earliest
		}
	}
	return Copy{}
}
