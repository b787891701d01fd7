package ngram

import (
	"cmp"
	"slices"

	"github.com/RoaringBitmap/roaring/v2"
)

// A Vocabulary numbers a collection's n-grams 0, 1, 2, …, those in the most
// documents first. Roaring bitmaps pay only over such dense numbers.
type Vocabulary struct {
	ids map[uint64]uint32
}

// NewVocabulary returns the vocabulary of the vectors.
func NewVocabulary(vectors []Vector) *Vocabulary {
	ids := make(map[uint64]uint32)
	for _, v := range vectors {
		for _, h := range v.Hashes {
			ids[h]++
		}
	}
	type entry struct {
		hash uint64
		df   uint32
	}
	entries := make([]entry, 0, len(ids))
	for h, df := range ids {
		entries = append(entries, entry{h, df})
	}
	slices.SortFunc(entries, func(a, b entry) int {
		if a.df != b.df {
			return cmp.Compare(b.df, a.df)
		}
		return cmp.Compare(a.hash, b.hash)
	})
	for id, e := range entries {
		ids[e.hash] = uint32(id)
	}
	return &Vocabulary{ids}
}

// Len returns the number of n-grams.
func (v *Vocabulary) Len() int { return len(v.ids) }

// ID returns an n-gram's number, and whether it has one.
func (v *Vocabulary) ID(hash uint64) (uint32, bool) {
	id, ok := v.ids[hash]
	return id, ok
}

// Set returns the set of the vector's n-grams that are in the vocabulary.
func (v *Vocabulary) Set(vector Vector) Set {
	ids := make([]uint32, 0, len(vector.Hashes))
	for _, h := range vector.Hashes {
		if id, ok := v.ids[h]; ok {
			ids = append(ids, id)
		}
	}
	slices.Sort(ids)
	return Set{roaring.BitmapOf(ids...)}
}

// A Set is the n-grams that a document holds, without their counts. The zero
// Set is empty.
type Set struct {
	ids *roaring.Bitmap
}

// Len returns the number of n-grams.
func (s Set) Len() int {
	if s.ids == nil {
		return 0
	}
	return int(s.ids.GetCardinality())
}

// Dot returns the number of n-grams that two sets from one vocabulary share:
// the spectrum kernel with binary weights.
func (s Set) Dot(t Set) float64 {
	if s.ids == nil || t.ids == nil {
		return 0
	}
	return float64(s.ids.AndCardinality(t.ids))
}
