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
)

// parts are a data set's documents. The test split comes as a function, so that
// nothing can look at it before the winner is chosen.
type parts struct {
	train, validation []corpora.Document
	readTest          func() ([]corpora.Document, error)
}

func (r run) load(ctx context.Context, d config.Data) (p parts, err error) {
	reader := r.Reader
	reader.Schema, reader.Encoding, reader.SkipBadRows = &r.design.schema, d.Encoding, d.SkipBadRows
	reader.Threads, reader.Cells = r.design.threads, d.GroupColumn != ""
	trainDocs, testDocs := reader.Open(d.Train...), reader.Open(d.Test...)
	if d.Demo {
		trainDocs, testDocs = corpora.Demo()
	}
	if p.train, err = r.collect(ctx, d.Name, trainDocs); err != nil {
		return p, err
	}
	if d.TestShare > 0 {
		var aside []corpora.Document
		if p.train, aside, err = r.part(p.train, d.TestShare, d.GroupColumn); err != nil {
			return p, err
		}
		if len(aside) == 0 {
			return p, fmt.Errorf(`%d documents, or their groups, are too few to set a test split aside; add some, or raise "test_share"`, len(p.train))
		}
		testDocs = corpora.Slice(aside)
	}
	if 0 < d.Sample && d.Sample < len(p.train) {
		if p.train, _, err = r.part(p.train, 1-float64(d.Sample)/float64(len(p.train)), ""); err != nil {
			return p, err
		}
	}
	if len(d.Validation) > 0 {
		p.validation, err = r.collect(ctx, d.Name, reader.Open(d.Validation...))
	}
	p.readTest = func() ([]corpora.Document, error) { return r.collect(ctx, d.Name, testDocs) }
	return p, err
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

// part sets a share of each class aside, with duplicates on one side, and the
// groups of a column if one is named.
func (r run) part(docs []corpora.Document, share float64, column string) (kept, aside []corpora.Document, err error) {
	data, _, err := r.design.dataset(docs, column)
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
		if d.Target != nil {
			_, _ = fmt.Fprintf(hash, "=%v ", *d.Target)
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
