package shard

import (
	"context"
	"fmt"
	"sync"

	"github.com/doccls/doccls/internal/document"
	"github.com/doccls/doccls/internal/feature"
	"github.com/doccls/doccls/internal/feature/grams"
	"github.com/doccls/doccls/internal/kernel/expr"
	"github.com/doccls/doccls/internal/train/linear"
	"github.com/doccls/doccls/internal/train/problem"
)

// A step is a function from a group of pieces to pieces.
type step int

const (
	countStep step = iota
	mergeStep
	encodeStep
	holdStep
	// Only a cluster has the rest.
	ingestStep
	tallyStep
	roundStep
	sumStep
)

// A task is a step with all that it needs beside its group. Steps use only some
// of the fields, which are exported so that a task can travel.
type task struct {
	Step   step
	Kernel string
	Labels []string
	Multi  bool
	// Buffer is about the most bytes that a step collects before it emits them.
	Buffer int
	// Groups is the number of keys to deal to.
	Groups int
	// Keep is the most features that one hash range passes on.
	Keep int
	// Share of the documents is held out, in whole groups if Group names a field.
	Share float64
	Group string
	Seed  uint64
	// Hashes is the vocabulary, and Features its size, by table.
	Hashes   [][]uint64
	Features []int
	Rows     RowFormat
	Round    round

	// lookup returns the vocabulary as hash tables, which all of one process's
	// groups share.
	lookup func() []*grams.Tally
	form   *expr.Form
	tables []feature.Table
}

// prepare fills in the fields that do not travel.
func (t *task) prepare() error {
	t.lookup = sync.OnceValue(func() []*grams.Tally {
		numberings := make([]*grams.Tally, len(t.Hashes))
		for i, hashes := range t.Hashes {
			numberings[i] = grams.Numbering(hashes)
		}
		return numberings
	})
	if t.Kernel == "" {
		return nil
	}
	kernel, err := expr.ParseDepth(t.Kernel, expr.MostDepth)
	if err != nil {
		return err
	}
	var ok bool
	if t.form, ok = expr.Explicit(kernel); !ok {
		return fmt.Errorf("%v has no explicit map", kernel)
	}
	t.tables = expr.Tables(t.form.Leaves)
	return nil
}

func (t *task) targets() problem.Targets {
	return problem.Targets{Classes: len(t.Labels), Multi: t.Multi}
}

// run carries out the task on one numbered group.
func (t *task) run(ctx context.Context, group int, in pieces, emit emitter) error {
	switch t.Step {
	case countStep:
		return t.count(ctx, in, emit)
	case mergeStep:
		return t.merge(in, emit)
	case encodeStep:
		return t.encode(ctx, group, in, emit)
	case holdStep:
		return t.hold(in, emit)
	case ingestStep:
		return t.ingest(group, in, emit)
	case tallyStep:
		var shard linear.Shard
		if _, err := t.readShard(&shard, in); err != nil {
			return err
		}
		counts := t.newCounts()
		t.tally(counts, &shard)
		return emitSlices(counts, emit)
	case roundStep:
		return t.propose(ctx, group, in, emit)
	case sumStep:
		return sumSlices(in, emit)
	}
	return fmt.Errorf("unknown step %d", t.Step)
}

// hold passes on the held-out documents.
func (t *task) hold(in pieces, emit emitter) error {
	w := documentWriter{size: documentPiece, emit: func(b []byte) error { return emit(piece{0, b}) }}
	err := eachDocument(in, func(doc *document.Document) error {
		if t.isHeld(doc) {
			return w.add(doc)
		}
		return nil
	})
	if err != nil {
		return err
	}
	return w.flush()
}
