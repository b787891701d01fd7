package linear

import (
	"slices"

	"github.com/doccls/doccls/internal/base/simd"
)

const (
	// lift is how many times more often a telling feature occurs among a
	// machine's positives than among its negatives.
	lift = 6
	// postingsEach is how many postings a machine may read for each entry of its positives,
	// each of which counts for leastEntries or more.
	postingsEach, leastEntries = 16, 200
)

// A vocabulary is the features on which one machine has weights.
type vocabulary struct {
	features []ownFeature
	// frequent is the number of features, at the end, that are the fold's frequent ones.
	frequent     int
	frequentRows lists
	// places is room for a number for each feature of the fold. Between calls all are 0.
	places []uint32
}

// An ownFeature is one of a vocabulary.
type ownFeature struct {
	statistics
	id uint32
	// positives is the number of the machine's positives that hold it, and sum their Σ r · tf.
	positives uint32
	sum       float32
}

// takeAll makes the vocabulary every feature of the training documents.
func (v *vocabulary) takeAll(x *inverted) {
	v.features, v.frequent = v.features[:0], 0
	for id, s := range x.features {
		if s.df > 0 && s.square > 0 {
			v.features = append(v.features, ownFeature{statistics: s, id: uint32(id)})
		}
	}
}

// takeTelling makes the vocabulary the telling features of some positives, as far as the budget goes.
func (v *vocabulary) takeTelling(x *inverted, positives []int) {
	v.features, v.frequent = v.features[:0], 0
	entries := 0
	for p, first := range x.first {
		part := &x.parts[p]
		for _, i := range positives {
			for _, side := range part.sides() {
				ids, tf := part.row(side, x.train[i])
				v.count(uint32(first), ids, tf, x.factorsOf(i)[part.leaf])
				entries += len(ids)
			}
		}
	}
	for i := range v.features {
		f := &v.features[i]
		f.statistics, v.places[f.id] = x.features[f.id], 0
	}
	p, n := int64(len(positives)), int64(len(x.train)-len(positives))
	telling := slices.DeleteFunc(v.features, func(f ownFeature) bool {
		return f.square == 0 || int64(f.positives)*n < lift*int64(f.df-f.positives)*p
	})
	v.features = best(telling, postingsEach*max(entries, leastEntries*len(positives)))
}

// addFrequent adds the fold's frequent features.
func (v *vocabulary) addFrequent(x *inverted) {
	v.features = slices.DeleteFunc(v.features, func(f ownFeature) bool { return x.isFrequent(f.statistics) })
	features, rows := x.frequent()
	v.features, v.frequent, v.frequentRows = append(v.features, features...), len(features), rows
}

// count adds a positive's row in the part whose features begin at first.
func (v *vocabulary) count(first uint32, ids []uint32, tf []float32, r float32) {
	places := v.places[first:]
	simd.PrefetchEach(places, ids)
	for j, id := range ids {
		if places[id] == 0 {
			v.features = append(v.features, ownFeature{id: first + id})
			places[id] = uint32(len(v.features))
		}
		f := &v.features[places[id]-1]
		f.positives, f.sum = f.positives+1, f.sum+float32(r*tf[j])
	}
}

// best keeps the features of most worth, until their postings pass a budget.
func best(own []ownFeature, budget int) []ownFeature {
	// A feature adds to as many kernel values among the positives as they make pairs.
	// A word's n-grams are all worth the same, so a factor from 1 to 4 that is as good
	// as random makes the budget go to some of each word's, and not to all of one's.
	worth := func(f ownFeature) int {
		const steps = 32
		return grade(float32(f.positives)*float32(f.positives)/float32(f.df)) + int(f.id*0x9e3779b9/(1<<32/steps))
	}
	var postings grading
	for _, f := range own {
		postings[worth(f)] += int(f.df)
	}
	cut, left := postings.cut(budget)
	kept := own[:0]
	for _, f := range own {
		if g := worth(f); g > cut || g == cut && left > 0 {
			kept, left = append(kept, f), left-int(f.df)*simd.One[int](g == cut)
		}
	}
	return kept
}
