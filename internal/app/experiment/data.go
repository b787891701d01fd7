package experiment

import (
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"io"
	"iter"

	"github.com/doccls/doccls/classifier"
	"github.com/doccls/doccls/config"
	"github.com/doccls/doccls/corpora"
	"github.com/doccls/doccls/internal/base/alloc"
)

// parts are a data set's documents. The test split comes as a function, so that
// nothing can look at it before the winner is chosen.
type parts struct {
	train, validation []corpora.Document
	readTest          func() ([]corpora.Document, error)
}

func (r run) load(ctx context.Context, d config.Data) (p parts, err error) {
	reader := r.Reader
	reader.Schema, reader.Encoding, reader.SkipBadRows = new(schemaOf(d, reader)), d.Encoding, d.SkipBadRows
	reader.Threads, reader.Cells, reader.Columns = r.design.threads, d.GroupColumn != "", []string{d.GroupColumn} // to name the columns if that is none
	trainDocs, testDocs := reader.Open(d.Train...), reader.Open(d.Test...)
	if d.Demo {
		trainDocs, testDocs = corpora.Demo()
	}
	if p.train, err = r.collect(ctx, d.Name, trainDocs); err != nil {
		return p, err
	}
	var aside []corpora.Document
	if p.train, aside, err = (Part{d.TestShare, d.Sample}).Of(p.train, classifier.Options{Schema: r.design.schema, Seed: r.design.Seed[0], Threads: r.design.threads}); err != nil {
		return p, err
	}
	if d.TestShare > 0 {
		testDocs = corpora.Slice(aside)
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

// A Part says which documents of a data set are trained on: those that are left beside
// the test split, and of those a sample. The zero Part has all.
type Part struct {
	TestShare float64
	Sample    int
}

// Of returns the documents to train on, and the test split. Each has its share of every class, with
// duplicates on one side. The test split has whole groups. Of opts it reads Schema.Group, Seed and Threads.
func (p Part) Of(docs []corpora.Document, opts classifier.Options) (training, test []corpora.Document, err error) {
	holdOut := func(share float64, column string) (aside []corpora.Document, err error) {
		data, _, err := dataset(docs, column, opts.Threads)
		if err != nil {
			return nil, err
		}
		s := data.HoldOut(data.All(), share, opts.Seed)
		docs, aside = alloc.Pick(docs, s.Train), alloc.Pick(docs, s.Test)
		return aside, nil
	}
	if p.TestShare > 0 {
		if test, err = holdOut(p.TestShare, opts.Schema.Group); err != nil {
			return nil, nil, err
		} else if len(test) == 0 {
			return nil, nil, fmt.Errorf(`%d documents, or their groups, are too few to set a test split aside; add some, or raise "test_share"`, len(docs))
		}
	}
	if 0 < p.Sample && p.Sample < len(docs) {
		_, err = holdOut(1-float64(p.Sample)/float64(len(docs)), "")
	}
	return docs, test, err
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
