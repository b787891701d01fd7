package train

import (
	"context"
	"math"
	"slices"
	"sync"

	"github.com/doccls/doccls/internal/base/alloc"
	"github.com/doccls/doccls/internal/base/parallel"
	"github.com/doccls/doccls/internal/document"
	"github.com/doccls/doccls/internal/kernel/copies"
	"github.com/doccls/doccls/internal/kernel/embedding"
	"github.com/doccls/doccls/internal/train/linear"
	"github.com/doccls/doccls/internal/train/plan"
	"github.com/doccls/doccls/internal/train/problem"
)

// A Dataset is a list of labelled documents in memory, which its methods name by
// their position. Each kind of n-gram is extracted once for all its fits. It is
// safe for concurrent use.
type Dataset struct {
	// Labels are in byte order, and Targets numbers classes by them. A regression has none.
	Labels  []string
	Targets problem.Targets

	docs   []document.Document
	census *plan.Census
	// named is how many of the first documents are class lines.
	named    int
	timeline timeline
	task     task
	corpus   *linear.Corpus
	threads  int
	// prints are the documents' fingerprints, and keys those of their groups or nil.
	prints []uint64
	keys   []string
	// originals gives the first document of each one's group, which may be itself.
	originals func() []int
}

// NewDataset checks that docs can be learned from. It keeps the slice.
func NewDataset(docs []document.Document, threads int) (*Dataset, error) {
	census := new(plan.Census)
	for i := range docs {
		census.Add(&docs[i])
	}
	if err := census.Check(); err != nil {
		return nil, err
	}
	return newDataset(docs, census, threads), nil
}

func newDataset(docs []document.Document, census *plan.Census, threads int) *Dataset {
	d := &Dataset{Labels: census.Labels(), docs: docs, census: census, threads: parallel.Threads(threads)}
	d.corpus = linear.NewCorpus(docs, d.threads)
	d.task = taskOf(census.Head(""))
	d.Targets = d.task.targets(docs)
	d.originals = sync.OnceValue(d.groups)
	d.prints = copies.Fingerprints(docs, d.threads)
	for _, fingerprint := range d.prints {
		census.Sketch.Add(fingerprint)
	}
	return d
}

// part returns a dataset of about so many of the documents, with an extraction of its
// own. It keeps the classes and the census of all, so that plans mean the same.
func (d *Dataset) part(docs []int, about int) *Dataset {
	bar := math.MaxUint64 / uint64(len(docs)) * uint64(about)
	docs = slices.DeleteFunc(slices.Clone(docs), func(doc int) bool { return doc < d.named || d.prints[doc] > bar })
	part := &Dataset{
		Labels: d.Labels, Targets: d.Targets.Subset(docs), docs: d.subset(docs), census: d.census, task: d.task,
		threads: d.threads, prints: alloc.Pick(d.prints, docs),
	}
	if d.keys != nil {
		part.keys = alloc.Pick(d.keys, docs)
	}
	part.corpus, part.originals = linear.NewCorpus(part.docs, d.threads), sync.OnceValue(part.groups)
	return part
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

// Documents returns them, to be read only.
func (d *Dataset) Documents() []document.Document { return d.docs }

// Embed gives the documents the embeddings that they lack. progress may be nil.
func (d *Dataset) Embed(ctx context.Context, encoders embedding.Set, progress func(done, total int)) error {
	return encoders.Attach(ctx, d.docs, d.threads, progress)
}

// Named returns how many of the first documents are the lines of [Job.Classes].
func (d *Dataset) Named() int { return d.named }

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
	counts := make([]int, d.Targets.Classes)
	for _, i := range docs {
		for _, c := range d.Targets.Of[i] {
			counts[c]++
		}
	}
	return counts
}

func (d *Dataset) subset(docs []int) []document.Document { return alloc.Pick(d.docs, docs) }
