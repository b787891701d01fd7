package linear

import (
	"math"
	"slices"

	"github.com/doccls/doccls/internal/feature/grams"
)

// findDisputed returns the training documents that the kernel cannot tell from
// one with other labels. It goes by their fingerprints: a false match costs only time.
func (f *Fold) findDisputed(prints []uint64) (disputed []int) {
	first, contested := make(map[uint64]int, len(f.train)), make(map[uint64]bool)
	for i := range prints {
		other, seen := first[prints[i]]
		if !seen {
			first[prints[i]] = i
		} else if !slices.Equal(f.targets.Of[i], f.targets.Of[other]) {
			contested[prints[i]] = true
		}
	}
	for i, fingerprint := range prints {
		if contested[fingerprint] {
			disputed = append(disputed, i)
		}
	}
	return disputed
}

// fingerprint hashes each of a document's rows by its length and a few entries.
func (f *Fold) fingerprint(doc int) (hash uint64) {
	const samples = 8
	for p := range f.parts {
		part := &f.parts[p]
		if part.Single.Start[doc+1] > part.Single.Start[doc] {
			return ^uint64(doc) // it has a feature of its own
		}
		ids, tf := part.row(&part.Shared, doc)
		hash = grams.Mix(hash + uint64(len(ids)))
		for at := 0; at < len(ids); at += 1 + len(ids)/samples {
			hash = grams.Mix(hash ^ uint64(ids[at])<<32 ^ uint64(math.Float32bits(tf[at])))
		}
	}
	return hash
}
