package train

import (
	"context"
	"errors"
	"iter"
	"slices"

	"github.com/doccls/doccls/corpora"
	"github.com/doccls/doccls/internal/base/alloc"
	"github.com/doccls/doccls/internal/base/setting"
	"github.com/doccls/doccls/internal/train/plan"
	"github.com/doccls/doccls/internal/train/shard"
)

// An intake holds training documents in memory, or spills them all to disk once
// it is clear that training on them would not fit.
type intake struct {
	job    Job
	docs   alloc.List[corpora.Document]
	census plan.Census // of docs
	spill  *shard.Spill
}

// read takes in a stream. It also returns the errors of the inputs that were skipped.
func (in *intake) read(ctx context.Context, docs iter.Seq2[corpora.Document, error]) (_ source, skipped []error, err error) {
	// Kernel rows have no way from disk; there the memory bounds the index and the cache.
	bounded := in.job.Memory > 0 && in.job.Explicit()
	skipped, err = each(ctx, docs, in.job.Stage("reading"), func(doc corpora.Document) error { return in.add(doc, bounded) })
	if err == nil && bounded {
		err = in.spillIfTooLarge()
	}
	switch {
	case err != nil:
		return nil, nil, err
	case in.spill != nil:
		census, err := in.spill.Census(ctx)
		return onShards{in.spill, census}, skipped, err
	case in.census.Documents == 0 && len(skipped) > 0:
		// It is quoted and not wrapped, or the failure would pass for one more skip.
		first := setting.Phrase{Library: skipped[0].Error(), Command: setting.WithFlags(skipped[0])}
		return nil, nil, setting.Errorf("%w: all %d inputs were skipped, such as %v", plan.ErrNoDocuments, len(skipped), first)
	}
	return newDataset(in.docs.Take(), &in.census, in.job.Threads), skipped, nil
}

func (in *intake) add(doc corpora.Document, bounded bool) error {
	if err := in.job.lesson(&doc, in.census.Documents); err != nil {
		return err
	}
	if in.spill != nil {
		return in.store(doc)
	}
	in.docs.Add(doc)
	in.census.Add(&doc)
	if bounded && in.census.Held() > in.job.Memory/4 {
		return in.overflow()
	}
	return nil
}

func (in *intake) store(doc corpora.Document) error {
	if err := in.spill.Add(&doc); err != nil {
		return err
	}
	// A column of ids, taken for the labels, would outgrow the memory.
	return in.job.CheckClasses(in.spill.Classes())
}

// spillIfTooLarge decides for documents that are small enough to hold.
func (in *intake) spillIfTooLarge() error {
	if in.spill != nil || in.census.Documents == 0 {
		return nil
	}
	unpruned := in.job
	unpruned.MaxSize = 0
	p, err := unpruned.resolve(in.job.Recipe, &in.census)
	if err != nil || shard.Need(&in.census, p) <= in.job.Memory {
		return err
	}
	return in.overflow()
}

func (in *intake) overflow() (err error) {
	if in.job.Method().Regresses {
		return setting.Errorf("the documents do not fit in this memory, and a regression does not train from disk; raise %v", setting.Memory)
	}
	if !in.job.Method().OnShards() {
		return setting.Errorf("the documents do not fit in this memory, and only the SVM trains from disk; raise %v, or leave out %v", setting.Memory, setting.Learner)
	}
	if in.spill, err = shard.NewSpill(in.job.Memory, in.job.Threads); err != nil {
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

var errNoValidation = errors.New("no validation document has one of the training labels")

// readValidation returns the validation documents, or nil if the job has none.
// labels are those of training, in byte order.
func (job Job) readValidation(ctx context.Context, labels []string) (docs []corpora.Document, skipped []error, err error) {
	if job.Validation == nil {
		return nil, nil, nil
	}
	trained := false
	skipped, err = each(ctx, job.Validation, func(int, int) {}, func(doc corpora.Document) error {
		if err := job.lesson(&doc, len(docs)); err != nil {
			return err
		}
		docs = append(docs, doc)
		trained = trained || doc.Target != nil || slices.ContainsFunc(doc.Labels, func(label string) bool {
			_, known := slices.BinarySearch(labels, label)
			return known
		})
		return nil
	})
	if err == nil && !trained {
		err = errNoValidation
	}
	return docs, skipped, err
}

// each visits a stream's documents to its end, and returns its *corpora.SkipErrors.
func each(ctx context.Context, docs iter.Seq2[corpora.Document, error], progress func(done, total int), visit func(corpora.Document) error) (skipped []error, err error) {
	if docs == nil {
		return nil, nil
	}
	n := 0
	for doc, err := range docs {
		if ctx.Err() != nil {
			return nil, ctx.Err()
		}
		if _, skip := errors.AsType[*corpora.SkipError](err); skip {
			skipped = append(skipped, err)
			continue
		}
		if err == nil {
			err = visit(doc)
		}
		if err != nil {
			return nil, err
		}
		n++
		if n%256 == 0 {
			progress(n, 0)
		}
	}
	progress(n, n)
	return skipped, nil
}
