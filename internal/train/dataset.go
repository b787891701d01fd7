package train

import (
	"fmt"
	"slices"
	"sync"

	"github.com/doccls/doccls/corpora"
	"github.com/doccls/doccls/internal/base/parallel"
	"github.com/doccls/doccls/internal/train/linear"
	"github.com/doccls/doccls/internal/train/plan"
	"github.com/doccls/doccls/internal/train/problem"
)

// A Dataset is a list of labelled documents in memory, which its methods name by
// their position. Each kind of n-gram is extracted once for all its fits. It is
// safe for concurrent use.
type Dataset struct {
	// Labels are in byte order, and Targets numbers classes by them.
	Labels  []string
	Targets problem.Targets

	docs   []corpora.Document
	census *plan.Census
	corpus *linear.Corpus
	// originals gives each document's first exact copy, which may be itself.
	originals func() []int
}

// NewDataset checks that docs can be learned from. It keeps the slice.
func NewDataset(docs []corpora.Document, threads int) (*Dataset, error) {
	census := new(plan.Census)
	for i := range docs {
		census.Add(&docs[i])
	}
	if err := census.Check(); err != nil {
		return nil, err
	}
	return newDataset(docs, census, threads), nil
}

func newDataset(docs []corpora.Document, census *plan.Census, threads int) *Dataset {
	d := &Dataset{Labels: census.Labels(), docs: docs, census: census, corpus: linear.NewCorpus(docs, parallel.Threads(threads))}
	if census.Regression() {
		d.Labels, d.Targets = halves, valuesOf(docs, census.Targets.Units())
	} else {
		d.Targets = TargetsOf(docs, d.Labels, census.Multi)
	}
	d.originals = sync.OnceValue(d.findOriginals)
	return d
}

// TargetsOf numbers the documents' labels by their place in labels, and leaves
// out the others.
func TargetsOf(docs []corpora.Document, labels []string, multi bool) problem.Targets {
	t := problem.Targets{Classes: len(labels), Of: make([][]int32, len(docs)), Multi: multi}
	for i, doc := range docs {
		for _, label := range doc.Labels {
			if c, ok := slices.BinarySearch(labels, label); ok {
				t.Of[i] = append(t.Of[i], int32(c))
			}
		}
		slices.Sort(t.Of[i])
		t.Of[i] = slices.Compact(t.Of[i])
	}
	return t
}

// Shape returns what the default kernel for some of the documents depends on.
// The classes are those of all.
func (d *Dataset) Shape(docs []int) plan.Shape {
	var part plan.Census
	for _, i := range docs {
		part.Add(&d.docs[i])
	}
	shape := part.Shape()
	shape.Classes, shape.Multi = d.Targets.Classes, d.Targets.Multi
	return shape
}

// All returns the position of every document.
func (d *Dataset) All() []int {
	all := make([]int, len(d.docs))
	for i := range all {
		all[i] = i
	}
	return all
}

// Counts returns how many of the documents each class has.
func (d *Dataset) Counts(docs []int) []int {
	counts := make([]int, len(d.Labels))
	for _, i := range docs {
		for _, c := range d.Targets.Of[i] {
			counts[c]++
		}
	}
	return counts
}

func (d *Dataset) subset(docs []int) []corpora.Document {
	subset := make([]corpora.Document, len(docs))
	for i, doc := range docs {
		subset[i] = d.docs[doc]
	}
	return subset
}

func (d *Dataset) findOriginals() []int {
	first, originals := make(map[string]int, len(d.docs)), make([]int, len(d.docs))
	for i, doc := range d.docs {
		content := doc.Text
		if content == "" {
			content = fmt.Sprint(doc.Fields, doc.Vector)
		}
		original, ok := first[content]
		if !ok {
			first[content], original = i, i
		}
		originals[i] = original
	}
	return originals
}
