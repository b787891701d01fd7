package train

import (
	"slices"

	"github.com/doccls/doccls/internal/train/problem"
)

// strata groups exact copies, and lists the groups by the rarest class of
// their first document, in the order of docs.
func (d *Dataset) strata(docs []int) [][][]int {
	originals, counts := d.originals(), d.Counts(docs)
	strata := make([][][]int, len(d.Labels)+1)
	type place struct{ stratum, group int }
	places := make(map[int]place, len(docs))
	for i, doc := range docs {
		if p, ok := places[originals[doc]]; ok {
			strata[p.stratum][p.group] = append(strata[p.stratum][p.group], doc)
			continue
		}
		rarest := len(d.Labels) // for documents with no label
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

// Folds deals the documents into k folds at random, each class evenly and exact
// copies together. It returns each fold's documents in ascending order.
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

// runs cuts each class into k runs of consecutive documents. Neighbours often
// share a date, a thread or an author, which new documents will not; a random
// split rewards a kernel for recognising those.
func (d *Dataset) runs(docs []int, k int) [][]int {
	folds := make([][]int, k)
	for c, groups := range d.strata(docs) {
		for g, group := range groups {
			fold := (g*k/len(groups) + c) % k
			folds[fold] = append(folds[fold], group...)
		}
	}
	for _, fold := range folds {
		slices.Sort(fold)
	}
	return folds
}

// HoldOut sets aside about a share of each class at random, exact copies
// together, but never a whole class. Both results ascend. For one seed, a
// larger share holds out all that a smaller one does.
func (d *Dataset) HoldOut(docs []int, share float64, seed uint64) (train, held []int) {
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
	return train, held
}

// around returns the documents outside a fold, and those in it. A document
// changes sides if its class would otherwise have nothing to train on.
func (d *Dataset) around(docs, fold []int) (train, test []int) {
	all, inside := d.Counts(docs), d.Counts(fold)
	held := make([]bool, len(d.docs))
	for _, doc := range fold {
		held[doc] = !slices.ContainsFunc(d.Targets.Of[doc], func(c int32) bool { return inside[c] == all[c] })
	}
	for _, doc := range docs {
		if held[doc] {
			test = append(test, doc)
		} else {
			train = append(train, doc)
		}
	}
	return train, test
}
