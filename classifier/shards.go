package classifier

import (
	"context"
	"errors"
	"fmt"

	"github.com/doccls/doccls/corpora"
	"github.com/doccls/doccls/internal/base/alloc"
	"github.com/doccls/doccls/internal/model"
	"github.com/doccls/doccls/internal/train"
	"github.com/doccls/doccls/internal/train/shard"
)

// An intake holds training documents in memory, or spills them all to disk once
// it is clear that training on them would not fit.
type intake struct {
	opts    Options
	bounded bool
	docs    alloc.List[corpora.Document]
	census  shard.Census // of docs, if bounded
	spill   *shard.Spill
}

func (in *intake) add(doc corpora.Document) error {
	if in.spill != nil {
		return in.store(doc)
	}
	if in.docs.Add(doc); !in.bounded {
		return nil
	}
	if in.census.Add(&doc); in.census.Held() > in.opts.Memory/4 {
		return in.overflow()
	}
	return nil
}

func (in *intake) store(doc corpora.Document) error {
	if err := in.spill.Add(&doc); err != nil {
		return err
	}
	// A column of ids, taken for the labels, would outgrow the memory.
	return in.opts.checkClasses(in.spill.Classes())
}

// finish decides for documents that are small enough to hold.
func (in *intake) finish() error {
	if in.spill != nil || !in.bounded || in.docs.Len() == 0 {
		return nil
	}
	o := in.opts
	o.MaxSize = 0
	job, err := o.job(o.recipe(), in.census.Shape(), nil, false)
	if err != nil || in.census.Need(job) <= o.Memory {
		return err
	}
	return in.overflow()
}

func (in *intake) overflow() (err error) {
	if in.opts.learner() == model.Perceptron {
		return errors.New("the documents do not fit in this memory, and only the SVM trains from disk; raise --memory, or leave out --learner")
	}
	if in.spill, err = shard.NewSpill(in.opts.Memory, in.opts.Threads); err != nil {
		return err
	}
	for _, doc := range in.docs.Take() {
		if err := in.store(doc); err != nil {
			return err
		}
	}
	return nil
}

func (in *intake) close() {
	if in.spill != nil {
		_ = in.spill.Close() // nothing in it is wanted
	}
}

// trainShards is Train on documents that are not in memory.
func (o Options) trainShards(ctx context.Context, store shard.Store, skipped []error) (*Model, error) {
	if !o.explicit() {
		return nil, fmt.Errorf("%s has no explicit map, so learning it needs every pair of documents in one place; use sums of words and chars, with norm, field and weights, or train on one machine", o.Kernel)
	}
	census, err := store.Census(ctx)
	if err != nil {
		return nil, err
	}
	labels, err := census.Labels()
	if err != nil {
		return nil, err
	}
	if err := o.checkClasses(len(labels)); err != nil {
		return nil, err
	}
	validation, more, err := o.validation(ctx, labels)
	if err != nil {
		return nil, err
	}
	job, err := o.job(o.recipe(), census.Shape(), labels, census.Multi)
	if err == nil && o.tries(census.Multi) {
		var recipe train.Recipe
		if recipe, err = o.chooseOnSample(ctx, store, float64(o.Memory)/float64(census.Need(job))); err == nil {
			job, err = o.job(recipe, census.Shape(), labels, census.Multi)
		}
	}
	if err != nil {
		return nil, err
	}
	job.Validation = validation
	result, err := shard.Train(ctx, store, job)
	if err != nil {
		return nil, o.explain(err, job)
	}
	m, err := newModel(result, append(skipped, more...))
	if err == nil && result.Kernel.String() != job.Kernel.String() {
		m.warnings = append(m.warnings, errors.New("the weights of all n-grams would not fit in memory, so min_df was raised; more --memory keeps more of them"))
	}
	return m, err
}

// chooseOnSample is choose on some of the documents, of which the share fits
// would fit in memory with the job's own kernel.
func (o Options) chooseOnSample(ctx context.Context, store shard.Store, fits float64) (train.Recipe, error) {
	if o.Auto {
		fits /= 8 // the search also indexes characters
	}
	sample, err := shard.Sample(ctx, store, min(0.5, fits), o.Seed)
	if err != nil {
		return train.Recipe{}, err
	}
	data, err := train.NewDataset(sample, o.Threads)
	switch {
	case err == nil:
		return o.choose(ctx, data)
	case o.Auto:
		return train.Recipe{}, fmt.Errorf("too few documents fit in this memory to search on; raise --memory: %w", err)
	}
	return o.recipe(), nil
}
