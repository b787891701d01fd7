package experiment

import (
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"io"
	"iter"

	"github.com/doccls/doccls/config"
	"github.com/doccls/doccls/corpora"
	"github.com/doccls/doccls/internal/train"
)

// load reads a data set's training documents. The test split comes as a
// function, so that nothing can look at it before the winner is chosen.
func (r run) load(ctx context.Context, d config.Data) (train []corpora.Document, test func() ([]corpora.Document, error), err error) {
	reader := r.Reader
	reader.TextColumn, reader.LabelColumn, reader.Encoding, reader.SkipBadRows = d.TextColumn, d.LabelColumn, d.Encoding, d.SkipBadRows
	reader.Threads = r.design.threads
	trainDocs, testDocs := reader.Open(d.Train...), reader.Open(d.Test...)
	if d.Demo {
		trainDocs, testDocs = corpora.Demo()
	}
	if train, err = r.collect(ctx, d.Name, trainDocs); err != nil {
		return nil, nil, err
	}
	if d.TestShare > 0 {
		var aside []corpora.Document
		if train, aside, err = r.part(train, d.TestShare); err != nil {
			return nil, nil, err
		}
		if len(aside) == 0 {
			return nil, nil, fmt.Errorf(`%d documents are too few to set a test split aside; add some, or raise "test_share"`, len(train))
		}
		testDocs = corpora.Slice(aside)
	}
	if 0 < d.Sample && d.Sample < len(train) {
		if train, _, err = r.part(train, 1-float64(d.Sample)/float64(len(train))); err != nil {
			return nil, nil, err
		}
	}
	return train, func() ([]corpora.Document, error) { return r.collect(ctx, d.Name, testDocs) }, nil
}

func (r run) collect(ctx context.Context, name string, docs iter.Seq2[corpora.Document, error]) ([]corpora.Document, error) {
	var all []corpora.Document
	stage := name + ": reading"
	for doc, err := range docs {
		switch _, skipped := errors.AsType[*corpora.SkipError](err); {
		case ctx.Err() != nil:
			return nil, ctx.Err()
		case skipped:
			r.Skip(err)
		case err != nil:
			return nil, err
		default:
			all = append(all, doc)
			r.Progress(stage, len(all), 0)
		}
	}
	if len(all) == 0 {
		return nil, errors.New("no document could be read")
	}
	return all, nil
}

// part sets a share of each class aside, with duplicates on one side.
func (r run) part(docs []corpora.Document, share float64) (kept, aside []corpora.Document, err error) {
	data, err := train.NewDataset(docs, r.design.threads)
	if err != nil {
		return nil, nil, err
	}
	s := data.HoldOut(data.All(), share, r.design.Seed[0])
	return pick(docs, s.Train), pick(docs, s.Test), nil
}

func pick[T any](all []T, indices []int) []T {
	picked := make([]T, len(indices))
	for k, i := range indices {
		picked[k] = all[i]
	}
	return picked
}

// describe hashes what a learner can see of the documents, in their order. How
// and where they were stored does not count.
func describe(docs []corpora.Document) Split {
	hash := sha256.New()
	for _, d := range docs {
		_, _ = fmt.Fprintf(hash, "%d %d %d\n", len(d.Labels), len(d.Fields), len(d.Vector))
		texts := append([]string{d.Text}, d.Labels...)
		for _, f := range d.Fields {
			texts = append(texts, f.Name, f.Text)
		}
		for _, text := range texts {
			_, _ = fmt.Fprintf(hash, "%d:", len(text))
			_, _ = io.WriteString(hash, text)
		}
		for _, c := range d.Vector {
			_, _ = fmt.Fprintf(hash, "%d:%v ", c.Index, c.Value)
		}
	}
	return Split{Documents: len(docs), SHA256: fmt.Sprintf("%x", hash.Sum(nil))}
}

// repeated counts the test documents whose text is also a training document's.
func repeated(train, test []corpora.Document) int {
	seen := make(map[string]bool, len(train))
	for _, d := range train {
		seen[d.Text] = true
	}
	n := 0
	for _, d := range test {
		if d.Text != "" && seen[d.Text] {
			n++
		}
	}
	return n
}
