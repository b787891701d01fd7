package train

import (
	"iter"
	"slices"

	"github.com/doccls/doccls/internal/train/plan"
	"github.com/doccls/doccls/internal/train/problem"
)

// A Split is documents to train on, and others to test on. Both ascend.
type Split struct{ Train, Test []int }

// strata lists the groups by the rarest class of
// their first document, in the order of docs.
func (d *Dataset) strata(docs []int) [][][]int {
	originals, counts := d.originals(), d.Counts(docs)
	strata := make([][][]int, d.Targets.Classes+1)
	type place struct{ stratum, group int }
	places := make(map[int]place, len(docs))
	for i, doc := range docs {
		if p, ok := places[originals[doc]]; ok {
			strata[p.stratum][p.group] = append(strata[p.stratum][p.group], doc)
			continue
		}
		rarest := d.Targets.Classes // for documents with no label
		for j, c := range d.Targets.Of[doc] {
			if j == 0 || counts[c] < counts[rarest] {
				rarest = int(c)
			}
		}
		places[originals[doc]] = place{rarest, len(strata[rarest])}
		strata[rarest] = append(strata[rarest], docs[i:i+1:i+1])
	}
	return strata
}

// Folds deals the documents into k folds at random, each class evenly and each
// group together. It returns each fold's documents in ascending order.
func (d *Dataset) Folds(docs []int, k int, seed uint64) [][]int {
	folds, next := make([][]int, k), 0
	for c, groups := range d.strata(docs) {
		for _, g := range problem.NewOrder(len(groups), seed+uint64(c)<<32).Next() {
			folds[next%k] = append(folds[next%k], groups[g]...)
			next++
		}
	}
	for _, fold := range folds {
		slices.Sort(fold)
	}
	return folds
}

// longestRun is enough to keep a thread together, and too little to hold all that
// a class has from one source.
const longestRun = 20

// runs cuts each class into runs of consecutive documents, and deals them to k
// folds in turn. Neighbours often share a date, a thread or an author, which new
// documents will not; a random split rewards a kernel for recognising those.
//
// The runs are short, and in step from class to class. Where data was joined from
// several sources, a fold that took one class of a source and left its others
// would be answered by the source, and so worse than by chance.
func (d *Dataset) runs(docs []int, k int) [][]int {
	folds, strata := make([][]int, k), d.strata(docs)
	if slices.ContainsFunc(strata, d.sortedByTarget) { // a run would be a range that training lacks
		return d.Folds(docs, k, 0)
	}
	for c, groups := range strata {
		rounds, first := (len(groups)-1)/(k*longestRun)+1, 0
		if len(groups) < k { // Such classes would all miss the same folds.
			first = c
		}
		for g, group := range groups {
			fold := (first + g*k*rounds/len(groups)) % k
			folds[fold] = append(folds[fold], group...)
		}
	}
	for _, fold := range folds {
		slices.Sort(fold)
	}
	return folds
}

// HoldOut sets aside about a share of each class at random, each group
// together, but never a whole class. For one seed, a
// larger share holds out all that a smaller one does.
func (d *Dataset) HoldOut(docs []int, share float64, seed uint64) Split {
	var train, held []int
	for c, groups := range d.strata(docs) {
		// Each class rounds at a different point, so that the total comes out right.
		offset := float64(uint32(c+1)*0x9e3779b9) / (1 << 32)
		n := min(int(float64(share*float64(len(groups)))+offset), len(groups)-1)
		for i, g := range problem.NewOrder(len(groups), seed+uint64(c)<<32).Next() {
			if i < n {
				held = append(held, groups[g]...)
			} else {
				train = append(train, groups[g]...)
			}
		}
	}
	slices.Sort(train)
	slices.Sort(held)
	return Split{train, held}
}

