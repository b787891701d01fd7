package metrics

import (
	"slices"
	"sort"
)

// DefaultMaxScores bounds a Ranking's memory at some 200 MB.
const DefaultMaxScores = 20_000_000

// Cutoffs are the numbers of best labels at which precision and recall are taken.
var Cutoffs = [3]int{1, 3, 5}

// A Separation says how well a label's confidence ranks the documents that have
// it above those that do not.
type Separation struct {
	// ROCAUC is the chance that a document with the label outranks one without.
	// A tie counts half.
	ROCAUC float64
	// AveragePrecision is the mean, over the documents with the label, of the
	// precision among all that rank as high or higher.
	AveragePrecision float64
}

// AtK scores each document's K most probable labels, pooled over the documents.
type AtK struct {
	K int
	// Precision is the true labels among them over K a document, and Recall the
	// same over all true labels.
	Precision, Recall float64
}

// A Ranking collects each document's confidence in every class. Its results do
// not depend on the order of the documents.
type Ranking struct {
	documents, truths int
	hits              [len(Cutoffs)]int
	classes           []scores
	maxScores         int
}

// scores are one class's confidences, for the documents with it and without.
type scores struct{ with, without []float64 }

// NewRanking returns a Ranking that keeps at most maxScores confidences. Past
// that it forgets them all, and has no Separations.
func NewRanking(classes, maxScores int) *Ranking {
	return &Ranking{classes: make([]scores, classes), maxScores: maxScores}
}

// Add counts a document. truth has its classes in ascending order, and unknown
// is the number of its labels that are no class. With a nil confidence the
// document has no best labels, and counts as 0 for every class.
func (r *Ranking) Add(truth []int32, unknown int, confidence []float64) {
	r.documents++
	r.truths += len(truth) + unknown
	if confidence != nil {
		r.addHits(truth, confidence)
	}
	if r.Overflowed() {
		clear(r.classes)
		return
	}
	for class := range r.classes {
		s, p := &r.classes[class], 0.0
		if confidence != nil {
			p = confidence[class]
		}
		if len(truth) > 0 && int(truth[0]) == class {
			s.with, truth = append(s.with, p), truth[1:]
		} else {
			s.without = append(s.without, p)
		}
	}
}

// addHits finds the place of each true class. Of equals, the first class leads.
func (r *Ranking) addHits(truth []int32, confidence []float64) {
	for _, class := range truth {
		ahead := 0
		for other, p := range confidence {
			if p > confidence[class] || p == confidence[class] && other < int(class) {
				ahead++
			}
		}
		for i, k := range Cutoffs {
			if ahead < k {
				r.hits[i]++
			}
		}
	}
}

// At returns the scores at each of the Cutoffs.
func (r *Ranking) At() (at [len(Cutoffs)]AtK) {
	for i, k := range Cutoffs {
		at[i] = AtK{k, ratio(r.hits[i], k*r.documents), ratio(r.hits[i], r.truths)}
	}
	return at
}

// Overflowed reports whether there were too many scores to keep.
func (r *Ranking) Overflowed() bool { return r.documents*len(r.classes) > r.maxScores }

// Separations returns each class's, and the model's: of two classes that of the
// second, and of more the mean. One is nil if all documents or none have its
// class, or if the Ranking Overflowed.
func (r *Ranking) Separations() (each []*Separation, overall *Separation) {
	each = make([]*Separation, len(r.classes))
	var sum Separation
	n := 0.0
	for class, s := range r.classes {
		if len(s.with) == 0 || len(s.without) == 0 {
			continue
		}
		one := s.separation()
		each[class] = &one
		sum.ROCAUC += one.ROCAUC
		sum.AveragePrecision += one.AveragePrecision
		n++
	}
	switch {
	case len(each) == 2:
		return each, each[1]
	case n == 0:
		return each, nil
	}
	return each, &Separation{sum.ROCAUC / n, sum.AveragePrecision / n}
}

// separation sorts only the documents with the class, which are few where
// classes are many, and counts the others into the gaps between them.
func (s scores) separation() Separation {
	slices.Sort(s.with)
	levels := slices.Compact(slices.Clone(s.with))
	// reach[i] counts the others from levels[i] up to the next, and tied[i] those just at it.
	reach, tied := make([]int, len(levels)), make([]int, len(levels))
	for _, p := range s.without {
		i, found := slices.BinarySearch(levels, p)
		if found {
			reach[i]++
			tied[i]++
		} else if i > 0 {
			reach[i-1]++
		}
	}
	var wins, precisions float64
	right, wrong := 0, 0 // at the level or above
	for i, level := range slices.Backward(levels) {
		here := len(s.with) - sort.SearchFloat64s(s.with, level) - right
		right, wrong = right+here, wrong+reach[i]
		wins += float64(float64(here) * (float64(len(s.without)-wrong) + float64(tied[i])/2))
		precisions += float64(float64(here) * ratio(right, right+wrong))
	}
	return Separation{wins / float64(right) / float64(len(s.without)), precisions / float64(right)}
}
