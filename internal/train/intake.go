package train

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"iter"
	"math"
	"slices"

	"github.com/doccls/doccls/internal/base/alloc"
	"github.com/doccls/doccls/internal/base/output"
	"github.com/doccls/doccls/internal/base/parallel"
	"github.com/doccls/doccls/internal/base/setting"
	"github.com/doccls/doccls/internal/base/simd"
	"github.com/doccls/doccls/internal/document"
	"github.com/doccls/doccls/internal/kernel/copies"
	"github.com/doccls/doccls/internal/kernel/embedding"
	"github.com/doccls/doccls/internal/train/plan"
	"github.com/doccls/doccls/internal/train/shard"
)

// An intake holds training documents in memory, or spills them all to disk once
// it is clear that training on them would not fit.
type intake struct {
	job    Job
	docs   alloc.List[document.Document]
	census plan.Census // of docs
	spill  *shard.Spill
	// waiting are to be encoded together, before it is known how much room they take.
	waiting []document.Document
}

// read takes in a stream. It also returns the errors of the inputs that were skipped, and any doubt about their dates.
func (in *intake) read(ctx context.Context, docs iter.Seq2[document.Document, error]) (_ source, skipped []error, err error) {
	// Kernel rows have no way from disk; there the memory bounds the index and the cache.
	bounded := in.job.Memory > 0 && in.job.Explicit()
	encoders := in.job.Encoders()
	if _, err := encoders.Identities(ctx); err != nil { // A wrong name should not wait for the data.
		return nil, nil, err
	}
	take := func(doc document.Document) error {
		if !bounded || encoders.Empty() {
			return in.add(doc, bounded)
		}
		if in.waiting = append(in.waiting, doc); len(in.waiting) < 256 {
			return nil
		}
		return in.encodeWaiting(ctx, encoders)
	}
	named, err := in.job.named()
	for i := 0; i < len(named) && err == nil; i++ {
		err = take(named[i])
	}
	if err == nil {
		skipped, err = each(ctx, docs, in.job.Stage("reading"), take)
	}
	if err == nil && bounded {
		err = cmp.Or(in.encodeWaiting(ctx, encoders), in.spillIfTooLarge())
	}
	switch {
	case err != nil:
		return nil, nil, err
	case in.spill != nil:
		census, err := in.spill.Census(ctx)
		return onShards{in.spill, census}, skipped, err
	case in.census.Documents == 0 && len(skipped) > 0:
		// It is quoted and not wrapped, or the failure would pass for one more skip.
		return nil, nil, setting.Errorf("%w: all %d inputs were skipped, such as %v", plan.ErrNoDocuments, len(skipped), skipped[0])
	}
	d := newDataset(in.docs.Take(), &in.census, in.job.Threads)
	if len(d.docs) == 0 {
		return d, skipped, nil
	}
	d.named = len(named)
	var doubts []error
	if len(d.docs) > d.named {
		doubts, err = d.timeline.read(d.docs[d.named:], in.job.Schema.Time)
	}
	if err = cmp.Or(err, d.GroupBy(in.job.Schema.Group)); err != nil {
		return nil, nil, err
	}
	return d, append(skipped, doubts...), d.Embed(ctx, encoders, in.job.Stage("encoding"))
}

func (in *intake) encodeWaiting(ctx context.Context, encoders embedding.Set) error {
	err := encoders.Attach(ctx, in.waiting, parallel.Threads(in.job.Threads), nil)
	for i := 0; i < len(in.waiting) && err == nil; i++ {
		err = in.add(in.waiting[i], true)
	}
	in.waiting = in.waiting[:0]
	return err
}

func (in *intake) add(doc document.Document, bounded bool) error {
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

func (in *intake) store(doc document.Document) error {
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
	p, err := unpruned.plan(in.job.Search(in.census.Shape()).Start, &in.census)
	if err != nil || shard.Need(&in.census, p) <= in.job.Memory {
		return err
	}
	return in.overflow()
}

func (in *intake) overflow() (err error) {
	if in.job.Method().Regresses {
		return setting.Errorf("the documents do not fit in this memory, and a regression does not train from disk; raise %v", setting.Memory)
	}
	if in.job.Schema.Time != "" {
		return setting.Errorf("the documents do not fit in this memory, and %v does not work from disk; raise %v", setting.TimeColumn, setting.Memory)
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
//
// It leaves out the few that were trained on, as copies are, and refuses data with many.
func (job Job) readValidation(ctx context.Context, labels []string, training copies.Sketch) (docs []document.Document, warnings []error, err error) {
	if job.Validation == nil {
		return nil, nil, nil
	}
	trained, told, seen := false, 0, 0
	warnings, err = each(ctx, job.Validation, func(int, int) {}, func(doc document.Document) error {
		if err := job.lesson(&doc, len(docs)); err != nil {
			return err
		}
		holds, tells := training.Holds(&doc)
		told, seen = told+simd.One[int](tells), seen+simd.One[int](holds)
		if holds {
			return nil
		}
		docs = append(docs, doc)
		trained = trained || doc.Target != nil || slices.ContainsFunc(doc.Labels, func(label string) bool {
			_, known := slices.BinarySearch(labels, label)
			return known
		})
		return nil
	})
	switch {
	case err != nil:
	case 5*seen > told:
		err = fmt.Errorf("%s of the documents to calibrate on were trained on, so the model would seem far better than it is; give new ones",
			output.Share(float64(seen)/float64(told)))
	case !trained:
		err = errNoValidation
	case seen > 0:
		warnings = append(warnings, fmt.Errorf("the calibration leaves out %s that the model was trained on", output.Count(seen, "document")))
	}
	return docs, warnings, err
}

// each visits a stream's documents to its end, and returns its *document.SkipErrors.
func each(ctx context.Context, docs iter.Seq2[document.Document, error], progress func(done, total int), visit func(document.Document) error) (skipped []error, err error) {
	if docs == nil {
		return nil, nil
	}
	n := 0
	for doc, err := range docs {
		if ctx.Err() != nil {
			return nil, ctx.Err()
		}
		if _, skip := errors.AsType[*document.SkipError](err); skip {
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

// lesson leaves the document at a position only what the job learns: its labels or its target.
func (job Job) lesson(doc *document.Document, position int) error {
	switch {
	case !job.Method().Regresses && doc.Target != nil && doc.Labels == nil:
		return setting.Errorf("%s has a target and no label; numbers are learned with %v", plan.Name(doc, position), setting.Learner.To("ridge"))
	case !job.Method().Regresses:
		doc.Target = nil
	case doc.Target == nil:
		return setting.Errorf("%s has no target; a regression reads its numbers from %v", plan.Name(doc, position), setting.TargetColumn)
	case math.IsNaN(*doc.Target) || math.IsInf(*doc.Target, 0):
		return fmt.Errorf("%s: the target is %v, and must be finite", plan.Name(doc, position), *doc.Target)
	default:
		doc.Labels = nil
	}
	return nil
}
