package filter

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"iter"

	"github.com/doccls/doccls/classifier"
	"github.com/doccls/doccls/corpora"
	"github.com/doccls/doccls/internal/app/input"
	"github.com/doccls/doccls/internal/app/render"
	"github.com/doccls/doccls/internal/base/output"
)

// A Job is a way to filter.
type Job struct {
	Decider *classifier.Decider
	Rule    Rule
	Reader  corpora.Reader
	Inputs  input.Opener
	Stdout  io.Writer
	// Settings is a hash of all that decides a row's way: the model, the rule, and how
	// rows are read. A shard is passed over only if its outputs were made under the same.
	Settings string
	// Skipped is told why a row could not be read. That row is among the rest.
	Skipped func(error)
	// Progress is told now and then how many rows are done.
	Progress func(rows int)

	total, counts Counts // of the tasks that are done, and of the present one
}

// Counts say what a job did.
type Counts struct {
	Rows int `json:"rows"`
	Kept int `json:"kept"`
	Rest int `json:"rest"`
	// Unreadable rows are counted among the rest too.
	Unreadable int `json:"unreadable"`
	// Finished is how many shards were passed over. Their rows count as they did then.
	Finished int `json:"finished_shards"`
	// Unfamiliar counts the rows that are unlike the training documents, kept or not.
	Unfamiliar     int `json:"unfamiliar,omitempty"`
	UnfamiliarKept int `json:"unfamiliar_kept,omitempty"`
}

// Print writes the counts for a program. People get them on standard error.
func (c Counts) Print(s render.Screen) error {
	table := output.NewTable("rows", "kept", "rest", "unreadable", "finished_shards")
	table.Add(output.Int(c.Rows), output.Int(c.Kept), output.Int(c.Rest), output.Int(c.Unreadable), output.Int(c.Finished))
	return render.Print(s, c, func() *output.Table { return table }, func() string { return "" })
}

func (c *Counts) add(more Counts) {
	c.Rows, c.Kept, c.Rest, c.Unreadable = c.Rows+more.Rows, c.Kept+more.Kept, c.Rest+more.Rest, c.Unreadable+more.Unreadable
	c.Unfamiliar, c.UnfamiliarKept = c.Unfamiliar+more.Unfamiliar, c.UnfamiliarKept+more.UnfamiliarKept
}

// Run carries out the tasks in order. A task's files appear when it is complete.
func (j *Job) Run(ctx context.Context, tasks []Task) (Counts, error) {
	var todo []*Task // No work begins while any shard would be refused.
	for i := range tasks {
		task := &tasks[i]
		counts, err := j.finished(task)
		switch {
		case err != nil || ctx.Err() != nil:
			return j.total, cmp.Or(err, ctx.Err())
		case counts == nil:
			todo = append(todo, task)
			continue
		case counts.Unreadable > 0:
			j.Skipped(fmt.Errorf("%s of %s, as unreadable when it was filtered", output.Count(counts.Unreadable, "row"), task.Inputs[0]))
		}
		j.total.add(*counts)
		j.total.Finished++
	}
	for _, task := range todo {
		j.counts = Counts{}
		if err := j.run(ctx, task); err != nil {
			return j.total, err
		}
		j.total.add(j.counts)
	}
	return j.total, nil
}

func (j *Job) run(ctx context.Context, task *Task) error {
	part := j.partText
	if task.parquet {
		part = j.partParquet
	}
	return j.writeTo(task, task.Kept, func(kept *sink) error {
		return j.writeTo(task, task.Rest, func(rest *sink) error { return part(ctx, task.Inputs, kept, rest) })
	})
}

// A row is what a parter needs to know of a decision.
type row struct {
	*corpora.Record
	passes bool
	// last says that no further row is ready.
	last bool
}

var errNoRows = errors.New("only JSON Lines, CSV, TSV, Parquet, FASTA, fastText and LIBSVM files can be filtered, " +
	"and with --lines any text; Parquet must be a plain file")

// decide yields and counts the rows of the file at path.
func (j *Job) decide(ctx context.Context, path string, docs iter.Seq2[corpora.Document, error]) iter.Seq2[row, error] {
	return func(yield func(row, error) bool) {
		for d, err := range j.Decider.DecideAll(ctx, docs, j.Reader.Threads) {
			if err == nil && d.Document.Record == nil {
				err = fmt.Errorf("%s: %w", path, errNoRows)
				if d.Err != nil {
					err = d.Err
				}
			}
			if err != nil {
				yield(row{}, err)
				return
			}
			r := row{d.Document.Record, j.Rule.passes(&d), d.Last}
			j.count(r, &d)
			if !yield(r, nil) {
				return
			}
		}
	}
}

func (j *Job) count(r row, d *classifier.Decision) {
	if r.passes {
		j.counts.Kept++
	} else {
		j.counts.Rest++
	}
	if d.Familiarity < 0 {
		j.counts.Unfamiliar++
		if r.passes {
			j.counts.UnfamiliarKept++
		}
	}
	if d.Err != nil {
		j.counts.Unreadable++
		j.Skipped(d.Err)
	}
	j.counts.Rows++
	if r.last || j.counts.Rows%4096 == 0 {
		j.Progress(j.total.Rows + j.counts.Rows)
	}
}
