package ngram

import (
	"cmp"
	"math/bits"
	"slices"
)

type occurrence struct {
	hash uint64
	doc  int
}

// A hashSorter sorts occurrences by hash, keeping equal ones in order. Hashes
// are uniform, so dealing by their top bits leaves little for insertion to do.
type hashSorter struct {
	next  []int
	dealt []occurrence
}

// sort takes a list whose hashes agree in their top skip bits.
func (s *hashSorter) sort(list []occurrence, skip int) {
	width := min(bits.Len(uint(len(list)))+1, 18)
	s.next = append(s.next[:0], make([]int, 1<<width+1)...)
	s.dealt = append(s.dealt[:0], list...)
	next := s.next
	for _, o := range list {
		next[o.hash<<skip>>(64-width)+1]++
	}
	for b := 1; b < len(next); b++ {
		next[b] += next[b-1]
	}
	for _, o := range s.dealt {
		b := o.hash << skip >> (64 - width)
		list[next[b]] = o
		next[b]++
	}
	moves := 0
	for i := 1; i < len(list); i++ {
		o, j := list[i], i
		for ; j > 0 && o.hash < list[j-1].hash; j-- {
			list[j] = list[j-1]
		}
		list[j] = o
		if moves += i - j; moves > 32*len(list) { // two common n-grams share a bucket
			slices.SortStableFunc(list, func(a, b occurrence) int { return cmp.Compare(a.hash, b.hash) })
			return
		}
	}
}
