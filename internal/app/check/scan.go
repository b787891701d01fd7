package check

import (
	"cmp"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"
	"gonum.org/v1/gonum/stat"

	"github.com/doccls/doccls/internal/model"
)

const (
	// No document counts as more than mostOdd, so that it takes many to make a group.
	mostOdd = 2
	// allowance is the mean oddness that a subject of a known class may have.
	allowance = 0.7
	// A scan grows so many groups, and moves the centre of each so many times.
	seeds, steps = 8, 4
	// A member is at least leastNear times as near the centre as the group's mean.
	leastNear = 0.25
	// leastGroup is the fewest members.
	leastGroup = 3
)

// oddness says how far each document lies below the sample's median, in about standard
// deviations: two parts by familiarity, and one by the log-odds of its confidence.
func oddness(sample []member) []float64 {
	odd, odds := make([]float64, len(sample)), make([]float64, len(sample))
	for i, m := range sample {
		p := min(max(m.Confidence, 0.01), 0.99)
		odd[i], odds[i] = m.Familiarity, math.Log(p/(1-p))
	}
	// Where most documents are new, or were trained on, their median is no usual familiarity.
	usual, usualOdds := min(max(median(odd), 1.6), 2.5), median(odds)
	spread := max(1, stat.PopStdDev(odds, nil))
	for i := range odd {
		odd[i] = min(max((2*(usual-odd[i])+(usualOdds-odds[i])/spread)/3, -mostOdd), mostOdd)
	}
	return odd
}

// gains returns what each document adds to a group's evidence. Copies are no separate
// witnesses, so m of them count as √m, or as half as many where they are a kind by themselves.
func gains(sample []member, odd []float64) []float64 {
	copies, gain := map[string]float64{}, make([]float64, len(sample))
	for _, m := range sample {
		copies[cmp.Or(m.Text, m.ID)]++
	}
	for i, m := range sample {
		gain[i] = (odd[i] - allowance) / min(2, math.Sqrt(copies[cmp.Or(m.Text, m.ID)]))
	}
	return gain
}

func median(values []float64) float64 { return slices.Sorted(slices.Values(values))[len(values)/2] }

// A cluster is a set of similar documents, the most typical first. Its evidence is
// Σ (oddness − allowance), which is in proportion to the log-likelihood ratio of a
// normal distribution whose mean is twice the allowance, against one whose mean is 0.
type cluster struct {
	members  []int
	evidence float64
}

// A scan looks for the clusters with the most evidence.
type scan struct {
	// similarity is 0 on its diagonal, so that no document is a member for its own oddness.
	similarity *mat.Dense
	mean       []float64 // of each row
	odd, gain  []float64
	taken      []bool
}

// clusters returns disjoint ones, with the most evidence first. Each starts as the
// oddest neighbourhood that is left.
func clusters(gram mat.Symmetric, sample []member) (found []cluster) {
	n, odd := len(sample), oddness(sample)
	s := scan{mat.DenseCopyOf(gram), make([]float64, n), odd, gains(sample, odd), make([]bool, n)}
	around, local := make([][]int, n), make([]float64, n)
	for i := range n {
		row := s.similarity.RawRowView(i)
		row[i] = 0
		s.mean[i], around[i], local[i] = stat.Mean(row, nil), []int{i}, odd[i]
		for _, j := range model.Top(row, max(leastGroup, n/25)) {
			if row[j] > 0 {
				around[i], local[i] = append(around[i], int(j)), local[i]+odd[j]
			}
		}
	}
	for range min(seeds, n) {
		start := slices.DeleteFunc(around[model.Best(local)], func(i int) bool { return s.taken[i] })
		c := cluster{members: start}
		for range steps {
			c = s.nearest(c.members)
		}
		for _, i := range slices.Concat(start, c.members) {
			local[i] = math.Inf(-1)
		}
		for _, i := range c.members {
			s.taken[i] = true
		}
		found = append(found, c)
	}
	slices.SortStableFunc(found, func(a, b cluster) int { return cmp.Compare(b.evidence, a.evidence) })
	return found
}

// nearest ranks the free documents by how much nearer they are to the odd members than
// to all documents, and returns the start of that order which has the most evidence, if any has.
func (s scan) nearest(members []int) (best cluster) {
	near, weights := make([]float64, len(s.odd)), make([]float64, len(s.odd))
	for _, i := range members {
		weights[i] = max(0, s.odd[i])
		floats.AddScaled(near, weights[i], s.similarity.RawRowView(i))
	}
	total := floats.Sum(weights)
	floats.AddScaled(near, -total, s.mean)
	var order []int
	for i, bar := 0, max(0, leastNear*floats.Dot(near, weights)); i < len(near); i++ {
		if !s.taken[i] && near[i]*total > bar {
			order = append(order, i)
		}
	}
	slices.SortStableFunc(order, func(a, b int) int { return cmp.Compare(near[b], near[a]) })
	evidence := 0.0
	for at, i := range order {
		if evidence += s.gain[i]; at+1 >= leastGroup && evidence > best.evidence {
			best = cluster{order[:at+1], evidence}
		}
	}
	return best
}
