package main

import (
	"errors"
	"fmt"
	"slices"
	"strings"
	"sync"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"github.com/doccls/doccls/classifier"
	"github.com/doccls/doccls/corpora"
	"github.com/doccls/doccls/internal/app/flags"
)

// dataFlags are the flags of every verb that reads documents.
type dataFlags struct {
	schema  corpora.Schema
	options corpora.Reader
	exclude []string
	formats formatFlags
}

func (d *dataFlags) register(cmd *cobra.Command) {
	flags.Declare(cmd.Flags(), "depth", (*depthFlag)(&d.schema.Depth))
	flags.DeclareOptions(cmd.Flags(), "Schema", &d.schema)
	flags.Declare(cmd.Flags(), "exclude", &d.exclude)
	flags.DeclareOptions(cmd.Flags(), "Reader", &d.options)
	d.formats.register(cmd)
}

// refuseRepeatedColumns makes it wrong usage to repeat a flag that names one
// column, or a separator. Left to pflag, the last would count.
func refuseRepeatedColumns(verb *cobra.Command) {
	verb.Flags().VisitAll(func(flag *pflag.Flag) {
		if flag.Value.Type() == "string" && (strings.HasSuffix(flag.Name, "-column") || flag.Name == "label-separator") {
			flag.Value = once{flag.Value, flag}
		}
	})
	for _, inner := range verb.Commands() {
		refuseRepeatedColumns(inner)
	}
}

type once struct {
	pflag.Value
	flag *pflag.Flag
}

func (o once) Set(value string) error {
	if o.flag.Changed && value != o.String() {
		return fmt.Errorf("it takes one value, and already has %q", o.String())
	}
	return o.Value.Set(value)
}

// reader returns a reader of labelled documents. Set its Unlabelled to read
// others, and its Expected where there is a model.
func (d *dataFlags) reader(app *app) (corpora.Reader, error) {
	// A script may pass an empty name for the default.
	isEmpty := func(name string) bool { return name == "" }
	d.schema.Text, d.schema.Labels = slices.DeleteFunc(d.schema.Text, isEmpty), slices.DeleteFunc(d.schema.Labels, isEmpty)
	reader := d.options
	reader.Schema, reader.Listener = &d.schema, &doubts{app: app}
	switch {
	case reader.Threads < 0:
		return reader, usagef("--threads is %d; it cannot be negative", reader.Threads)
	case reader.MaxDepth < 1:
		return reader, usagef("--max-depth is %d; it must be at least 1", reader.MaxDepth)
	}
	if err := reader.Check(); err != nil {
		return reader, usageError{err}
	}
	var err error
	reader.Exclude, err = corpora.NewGlobs(d.exclude...)
	if err != nil {
		return reader, usageError{err}
	}
	app.limitThreads(reader.Threads)
	err = d.formats.plug(app, &reader)
	return reader, err
}

// readerFor loads a model, and returns it with a reader of documents like its own.
func (d *dataFlags) readerFor(app *app, modelPath string) (*classifier.Model, corpora.Reader, error) {
	reader, err := d.reader(app)
	if err != nil {
		return nil, reader, err
	}
	model, err := classifier.LoadFile(modelPath)
	if err == nil {
		reader.Expected = model.Expected()
	}
	return model, reader, err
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
