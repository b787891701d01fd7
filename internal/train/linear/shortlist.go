package linear

import (
	"math"
	"math/rand/v2"
	"slices"

	"github.com/doccls/doccls/internal/base/simd"
	"github.com/doccls/doccls/internal/kernel/expr"
	"github.com/doccls/doccls/internal/train/problem"
)

// shortlistSize returns how many documents go with so many positives: the
// negatives that are near them, and all together.
//
// Where classes exclude each other, a wrong claim by any one of thousands of
// machines loses the document, so each needs to have seen more.
func shortlistSize(positives int, multi bool) (near, all int) {
	near, random := 400+24*positives, 64+8*positives
	if multi {
		near, random = 200+8*positives, 64+positives
	}
	return near, positives + near + random
}

// SuitsShortlists reports whether shortlists would pay for a kernel that has been
// indexed, given the classes of all the corpus's documents. The answer holds for
// every fold, so that held-out documents judge the same method as makes the model.
func (c *Corpus) SuitsShortlists(form *expr.Form, t problem.Targets) bool {
	// A document costs about dearer times as much on a shortlist as in a block's lane.
	const dearer = 4
	if !t.Many() || !form.Counts() {
		return false
	}
	listed := 0
	for _, positives := range t.Members() {
		_, all := shortlistSize(len(positives), t.Multi)
		listed += min(len(c.docs), all)
	}
	return dearer*listed <= t.Classes*len(c.docs) && c.sparse(form)
}

// sparse reports whether enough of the entries are those of features that few
// documents hold. Short n-grams of a small alphabet are in all, and none is telling.
func (c *Corpus) sparse(form *expr.Form) bool {
	const few, enough = 16, 4 // one in so many
	c.mu.Lock()
	defer c.mu.Unlock()
	rare, all := 0, 0
	for _, t := range expr.Tables(form.Leaves) {
		for _, df := range c.tables[keyOf(t)].DF {
			rare, all = rare+int(df)*simd.One[int](few*int(df) <= len(c.docs)), all+int(df)
		}
	}
	return enough*rare >= all
}

// A grading ranks numbers that are not negative in linear time, to within a few
// percent. It holds an amount for each grade.
type grading [1 << 12]int

// grade has 16 steps to each doubling.
func grade(x float32) int { return int(math.Float32bits(x)>>19) % len(grading{}) }

// topOfGrade returns the least number above a grade.
func topOfGrade(g int) float64 { return float64(math.Float32frombits(uint32(g+1) << 19)) }

// cut returns the highest grade that does not fit in room with all above it, or
// else 0, and the room that those above leave.
func (g *grading) cut(room int) (at, left int) {
	for at = len(g) - 1; at > 0 && g[at] <= room; at-- {
		room -= g[at]
	}
	return at, room
}

// A shortlist is the documents of one machine, by their position in train.
type shortlist struct {
	docs []int
	// rows holds, by training document, its place in docs plus 1, or else 0.
	rows []uint32
	// likeness is by training document, and touched lists those that have any.
	likeness []float32
	touched  []uint32
}

func newShortlist(documents int) shortlist {
	return shortlist{rows: make([]uint32, documents), likeness: make([]float32, documents)}
}

// reset leaves only the positives on the list.
func (l *shortlist) reset(positives []int) {
	for _, i := range l.docs {
		l.rows[i] = 0
	}
	l.docs = l.docs[:0]
	for _, i := range positives {
		l.add(i)
	}
}

// add lists a document, unless it is listed.
func (l *shortlist) add(i int) {
	if l.rows[i] == 0 {
		l.docs = append(l.docs, i)
		l.rows[i] = uint32(len(l.docs))
	}
}

// appendListed appends the postings of listed documents to dst, each with its row.
func (l *shortlist) appendListed(dst, postings []cell) []cell {
	n, rows := len(dst), l.rows
	dst = slices.Grow(dst, len(postings))[:n+len(postings)]
	for _, p := range postings {
		row := rows[p.at]
		dst[n] = cell{row, p.value}
		n += simd.One[int](row != 0)
	}
	return dst[:n]
}

// compare adds a feature, with its weight, to the likeness of the documents that hold it.
func (l *shortlist) compare(postings []cell, weight float32) {
	n, likeness := len(l.touched), l.likeness
	touched := slices.Grow(l.touched, len(postings))[:n+len(postings)]
	for _, p := range postings {
		before := likeness[p.at]
		touched[n] = p.at
		n += simd.One[int](math.Float32bits(before) == 0)
		likeness[p.at] = before + float32(weight*p.value)
	}
	l.touched = touched[:n]
}

// addNearest lists about n other documents by their likeness, and forgets it.
//
// Three quarters are those with the most. But all of these may share one of the
// class's words, and the machine would never learn that another is not enough by
// itself. So the last quarter is a sample of the rest, by likeness squared.
func (l *shortlist) addNearest(n int) {
	for _, i := range l.docs {
		l.likeness[i] = 0
	}
	var counts grading
	for _, i := range l.touched {
		counts[grade(l.likeness[i])]++
	}
	cut, left := counts.cut(n - n/4)
	rest := 0.0
	for g, count := range counts[:cut+1] {
		rest += float64(float64(count) * topOfGrade(g) * topOfGrade(g))
	}
	gap, passed := rest/float64(n/4+left), 0.0
	for _, i := range l.touched {
		likeness := l.likeness[i]
		l.likeness[i] = 0
		if grade(likeness) > cut {
			l.add(int(i))
			continue
		}
		passed += float64(float64(likeness) * float64(likeness))
		if passed > gap {
			l.add(int(i))
			passed -= gap
		}
	}
	l.touched = l.touched[:0]
}

// fill lists documents at random until there are so many.
func (l *shortlist) fill(size int, random *rand.Rand) {
	for len(l.docs) < size {
		l.add(random.IntN(len(l.rows)))
	}
}
