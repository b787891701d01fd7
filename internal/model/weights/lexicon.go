package weights

import (
	"hash/maphash"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/doccls/doccls/internal/base/alloc"
	"github.com/doccls/doccls/internal/base/simd"
	"github.com/doccls/doccls/internal/feature/grams"
	"github.com/doccls/doccls/tokenize"
)

// A lexicon scores a binary leaf whose n-grams stay inside words, a word at a time.
// A word's n-grams are the same wherever it occurs, so their rows are found and
// added up once. A text's sum is that of its distinct words, less a row for each
// n-gram that has occurred in the text before.
//
// A word's sum follows from its letters alone, so a score is the same to the bit
// whatever the lexicon has met or forgotten.
type lexicon struct {
	model  *Model
	tables []table
	// starts numbers the slots through all the tables. It has each one's first, and the end.
	starts []uint32

	// numbers knows a word by a hash with a secret seed, so that nobody can write one to pass for another.
	numbers grams.Tally
	seed    maphash.Seed
	words   []word
	// The words' data, one after another. An n-gram is listed as often as it occurs.
	sums    []float32 // in whole rows of a simd.Matrix
	known   []uint32  // slots
	unknown []uint64  // hashes
	size    int       // in bytes, roughly
	text    uint64    // counts the texts
	// stamps has, for each slot, the last text that reached it, by the low byte of its count.
	stamps []uint8
	// A word's sum is so many rows of this width.
	rows, width int

	// The rest is scratch space.
	inText, firstRows, repeats, payloads []uint32
	hashes                               []uint64
	unmarked                             []uint64
	strangers                            grams.Tally
	speller                              grams.Counter
	spelt                                []spelt // by table
	sum                                  []float64
	tf                                   []float32
	lists                                rowLists
}

type word struct {
	text           uint64  // the last that had it
	self           float64 // Σ s² over its known n-grams
	known, unknown stretch
}

type stretch struct{ from, to uint32 }

// spelt holds the n-grams that a text's new words have in one table.
type spelt struct {
	grams []uint64
	ends  []uint32 // by word
	probe
	// How many of the n-grams, and of those that were found, have been learned.
	learned, learnedFound int
}

const (
	// lexiconBytes is the size at which a lexicon forgets all. Frequent words soon come back.
	lexiconBytes = 4 << 20
	wordBytes    = 64 // for a word and its number
	// With more machines than this, a word's sum is far longer than its sparse rows.
	lexiconMachines = 512
)

// newLexicon returns one for a leaf's tables, or nil if they cannot have one.
func newLexicon(m *Model, tables []table) *lexicon {
	if t := &tables[0]; !t.Source.Chars || !t.Source.InWord || t.Masks != nil || !t.Binary() || len(m.bias) > lexiconMachines {
		return nil
	}
	x := &lexicon{model: m, tables: tables, starts: []uint32{0}, seed: maphash.MakeSeed(), spelt: make([]spelt, len(tables))}
	slots := int64(0)
	for i := range tables {
		if slots += int64(len(tables[i].slots)); slots > math.MaxInt32 {
			return nil
		}
		x.starts = append(x.starts, uint32(slots))
	}
	x.unmarked, x.stamps, x.sum = make([]uint64, slots/64+1), make([]uint8, slots), make([]float64, len(m.bias))
	if x.rows, x.width = (len(m.bias)+simd.MaxWidth-1)/simd.MaxWidth, 1; len(m.bias) > 1 {
		x.width = min(simd.MaxWidth, (len(m.bias)+simd.Lanes-1)/simd.Lanes*simd.Lanes)
	}
	return x
}

// A gloss is what a lexicon tells of a text, beside its sums.
type gloss struct {
	self       float64 // K(x,x)
	known, all int     // occurrences of n-grams
}

// add adds the rows of a text's distinct n-grams to sum. It reports false if one does not lie in its table.
func (x *lexicon) add(sum []float64, folded []byte, spans []tokenize.Span) (g gloss, ok bool) {
	if x.size > lexiconBytes {
		x.forget()
	}
	if !x.meet(folded, spans) {
		x.forget()
		return g, false
	}
	x.begin()
	for _, n := range x.inText {
		w := &x.words[n-1]
		known, unknown := x.known[w.known.from:w.known.to], x.unknown[w.unknown.from:w.unknown.to]
		g.known, g.all = g.known+len(known), g.all+len(known)+len(unknown)
		if w.text != x.text {
			w.text, g.self = x.text, g.self+w.self
			x.repeats, x.hashes = appendRepeats(x.repeats, known, x.stamps, uint8(x.text)), append(x.hashes, unknown...)
			x.firstRows = append(x.firstRows, (n-1)*uint32(x.rows))
		}
	}
	x.addWords(sum)
	g.self -= x.takeRepeats(sum)
	if unseen := x.model.unseen[x.tables[0].Leaf]; unseen != 0 {
		g.self += float64(float64(x.strangers.Distinct(x.hashes)) * unseen)
	}
	return g, true
}

// begin starts on a text, and asks for its words' data.
func (x *lexicon) begin() {
	if x.text++; uint8(x.text) == 0 {
		clear(x.stamps)
		x.text++
	}
	x.firstRows, x.repeats, x.hashes = x.firstRows[:0], x.repeats[:0], x.hashes[:0]
	for _, n := range x.inText {
		w := &x.words[n-1]
		simd.Prefetch(x.known[w.known.from:w.known.to])
		simd.Prefetch(x.sums[int(n-1)*x.rows*x.width:][:len(x.sum)])
	}
}