// Leaving returns the split that tests on a fold, and trains on the rest of docs.
func (d *Dataset) Leaving(docs, fold []int) Split {
	held := make([]bool, len(d.docs))
	for _, doc := range fold {
		held[doc] = true
	}
	return Split{slices.DeleteFunc(slices.Clone(docs), func(doc int) bool { return held[doc] }), fold}
}

// Around is Leaving, but a document stays in training if it is a class line, or
// if its class would otherwise have nothing to train on.
func (d *Dataset) Around(docs, fold []int) Split {
	first, _ := slices.BinarySearch(fold, d.named)
	return d.Leaving(docs, d.task.testable(d, docs, fold[first:]))
}

// Usable reports whether both sides hold documents.
func (s Split) Usable() bool { return len(s.Train) > 0 && len(s.Test) > 0 }

const (
	// A held-out part is a fifth of the documents, or about mostHeld if that is fewer.
	leastFolds, mostHeld = 5, 5000
	// Data is small, and all of it is scored, up to mostHeld documents and smallText bytes.
	smallText = 16 << 20
	// Below tinyData documents a fifth is much to lose, and there are up to tinyFolds folds.
	tinyData, tinyFolds = 200, 10
)

func foldsOf(documents int) int { return max(leastFolds, documents/mostHeld) }

// calibrationSplits holds out one fold after another, until they are enough to
// calibrate on, and hold atLeast answers. Where many are needed they are [Dataset.runs], which take no seed.
// Otherwise they are dealt at random, since a single run is no fair sample.
func (d *Dataset) calibrationSplits(p plan.Plan, docs []int, atLeast int) []Split {
	enough := max(atLeast, d.task.wanted(d, p, docs))
	k := foldsOf(len(docs))
	// Where it can, a fold takes one document of each class, so that none is
	// trained on fewer than the others for being tested.
	switch each := len(docs) / d.Targets.Classes; {
	case p.Form == nil:
	case 2 <= each && each < leastFolds && len(docs) <= mostHeld && d.Targets.Machines() > 1 && !d.census.Shape().Multi:
		k = each
	case len(docs) < tinyData:
		k = min(max(k, each), tinyFolds)
	}
	var folds [][]int
	if enough >= len(docs) || atLeast > plan.UsualAnswers {
		folds = d.runs(docs, k)
	} else {
		folds = d.Folds(docs, k, p.Settings.Seed)
	}
	splits := firstSplits(d.crossValidation(docs, folds), enough)
	for i, s := range splits {
		splits[i] = d.affordable(p, s, len(docs))
	}
	return splits
}

// affordable thins out the training side of a split of so many documents, if the plan's cost is quadratic.
func (d *Dataset) affordable(p plan.Plan, s Split, docs int) Split {
	if most := max(2000, docs/3); p.Form == nil && len(s.Train) > most {
		s.Train = d.HoldOut(s.Train, 1-float64(most)/float64(len(s.Train)), p.Settings.Seed).Train
	}
	return s
}

// crossValidation yields the splits that test on each fold in turn.
func (d *Dataset) crossValidation(docs []int, folds [][]int) iter.Seq[Split] {
	return func(yield func(Split) bool) {
		for _, fold := range folds {
			s := d.Around(docs, fold)
			if s.Usable() && !yield(s) {
				return
			}
		}
	}
}

// firstSplits returns as many splits as it takes to test so many documents, or all.
func firstSplits(splits iter.Seq[Split], documents int) (first []Split) {
	for s := range splits {
		first, documents = append(first, s), documents-len(s.Test)
		if documents <= 0 {
			break
		}
	}
	return first
}

// sortedByTarget reports whether a regression's targets rise or fall along the groups.
func (d *Dataset) sortedByTarget(groups [][]int) bool {
	rises, falls := false, false
	for g := 1; g < len(groups) && d.Targets.Values != nil; g++ {
		step := d.Targets.Values[groups[g][0]] - d.Targets.Values[groups[g-1][0]]
		rises, falls = rises || step > 0, falls || step < 0
	}
	return rises != falls
}
