// Package train takes labelled documents to a trained, calibrated set of
// machines. It picks the default kernel and the solver, and runs the trials
// behind calibration, --auto, experiments and audits on n-grams that are
// indexed once.
package train

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"slices"
	"sync"

	"github.com/doccls/doccls/corpora"
	"github.com/doccls/doccls/internal/base/parallel"
	"github.com/doccls/doccls/internal/train/linear"
	"github.com/doccls/doccls/internal/train/problem"
)

// A Dataset is a list of labelled documents, which its methods name by their
// position. It is safe for concurrent use.
type Dataset struct {
	// Labels are in byte order, and Targets numbers classes by them.
	Labels  []string
	Targets problem.Targets

	docs    []corpora.Document
	corpus  *linear.Corpus
	threads int
	// originals gives each document's first exact copy, which may be itself.
	originals func() []int
}

// ErrNoDocuments reports data with nothing in it.
var ErrNoDocuments = errors.New("no documents to learn from")

// NewDataset checks that docs can be learned from. It keeps the slice.
func NewDataset(docs []corpora.Document, threads int) (*Dataset, error) {
	if len(docs) == 0 {
		return nil, ErrNoDocuments
	}
	numbers := make(map[string]int32)
	entries := 0
	for i, doc := range docs {
		for _, label := range doc.Labels {
			if label == "" {
				return nil, fmt.Errorf("%s: a label is empty", name(doc, i))
			}
			numbers[label], entries = 0, entries+1
		}
	}
	d := &Dataset{Labels: slices.Sorted(maps.Keys(numbers)), docs: docs, threads: parallel.Threads(threads)}
	for c, label := range d.Labels {
		numbers[label] = int32(c)
	}
	d.Targets = problem.Targets{Classes: len(d.Labels), Of: make([][]int32, len(docs))}
	free, unlabelled := make([]int32, entries), -1
	for i, doc := range docs {
		classes := free[:len(doc.Labels):len(doc.Labels)]
		for j, label := range doc.Labels {
			classes[j] = numbers[label]
		}
		slices.Sort(classes)
		d.Targets.Of[i], free = slices.Compact(classes), free[len(classes):]
		d.Targets.Multi = d.Targets.Multi || len(d.Targets.Of[i]) > 1
		if len(classes) == 0 && unlabelled < 0 {
			unlabelled = i
		}
	}
	switch {
	case unlabelled >= 0 && !d.Targets.Multi:
		return nil, fmt.Errorf("%s has no label; that is allowed only where other documents have several", name(docs[unlabelled], unlabelled))
	case len(d.Labels) == 1:
		return nil, fmt.Errorf("only one class, %q: training needs at least two, such as two subfolders or two values in the label column", d.Labels[0])
	}
	d.corpus = linear.NewCorpus(docs, d.threads)
	d.originals = sync.OnceValue(d.findOriginals)
	return d, nil
}

func name(doc corpora.Document, position int) string {
	return cmp.Or(doc.ID, fmt.Sprintf("document %d", position+1))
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
