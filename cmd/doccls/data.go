package main

import (
	"github.com/spf13/cobra"

	"github.com/doccls/doccls/corpora"
	"github.com/doccls/doccls/internal/base/bytesize"
)

// dataFlags are the flags of every verb that reads documents.
type dataFlags struct {
	textColumn, labelColumn string
	encoding                string
	skipBadRows             bool
	maxText, maxUnpacked    bytesize.Size
	maxDepth, threads       int
	formats                 formatFlags
}

func (d *dataFlags) register(cmd *cobra.Command) {
	d.maxText = 64 << 20
	flags := cmd.Flags()
	flags.StringVar(&d.textColumn, "text-column", "", "`NAME` of a table's text column (default text)")
	flags.StringVar(&d.labelColumn, "label-column", "", "`NAME` of a table's label column (default label or labels)")
	flags.StringVar(&d.encoding, "encoding", "", "read text in this `ENCODING`, such as shift_jis (default: detect it)")
	flags.BoolVar(&d.skipBadRows, "skip-bad-rows", false, "name a malformed table row and go on, instead of failing")
	flags.Var(&d.maxText, "max-text", "most text in one document")
	flags.Var(&d.maxUnpacked, "max-unpacked", "most data unpacked from one file (default 1GiB, or 100 times an archive's size)")
	flags.IntVar(&d.maxDepth, "max-depth", 4, "follow containers inside containers `N` deep")
	d.formats.register(flags)
	flags.IntVar(&d.threads, "threads", 0, "work on `N` threads (default: one a core)")
}

// reader returns a reader of labelled documents. Set its Unlabelled to read others.
func (d *dataFlags) reader(app *app) (corpora.Reader, error) {
	reader := corpora.Reader{
		TextColumn:  d.textColumn,
		LabelColumn: d.labelColumn,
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
	app.limitThreads(d.threads)
	err := d.formats.plug(app, &reader)
	return reader, err
}

// open is reader.Open, with "-" for standard input. Inputs that cannot be read
// are still in the stream: see [app.readable] and [app.collect].
func (a *app) open(reader corpora.Reader, paths ...string) documents {
	return a.inputs.Open(reader, paths...)
}
