package weigh

import (
	"iter"
	"math"

	"github.com/doccls/doccls/internal/base/alloc"
	"github.com/doccls/doccls/internal/base/simd"
)

// Counts tell how many training documents hold each n-gram of a table, in which
// they are numbered from 0.
type Counts interface {
	// DF returns each n-gram's number of documents.
	DF() []uint32
	// Class yields the n-grams of a class's documents, in blocks of any size.
	// It is called only for a weighting with contrast.
	Class(c int) iter.Seq[Block]
}

// A Block says that the n-gram IDs[i] is in Documents[i] more documents. Where
// Documents is nil, as in the row of one document, it is in one more.
type Block struct{ IDs, Documents []uint32 }

func (b *Block) documents(i int) uint32 {
	if b.Documents == nil {
		return 1
	}
	return b.Documents[i]
}

// addTo adds the block to each n-gram's number of documents.
func (b *Block) addTo(counts []uint32) {
	simd.PrefetchEach(counts, b.IDs)
	for i, id := range b.IDs {
		counts[id] += b.documents(i)
	}
}

// Training is the size of the training data.
type Training struct{ Documents, Classes int }

// A Fit is a weighting with what it needs to know of the training data as a whole.
type Fit struct {
	weighting Weighting
	documents int
	// worth is what one document of each class counts for, so that all classes
	// seem to hold as much text. present is the number of classes with any.
	worth   []float64
	present int
}

// Fit balances the classes over all the tables that share the weighting.
func (w Weighting) Fit(training Training, tables ...Counts) *Fit {
	f := &Fit{weighting: w, documents: training.Documents}
	if w.Contrast == 0 {
		return f
	}
	text := make([]int, training.Classes)
	for _, table := range tables {
		addText(text, table, w.MinDF)
	}
	total := 0
	for _, n := range text {
		total += n
		f.present += min(n, 1)
	}
	f.worth = make([]float64, len(text))
	for c, n := range text {
		if n > 0 {
			f.worth[c] = float64(total) / float64(f.present) / float64(n)
		}
	}
	return f
}

// addText adds to each class's text: the sum, over its documents, of the
// distinct n-grams that min_df keeps.
func addText(text []int, table Counts, minDF int) {
	// A bit for each n-gram stays in the cache, where df would not.
	df := table.DF()
	dropped, some := make([]uint64, len(df)/64+1), uint64(0)
	for id, n := range df {
		bit := simd.One[uint64](n > 0) & simd.One[uint64](int(n) < minDF)
		dropped[id/64] |= bit << (id % 64)
		some |= bit
	}
	for c := range text {
		for block := range table.Class(c) {
			if some == 0 && block.Documents == nil {
				text[c] += len(block.IDs)
				continue
			}
			kept := 0
			for i, id := range block.IDs {
				kept += int(block.documents(i)) * int(^dropped[id/64]>>(id%64)&1)
			}
			text[c] += kept
		}
	}
}

// Factors yields the number and the factor of each n-gram in one of the tables.
func (f *Fit) Factors(table Counts) iter.Seq2[int, float64] {
	return func(yield func(int, float64) bool) {
		var spreads []spread
		if f.weighting.Contrast != 0 {
			spreads = f.spreads(table)
		}
		recent := new(memo)
		for id, df := range table.DF() {
			var s spread
			if spreads != nil {
				s = spreads[id]
			}
			if !yield(id, recent.factor(f, df, s)) {
				return
			}
		}
	}
}

// spreads takes one class at a time, so that its memory does not grow with the classes.
func (f *Fit) spreads(table Counts) []spread {
	spreads, counts := alloc.Make[spread](len(table.DF())), alloc.Make[uint32](len(table.DF()))
	for c, worth := range f.worth {
		entries := 0
		for block := range table.Class(c) {
			block.addTo(counts)
			entries += len(block.IDs)
		}
		// An n-gram that is taken in order costs about a quarter of one that is not.
		if 4*entries >= len(counts) {
			for id := range counts {
				spreads[id].take(&counts[id], worth)
			}
			continue
		}
		for block := range table.Class(c) {
			for _, id := range block.IDs {
				spreads[id].take(&counts[id], worth)
			}
		}
	}
	return spreads
}

// take adds a class's count of documents, and clears it.
func (s *spread) take(count *uint32, worth float64) {
	balanced := float64(float64(*count) * worth)
	// Floats that are not negative compare as their bits do, with no branch.
	s.best = math.Float64frombits(max(math.Float64bits(s.best), math.Float64bits(balanced)))
	s.sum, *count = s.sum+balanced, 0
}

// A memo holds recent factors. Most n-grams are rare and have the same
// statistics as many others, so it saves most of the logarithms.
type memo [1 << memoBits]struct {
	spread spread
	df     uint32 // plus 1, so that 0 is an empty entry
	factor float64
}

const memoBits = 12

func (m *memo) factor(f *Fit, df uint32, s spread) float64 {
	const odd = 0x9e3779b97f4a7c15
	mixed := (math.Float64bits(s.best)*odd ^ math.Float64bits(s.sum) + uint64(df)) * odd
	entry := &m[mixed>>(64-memoBits)]
	if entry.spread != s || entry.df != df+1 {
		entry.spread, entry.df = s, df+1
		entry.factor = f.weighting.factor(f.documents, f.present, int(df), s)
	}
	return entry.factor
}
