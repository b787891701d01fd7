package main

import (
	"errors"
	"slices"
	"sync"

	"github.com/spf13/cobra"

	"github.com/doccls/doccls/corpora"
	"github.com/doccls/doccls/internal/base/bytesize"
)

// dataFlags are the flags of every verb that reads documents.
type dataFlags struct {
	schema               corpora.Schema
	exclude              []string
	encoding             string
	skipBadRows          bool
	maxText, maxUnpacked bytesize.Size
	maxDepth, threads    int
	formats              formatFlags
}

func (d *dataFlags) register(cmd *cobra.Command) {
	d.maxText = 64 << 20
	flags := cmd.Flags()
	flags.StringArrayVar(&d.schema.Text, "text-column", nil, "`NAME` of a table's text column; repeat it for several (default: the model's, or text)")
	flags.StringArrayVar(&d.schema.Labels, "label-column", nil,
		"`NAME` of a table's label column; repeat it for one 0/1 column a label (default: the model's, label or labels)")
	flags.StringVar(&d.schema.LabelSeparator, "label-separator", "", "the `SIGN` between several labels in a cell, such as '#'")
	flags.StringVar(&d.schema.Target, "target-column", "", "`NAME` of a table's column of numbers to predict, in place of labels (default: the model's)")
	flags.StringVar(&d.schema.Vector, "vector-column", "", "`NAME` of a table's column of lists of numbers, for the kernel linear (default: the model's)")
	flags.Var((*depthFlag)(&d.schema.Depth), "depth", "a class is a path of `N` folders, or of all, such as Finance/Tax (default: the model's, or 1)")
	flags.BoolVar(&d.schema.Names, "names", false, "take each file's own name as evidence too (default: as the model does)")
	flags.StringArrayVar(&d.exclude, "exclude", nil, "leave out the files and folders that match this `GLOB`, such as '*.log' or drafts/")
	flags.StringVar(&d.encoding, "encoding", "", "read text in this `ENCODING`, such as shift_jis (default: detect it)")
	flags.BoolVar(&d.skipBadRows, "skip-bad-rows", false, "name a malformed table row and go on, instead of failing")
	flags.Var(&d.maxText, "max-text", "most text in one document")
	flags.Var(&d.maxUnpacked, "max-unpacked", "most data unpacked from one file (default 1GiB, or 100 times an archive's size)")
	flags.IntVar(&d.maxDepth, "max-depth", 4, "follow containers inside containers `N` deep")
	d.formats.register(flags)
	flags.IntVar(&d.threads, "threads", 0, "work on `N` threads (default: one a core)")
}

// reader returns a reader of labelled documents. Set its Unlabelled to read
// others, and its Expected where there is a model.
func (d *dataFlags) reader(app *app) (corpora.Reader, error) {
	// A script may pass an empty name for the default.
	isEmpty := func(name string) bool { return name == "" }
	d.schema.Text, d.schema.Labels = slices.DeleteFunc(d.schema.Text, isEmpty), slices.DeleteFunc(d.schema.Labels, isEmpty)
	reader := corpora.Reader{
		Schema:      &d.schema,
		Listener:    &doubts{app: app},
		Encoding:    d.encoding,
		SkipBadRows: d.skipBadRows,
		MaxText:     int64(d.maxText),
		MaxUnpacked: int64(d.maxUnpacked),
		MaxDepth:    d.maxDepth,
		Threads:     d.threads,
	}
	switch {
	case d.threads < 0:
		return reader, usagef("--threads is %d; it cannot be negative", d.threads)
	case d.maxDepth < 1:
		return reader, usagef("--max-depth is %d; it must be at least 1", d.maxDepth)
	}
	if err := reader.Check(); err != nil {
		return reader, usageError{err}
	}
	var err error
	reader.Exclude, err = corpora.NewGlobs(d.exclude...)
	if err != nil {
		return reader, usageError{err}
	}
	app.limitThreads(d.threads)
	err = d.formats.plug(app, &reader)
	return reader, err
}

// doubts warns of what a reader assumed, once however often the data is read.
type doubts struct {
	app  *app
	told sync.Map
}

func (d *doubts) Warn(doubt error) {
	if guess, ok := errors.AsType[*corpora.EncodingGuess](doubt); ok {
		d.app.encodings.Store(guess.Encoding, true)
	}
	if _, again := d.told.LoadOrStore(doubt.Error(), true); !again {
		d.app.warnf("%v", doubt)
	}
}

// guessedEncodings returns, in order, the encodings that readers have guessed.
func (a *app) guessedEncodings() (names []string) {
	for name := range a.encodings.Range {
		names = append(names, name.(string))
	}
	slices.Sort(names)
	return names
}

// open is reader.Open, with "-" for standard input. Inputs that cannot be read
// are still in the stream: see [app.readable] and [app.collect].
func (a *app) open(reader corpora.Reader, paths ...string) documents {
	return a.inputs.Open(reader, paths...)
}
