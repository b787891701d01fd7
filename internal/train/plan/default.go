package plan

import (
	"math"
	"slices"
)

// A row holds the default kernels for one kind of text. They are what
// cross-validation on training data of several kinds showed; docs/methods.md says
// why each is as it is.
type row struct {
	when func(Shape) bool
	// minDF is that of all the row's blends, so that they share their extraction.
	// From rareFrom bytes of text it is 2, unless the classes are small.
	minDF    [3]int
	rareFrom int64
	// rivals begin with the usual recipe. Held-out documents may choose another.
	rivals []rival
	// further is a costly step beyond the last rival. It is tried only if that one leads.
	further []rival
}

type rival struct {
	blend
	c float64
}

// classRows are for classes. The first that fits applies.
//
// Only long texts have rivals. What matters there is whether a word's repeats
// say more than its presence: they do for subjects, and not for authors or opinions.
var classRows = []row{
	unspacedRow,
	{
		when: func(s Shape) bool { return s.plenty() && s.Classes == 2 }, minDF: [3]int{2, 2, 2},
		rivals: []rival{
			{blend{orders: even, idf: 1, contrast: 0.5}, 3},
			{blend{orders: steep, idf: 1, contrast: 0.5, logCounts: true}, 3},
		},
		further: []rival{{blend{orders: steep, chars: 1, idf: 1, contrast: 0.5, logCounts: true}, 2}},
	},
	{
		when: Shape.plenty, minDF: [3]int{1, 2, 3},
		rivals: []rival{
			{blend{orders: falling, idf: 1, contrast: 0.5}, 3},
			{blend{orders: steep, idf: 1, contrast: 0.5, logCounts: true}, 3},
		},
		further: []rival{{blend{orders: steep, chars: 1, idf: 1, contrast: 0.5, logCounts: true}, 2}},
	},
	{
		when: Shape.long, minDF: [3]int{1, 1, 1},
		rivals: []rival{
			{blend{orders: falling, chars: 1, idf: 1, contrast: 0.25, logCounts: true}, 2},
			{blend{orders: steep, chars: 1, idf: 1, contrast: 0.5, logCounts: true}, 2},
			{blend{orders: falling, idf: 1, contrast: 0.5}, 4},
		},
	},
	{
		when: Shape.few, minDF: [3]int{1, 1, 1},
		rivals: []rival{{blend{orders: falling, chars: 1, idf: 1, contrast: 0.25, logCounts: true}, 2}},
	},
	{
		when: func(s Shape) bool { return s.Multi }, rareFrom: someText,
		rivals: []rival{{blend{orders: falling, chars: 2, contrast: 1}, multiC}},
	},
	{
		when: always, rareFrom: hugeText,
		rivals: []rival{{blend{orders: even, chars: 1, idf: 1, contrast: 0.25}, 1.5}},
	},
}

// valueRows are for a regression, whose contrast is between the documents above
// the mean and those below.
var valueRows = []row{
	unspacedRow,
	{
		when: Shape.plenty, minDF: [3]int{2, 2, 2},
		rivals: []rival{
			{blend{orders: even, idf: 1, contrast: 0.5}, 3},
			{blend{orders: steep, idf: 1, logCounts: true}, 3},
			{blend{orders: falling, idf: 1, contrast: 0.75}, 3},
		},
	},
	{
		when: func(s Shape) bool { return s.long() || s.few() }, minDF: [3]int{1, 1, 1},
		rivals: []rival{
			{blend{orders: falling, chars: 1, idf: 1, contrast: 0.25, logCounts: true}, 2},
			{blend{orders: steep, chars: 1, idf: 1, logCounts: true}, 2},
			{blend{orders: falling, chars: 1, idf: 1, contrast: 0.5, logCounts: true}, 2},
		},
	},
	{
		when: always, rareFrom: hugeText,
		rivals: []rival{
			{blend{orders: falling, chars: 1, idf: 1, contrast: 0.5}, 1.5},
			{blend{orders: steep, chars: 1, idf: 1, logCounts: true}, 1.5},
			{blend{orders: falling, chars: 1, idf: 1, contrast: 0.75}, 1.5},
		},
	},
}

var unspacedRow = row{
	when: func(s Shape) bool { return s.Unspaced }, rareFrom: hugeText,
	rivals: []rival{{blend{orders: [3]float64{1, 1, 0.125}, idf: 1.5, contrast: 0.5}, 2}},
}

func always(Shape) bool { return true }

// multiC takes the place of any row's C where a document may have several labels.
const multiC = 0.1

// textCandidates returns the rivals for text of a shape, and the step beyond them.
func textCandidates(s Shape) (rivals, further []Candidate) {
	rows := classRows
	if s.Regression {
		rows = valueRows
	}
	r := rows[slices.IndexFunc(rows, func(r row) bool { return r.when(s) })]
	if s.Bytes >= 2*hugeText { // characters would take several times as long
		r.further = nil
	}
	return r.candidates(r.rivals, s), r.candidates(r.further, s)
}

// candidates fits some of the row's rivals to the size and the balance of the data.
func (r row) candidates(rivals []rival, s Shape) (candidates []Candidate) {
	minDF := r.minDF
	if r.rareFrom > 0 && s.Bytes >= r.rareFrom && !s.few() {
		minDF = [3]int{2, 2, 2}
	}
	for n := 1; n < len(minDF) && !s.Unspaced; n++ {
		minDF[n] = int(math.Round(float64(minDF[n]) * s.abundance()))
	}
	for _, rival := range rivals {
		rival.minDF = minDF
		if s.Lopsided && s.long() { // contrast would lift the names in the few documents of a rare class
			rival.contrast = 0
		}
		if s.Multi {
			rival.c = multiC
		}
		candidates = append(candidates, Candidate{text: rival.blend, C: rival.c})
	}
	return candidates
}
