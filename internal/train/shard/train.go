package shard

import (
	"context"
	"fmt"
	"runtime/debug"
	"slices"

	"github.com/doccls/doccls/corpora"
	"github.com/doccls/doccls/internal/model"
	"github.com/doccls/doccls/internal/model/weights"
	"github.com/doccls/doccls/internal/train"
	"github.com/doccls/doccls/internal/train/linear"
	"github.com/doccls/doccls/internal/train/problem"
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
	Census(ctx context.Context) (*Census, error)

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
func Sample(ctx context.Context, s Store, share float64, seed uint64) (sample []corpora.Document, err error) {
	err = eachDocument(s.gather(ctx, task{Step: holdStep, Share: share, Seed: ^seed}, documentSet), func(doc *corpora.Document) error {
		sample = append(sample, *doc)
		return nil
	})
	return sample, err
}

// A fit is one fit of the SVM.
type fit struct {
	problem.Settings
	squares [][]float32
	// weights gives each machine's problem.Targets.PositiveWeight.
	weights []float64
	// trial leaves out the held documents.
	trial bool
	// bias is that of the fit before, or nil.
	bias   []float64
	report func(pass int)
}

func (p fit) pass(x linear.Extent) linear.Pass {
	ridge := 1 / (2 * p.C)
	return linear.Pass{Ridge: ridge, Follow: x.Follow(ridge), Weights: p.weights, Running: slices.Repeat([]bool{true}, len(p.weights)), Trial: p.trial}
}

// mostPasses ends a fit that does not converge.
const mostPasses = 1000

type solution struct {
	stream   *linear.Stream
	extent   linear.Extent
	outcomes []model.Outcome
}

// buffer returns the size of a step's buffer. Larger ones gain little.
func buffer(memory int64) int { return int(min(max(memory/32, 4<<10), 32<<20)) }

// mostFeatures returns how many features fit in memory, each with its
// statistics, its weights, and its share of the model while that is packed.
func mostFeatures(memory int64, machines int, lossy bool) int {
	each := 80 + 4*machines + 3*machines
	if !lossy {
		each = 80 + 4*machines + 16*machines
	}
	if machines > 1 {
		each += 4 * (-machines & 7) // unused lanes
	}
	return int(min(memory/8*5/int64(each), 1<<30))
}

// heldDocuments is how many documents calibrate a model of much data.
const heldDocuments = 5000

// A trainer carries one job through the steps.
type trainer struct {
	Store
	job    train.Job
	census *Census
	task   task // what all steps share
	words  vocabulary
	result model.Model
}

// Train fits the SVM with squared hinge loss and an explicit kernel to a
// store's documents, and calibrates it. No process needs more than the job's
// memory. Where the features would, the result's kernel has a higher min_df.
func Train(ctx context.Context, store Store, job train.Job) (*model.Model, error) {
	census, err := store.Census(ctx)
	if err != nil {
		return nil, err
	}
	labels, err := census.Labels()
	if err != nil {
		return nil, err
	}
	if err := census.checkFields(job.Kernel); err != nil {
		return nil, err
	}
	t := &trainer{Store: store, job: job, census: census}
	t.task = task{Kernel: job.Kernel.String(), Labels: labels, Multi: census.Multi, Buffer: buffer(job.Settings.Memory), Seed: job.Settings.Seed}
	if job.Validation == nil {
		t.task.Share = min(0.2, heldDocuments/float64(census.Documents), float64(job.Settings.Memory)/32/float64(census.Held()))
	}
	t.result = model.Model{Options: job.Settings.Options(), Lossy: job.Compression.Lossy, Labels: labels, Multi: census.Multi, Documents: census.Documents}
	for _, label := range labels {
		t.result.Counts = append(t.result.Counts, census.Counts[label])
	}
	if err := t.index(ctx); err != nil {
		return nil, err
	}
	final, trial, held, err := t.weigh(ctx)
	if err != nil {
		return nil, err
	}

	var bias []float64
	if len(held) > 0 {
		if bias, err = t.fit(ctx, trial, nil, 0); err != nil {
			return nil, err
		}
		if err := t.assess(ctx, held); err != nil {
			return nil, err
		}
	}
	if _, err = t.fit(ctx, final, bias, 1); err != nil {
		return nil, err
	}
	if len(held) == 0 {
		err = t.assess(ctx, job.Validation)
	}
	debug.FreeOSMemory()
	result := t.result
	return &result, err
}

// progress reports that a share of one of the five stages is done.
func (t *trainer) progress(stage int, share float64) {
	if report := t.job.Settings.Progress; report != nil {
		report(int(100*(float64(stage)+share)), 500)
	}
}

func (t *trainer) with(s step) task {
	task := t.task
	task.Step = s
	return task
}

// index finds the vocabulary, and writes the rows.
func (t *trainer) index(ctx context.Context) error {
	t.progress(0, 0)
	limit := mostFeatures(t.job.Settings.Memory, t.task.targets().Machines(), t.job.Compression.Lossy)
	count, merge := t.with(countStep), t.with(mergeStep)
	count.Groups = 1 + int(16*t.census.entries(t.job.Form)/int64(count.Buffer))
	// Pieces get no smaller than some dozens of hashes, even if ranges then outgrow the buffer.
	count.Groups = min(count.Groups, max(8, count.Buffer>>9))
	merge.Keep = 2*limit/count.Groups + 64
	if err := t.shuffle(ctx, count, documentSet, countSet); err != nil {
		return err
	}
	t.progress(1, 0)
	words, level, sizes, err := joinRanges(tablesOf(t.job.Form), t.gather(ctx, merge, countSet), limit)
	if err != nil {
		return err
	}
	if err := t.drop(countSet); err != nil {
		return err
	}
	sizes.Coordinates = t.census.Coordinates
	t.words, t.result.Sizes, t.result.Kernel = words, sizes, atLevel(t.job.Kernel, level)
	t.task.Kernel = t.result.Kernel.String()
	if err := t.task.prepare(); err != nil {
		return err
	}
	debug.FreeOSMemory()

	t.progress(2, 0)
	size := int64(t.census.Documents) * int64(96+12*t.task.targets().Machines()+12*len(words.df))
	for i, table := range t.task.tables {
		t.task.Features = append(t.task.Features, len(words.df[i]))
		for _, df := range words.df[i] {
			if size += 4 * int64(df); table.valued() {
				size += 4 * int64(df)
			}
		}
	}
	t.task.Groups = t.shards(size)
	encode := t.with(encodeStep)
	encode.Hashes = words.hashes
	return t.shuffle(ctx, encode, documentSet, rowSet)
}

// statistics are a kernel's fitted values, by table and feature.
type statistics struct {
	df      [][]uint32
	squares [][]float32
}

// weigh fits the kernel to all documents, and to those that are not held out.
// It returns the held-out ones, or as many as copies leave room for.
func (t *trainer) weigh(ctx context.Context) (final, trial statistics, held []corpora.Document, err error) {
	debug.FreeOSMemory()
	form, documents, counts := t.task.form, t.census.Documents, t.task.newCounts()
	if slices.ContainsFunc(counts, func(c []uint32) bool { return c != nil }) {
		if err := t.tally(ctx, t.with(tallyStep), counts); err != nil {
			return final, trial, nil, err
		}
	}
	final = statistics{t.words.df, linear.Squares(form, documents, len(t.task.Labels), t.words.df, counts)}
	if t.task.Share == 0 {
		return final, trial, nil, t.drop(documentSet)
	}

	for _, df := range final.df {
		trial.df = append(trial.df, slices.Clone(df))
	}
	local := t.task
	local.Hashes = t.words.hashes
	if err := local.prepare(); err != nil {
		return final, trial, nil, err
	}
	var (
		e    = encoder{task: &local}
		one  linear.Shard
		kept Census
	)
	err = eachDocument(t.gather(ctx, t.with(holdStep), documentSet), func(doc *corpora.Document) error {
		local.reset(&one)
		e.add(&one, doc)
		local.tallyBy(-1, counts, &one)
		for i, rows := range one.Rows {
			for _, id := range rows.IDs {
				trial.df[i][id]--
			}
		}
		if documents--; kept.Documents < 2*heldDocuments && kept.Held() < t.job.Settings.Memory/16 {
			kept.Add(doc)
			held = append(held, *doc)
		}
		return nil
	})
	if err != nil {
		return final, trial, nil, err
	}
	if documents == 0 {
		held = nil
	}
	trial.squares = linear.Squares(form, documents, len(t.task.Labels), trial.df, counts)
	return final, trial, held, t.drop(documentSet)
}

// fit makes the result's machines those of the trial (0) or the final fit (1),
// and returns their bias.
func (t *trainer) fit(ctx context.Context, s statistics, bias []float64, which int) ([]float64, error) {
	t.result.Scorer = nil
	debug.FreeOSMemory()
	positive := slices.Repeat([]float64{1}, t.task.targets().Machines())
	for m := 0; t.task.Multi && m < len(positive); m++ {
		positive[m] = problem.LabelWeight(t.result.Counts[m], t.result.Documents)
	}
	found, err := t.solve(ctx, t.task, fit{
		Settings: t.job.Settings, weights: positive, squares: s.squares, trial: which == 0, bias: bias,
		report: func(pass int) { t.progress(3+which, float64(pass+1)/float64(pass+4)) },
	})
	if err != nil {
		return nil, err
	}
	debug.FreeOSMemory()
	model, err := weights.Pack(ctx, found.stream.Learned(t.words.hashes, s.df, found.extent), t.job.Compression, t.job.Settings.Crew())
	if err != nil {
		return nil, err
	}
	t.result.Scorer, t.result.Outcomes = model, found.outcomes
	t.progress(3+which, 1)
	return found.stream.Bias, nil
}

// assess calibrates the result's machines on documents that they did not see.
func (t *trainer) assess(ctx context.Context, docs []corpora.Document) error {
	targets := train.TargetsOf(docs, t.task.Labels, t.task.Multi)
	scores, known, err := train.ScoreAll(ctx, t.result.Scorer, docs, targets, t.job.Settings.Threads)
	if err != nil {
		return fmt.Errorf("calibrating: %w", err)
	}
	t.result.Calibration, t.result.HeldOut = train.Assess(scores, known, targets, t.job.Answers)
	return nil
}
