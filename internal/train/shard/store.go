package shard

import (
	"context"

	"github.com/doccls/doccls/internal/document"
	"github.com/doccls/doccls/internal/train/plan"
)

// A set names some groups of pieces.
type set string

const (
	documentSet set = "documents"
	countSet    set = "counts"
	rowSet      set = "rows"
)

// A Store holds the training documents, and runs steps on them: a *Spill on
// this machine, a *Cluster on others.
type Store interface {
	// Census describes the documents.
	Census(ctx context.Context) (*plan.Census, error)

	// shuffle runs a task on each group of a set, and groups the output by key.
	shuffle(ctx context.Context, t task, from, to set) error
	// gather runs a task on each group of a set, and yields the output.
	gather(ctx context.Context, t task, from set) pieces
	drop(s set) error
	// shards returns the number of shards for rows of a size.
	shards(size int64) int
	// tally adds the class counts of all rows.
	tally(ctx context.Context, t task, counts [][]uint32) error
	// solve fits the SVM to the rows, from the coefficients of the fit before.
	solve(ctx context.Context, t task, p fit) (*solution, error)
}

// Sample returns about a share of a store's documents, chosen at random, in order.
func Sample(ctx context.Context, s Store, share float64, seed uint64) (sample []document.Document, err error) {
	err = eachDocument(s.gather(ctx, task{Step: holdStep, Share: share, Seed: ^seed}, documentSet), func(doc *document.Document) error {
		sample = append(sample, *doc)
		return nil
	})
	return sample, err
}
