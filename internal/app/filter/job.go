package filter

import (
	"context"
	"errors"
	"fmt"
	"io"
	"iter"
	"os"
	"path/filepath"

	"github.com/doccls/doccls/classifier"
	"github.com/doccls/doccls/corpora"
	"github.com/doccls/doccls/internal/app/input"
)

// A Job is a way to filter.
type Job struct {
	Decider *classifier.Decider
	Rule    Rule
	Reader  corpora.Reader
	Inputs  input.Opener
	Stdout  io.Writer
	// Skipped is told why a row could not be read. That row is among the rest.
	Skipped func(error)
	// Progress is told now and then how many rows are done.
	Progress func(rows int)

	counts Counts
}

// Counts say what a job did.
type Counts struct {
	Rows int `json:"rows"`
	Kept int `json:"kept"`
	Rest int `json:"rest"`
	// Unreadable rows are counted among the rest too.
	Unreadable int `json:"unreadable"`
	// Finished is how many shards were passed over. Their rows are not counted.
	Finished int `json:"finished_shards"`
}

// Run carries out the tasks in order. A task's files appear when it is complete.
func (j *Job) Run(ctx context.Context, tasks []Task) (Counts, error) {
	for _, task := range tasks {
		if task.finished() {
			j.counts.Finished++
			continue
		}
		if err := j.run(ctx, task); err != nil {
			return j.counts, err
		}
	}
	return j.counts, nil
}

func (j *Job) run(ctx context.Context, task Task) error {
	for _, path := range []string{task.Kept, task.Rest} {
		if !task.Shard || path == "" {
			continue
		}
		if err := os.MkdirAll(filepath.Dir(path), 0o777); err != nil {
			return err
		}
	}
	part := j.partText
	if task.parquet {
		part = j.partParquet
	}
	return j.writeTo(task.Kept, func(kept *sink) error {
		return j.writeTo(task.Rest, func(rest *sink) error { return part(ctx, task.Inputs, kept, rest) })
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
			j.count(r, d.Err)
			if !yield(r, nil) {
				return
			}
		}
	}
}

func (j *Job) count(r row, unreadable error) {
	if r.passes {
		j.counts.Kept++
	} else {
		j.counts.Rest++
	}
	if unreadable != nil {
		j.counts.Unreadable++
		j.Skipped(unreadable)
	}
	j.counts.Rows++
	if r.last || j.counts.Rows%4096 == 0 {
		j.Progress(j.counts.Rows)
	}
}
