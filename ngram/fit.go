package ngram

import (
	"iter"
	"math/bits"
	"slices"

	"github.com/doccls/doccls/internal/base/alloc"
	"github.com/doccls/doccls/internal/feature/grams"
	"github.com/doccls/doccls/internal/feature/weigh"
)

// Fit learns the weights from training documents. classes[i] holds the class
// numbers of counts[i], counted from 0; only contrast needs them.
func (w Weighting) Fit(counts []Vector, classes [][]int32) *Weights {
	weighting := weigh.Weighting{TF: weigh.TF(w.TF), IDF: w.IDF, Contrast: w.Contrast, MinDF: w.MinDF}
	fitted := &Weights{tf: w.TF, unseen: weighting.Unseen(len(counts))}
	if !w.NeedsFit() {
		return fitted
	}
	if w.Contrast == 0 {
		classes = nil
	}
	buckets, width := deal(counts)
	var tally grams.Tally
	tables, training, kept := make([]weigh.Counts, len(buckets)), weigh.Training{Documents: len(counts)}, 0
	for i, b := range buckets {
		b.count(&tally, classes)
		tables[i], training.Classes = b, max(training.Classes, len(b.byClass))
		for _, df := range b.df {
			if int(df) >= w.MinDF {
				kept++
			}
		}
	}
	fit := weighting.Fit(training, tables...)

	fitted.hashes, fitted.factors = make([]uint64, 0, kept), make([]float64, 0, kept)
	var sorter grams.Sorter
	var factors []float64
	for _, b := range buckets {
		factors = alloc.Resize(factors, len(b.hashes))
		for id, factor := range fit.Factors(b) {
			factors[id] = factor
		}
		for _, id := range sorter.Ascending(b.hashes, width) {
			if factors[id] != fitted.unseen {
				fitted.hashes, fitted.factors = append(fitted.hashes, b.hashes[id]), append(fitted.factors, factors[id])
			}
		}
	}
	fitted.index()
	return fitted
}

// A bucket is the weigh.Counts of the n-grams whose hashes start with the same
// bits. They are few enough to be counted in the processor's cache.
type bucket struct {
	// At first these tell which document holds which n-gram. After count, the
	// hashes are distinct and there are no docs.
	hashes []uint64
	docs   []uint32
	df     []uint32
	// byClass lists an n-gram once for each of the class's documents that holds it.
	byClass [][]uint32
}

// deal puts the vectors' n-grams into buckets by the top width bits of their hashes.
func deal(counts []Vector) (buckets []*bucket, width int) {
	total := 0
	for _, v := range counts {
		total += len(v.Hashes)
	}
	width = min(bits.Len(uint(total>>16)), 8)
	room := total>>width + total>>width/8
	for range 1 << width {
		buckets = append(buckets, &bucket{hashes: make([]uint64, 0, room), docs: make([]uint32, 0, room)})
	}
	for d, v := range counts {
		for _, h := range v.Hashes {
			b := buckets[h>>(64-width)]
			b.hashes, b.docs = append(b.hashes, h), append(b.docs, uint32(d))
		}
	}
	return buckets, width
}

// count numbers the n-grams, and finds their documents in all and by class.
func (b *bucket) count(tally *grams.Tally, classes [][]int32) {
	tally.Reset()
	tally.Add(b.hashes, nil)
	if len(classes) > 0 {
		numbers := make([]uint32, len(b.hashes))
		tally.Find(numbers, b.hashes)
		for i, d := range b.docs {
			if int(d) < len(classes) {
				b.list(numbers[i]-1, classes[d])
			}
		}
	}
	b.hashes, b.df, b.docs = append(b.hashes[:0], tally.Hashes...), append(b.docs[:0], tally.Counts...), nil
}

func (b *bucket) list(id uint32, classes []int32) {
	for _, c := range classes {
		for len(b.byClass) <= int(c) {
			b.byClass = append(b.byClass, nil)
		}
		if c >= 0 {
			b.byClass[c] = append(b.byClass[c], id)
		}
	}
}

func (b *bucket) DF() []uint32 { return b.df }

func (b *bucket) Class(c int) iter.Seq[weigh.Block] {
	var blocks []weigh.Block
	if c < len(b.byClass) {
		blocks = []weigh.Block{{IDs: b.byClass[c]}}
	}
	return slices.Values(blocks)
}