// addWords adds the sums that start at firstRows.
func (x *lexicon) addWords(sum []float64) {
	var row simd.Row
	for first := 0; first < len(sum) && len(x.firstRows) > 0; first += x.width {
		simd.Gather(&row, &simd.Matrix{Weights: x.sums[first:], Width: x.width}, x.firstRows, x.ones(len(x.firstRows)))
		simd.AddScaled(sum[first:min(first+x.width, len(sum))], 1, row[:])
	}
}

func (x *lexicon) forget() {
	x.numbers.Reset()
	x.words, x.sums, x.known, x.unknown, x.size = x.words[:0], x.sums[:0], x.known[:0], x.unknown[:0], 0
}

// meet sets inText to the numbers of a text's words plus 1, and learns the new ones.
// Their n-grams are looked up together, so that the cache misses overlap.
func (x *lexicon) meet(folded []byte, spans []tokenize.Span) (ok bool) {
	x.inText, x.hashes = alloc.Resize(x.inText, len(spans)), alloc.Resize(x.hashes, len(spans))
	for i, span := range spans {
		x.hashes[i] = maphash.Bytes(x.seed, folded[span.Start:span.End])
	}
	if x.numbers.Find(x.inText, x.hashes); !slices.Contains(x.inText, 0) {
		return true
	}
	x.numbers.Add(x.hashes, nil)
	x.numbers.Find(x.inText, x.hashes)
	for t := range x.spelt {
		s := &x.spelt[t]
		s.grams, s.ends, s.learned, s.learnedFound = s.grams[:0], s.ends[:0], 0, 0
	}
	fresh := 0
	for i, span := range spans {
		if int(x.inText[i]) > len(x.words)+fresh {
			fresh++
			x.speller.Spell(folded[span.Start:span.End])
			for t := range x.spelt {
				s := &x.spelt[t]
				s.grams = append(s.grams, x.speller.Occurrences(x.tables[t].Order)...)
				s.ends = append(s.ends, uint32(len(s.grams)))
			}
		}
	}
	known, unknown := 0, 0
	for t := range x.spelt {
		s := &x.spelt[t]
		s.lookUp(&x.tables[t], s.grams, x.unmarked, false)
		known, unknown = known+len(s.found), unknown+len(s.grams)-len(s.found)
	}
	x.words, x.sums, x.known, x.unknown = room(x.words, fresh), room(x.sums, fresh*x.rows*x.width), room(x.known, known), room(x.unknown, unknown)
	x.size += fresh*(wordBytes+4*x.rows*x.width) + 4*known + 8*unknown
	for i := range fresh {
		if !x.learn(i) {
			return false
		}
	}
	return true
}

// room makes room for n more by doubling, which leaves less garbage than append does.
func room[T any](s []T, n int) []T {
	if len(s)+n > cap(s) {
		return slices.Grow(s, len(s)+n)
	}
	return s
}

// learn appends the text's ith new word.
func (x *lexicon) learn(i int) (ok bool) {
	w := word{known: stretch{from: uint32(len(x.known))}, unknown: stretch{from: uint32(len(x.unknown))}}
	clear(x.sum)
	for t := range x.spelt {
		s := &x.spelt[t]
		next := s.learnedFound
		for place := s.learned; place < int(s.ends[i]); place++ {
			if next < len(s.found) && int(s.found[next]) == place {
				x.known, next = append(x.known, x.starts[t]+s.slots[place]), next+1
			} else {
				x.unknown = append(x.unknown, s.grams[place])
			}
		}
		self, ok := x.tables[t].addRows(x.model.codec, x.sum, &x.lists, s.payloads[s.learnedFound:next], x.ones(next-s.learnedFound))
		if !ok {
			return false
		}
		w.self, s.learned, s.learnedFound = w.self+self, int(s.ends[i]), next
	}
	w.known.to, w.unknown.to = uint32(len(x.known)), uint32(len(x.unknown))
	for _, s := range x.sum {
		x.sums = append(x.sums, float32(s))
	}
	x.words, x.sums = append(x.words, w), append(x.sums, make([]float32, x.rows*x.width-len(x.sum))...)
	return true
}

// appendRepeats stamps the slots, and appends those that had that stamp already.
// Without the branch, each load of a stamp would wait for the one before.
//
//go:noinline
func appendRepeats(repeats, slots []uint32, stamps []uint8, stamp uint8) []uint32 {
	for _, slot := range slots {
		if stamps[slot] == stamp {
			repeats = append(repeats, slot)
		}
		stamps[slot] = stamp
	}
	return repeats
}

// takeRepeats takes the rows of the repeats from sum, and returns their Σ s².
func (x *lexicon) takeRepeats(sum []float64) (self float64) {
	clear(x.sum)
	x.payloads = alloc.Resize(x.payloads, len(x.repeats))
	for t, left := 0, len(x.repeats); left > 0; t++ {
		slots, start, payloads, n := x.tables[t].slots, x.starts[t], x.payloads, 0
		for _, slot := range x.repeats {
			payloads[n] = slot - start
			n += simd.One[int](slot-start < uint32(len(slots)))
		}
		for i, slot := range payloads[:n] {
			payloads[i] = uint32(slots[slot])
		}
		squares, _ := x.tables[t].addRows(x.model.codec, x.sum, &x.lists, payloads[:n], x.ones(n)) // Learning has accepted the rows.
		self, left = self+squares, left-n
	}
	floats.Sub(sum, x.sum)
	return self
}

func (x *lexicon) ones(n int) []float32 {
	for len(x.tf) < n {
		x.tf = append(x.tf, 1)
	}
	return x.tf[:n]
}
