package main

import (
	"context"
	"errors"
	"slices"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"github.com/doccls/doccls/classifier"
	"github.com/doccls/doccls/config"
	"github.com/doccls/doccls/corpora"
	"github.com/doccls/doccls/internal/app/experiment"
	"github.com/doccls/doccls/internal/app/flags"
	"github.com/doccls/doccls/internal/base/output"
)

type experimentOptions struct {
	data            dataFlags
	dir             string
	starter, schema bool
}

func newExperimentCommand(app *app) *cobra.Command {
	var opts experimentOptions
	cmd := &cobra.Command{
		Use:   "experiment FILE -o DIR",
		Short: "Compare kernels and learners, and write a report",
		Long: `Try every candidate in an experiment file (YAML, TOML or JSON) on splits of the
training data, then train the best one and test it.

DIR gets report.html, results.json, results.csv, the best model and its answers
to the test documents. After an interruption, the same command resumes.`,
		Example: `  doccls experiment --init > experiment.yaml    # a commented starter
  doccls experiment experiment.yaml -o results`,
		Args: func(cmd *cobra.Command, args []string) error {
			if opts.starter || opts.schema {
				if len(args) > 0 {
					return errors.New("--init and --schema print to standard output: doccls experiment --init > FILE")
				}
				return nil
			}
			return takes("FILE")(cmd, args)
		},
		RunE: func(cmd *cobra.Command, args []string) error {
			return opts.run(cmd, app, args)
		},
	}
	cmd.Flags().StringVarP(&opts.dir, "output", "o", "", "write the results to this `DIR`")
	cmd.Flags().BoolVar(&opts.starter, "init", false, "print a commented experiment file that runs as it is")
	cmd.Flags().BoolVar(&opts.schema, "schema", false, "print the JSON Schema of experiment files")
	cmd.MarkFlagsMutuallyExclusive("init", "schema")
	opts.data.register(cmd)
	return cmd
}

func (opts *experimentOptions) run(cmd *cobra.Command, app *app, args []string) error {
	switch {
	case opts.starter:
		app.printf("%s", config.Starter())
		return nil
	case opts.schema:
		app.printf("%s", config.Schema())
		return nil
	case opts.dir == "":
		return usagef("name a folder for the results with -o DIR")
	}
	file, err := config.LoadFile(args[0])
	if err != nil {
		return err
	}
	// The keys that say how to read all data reach the experiment as flags do.
	if err := applySettings(cmd, file, flagKeys("", *file)); err != nil {
		return err
	}
	reader, err := opts.data.reader(app)
	if err != nil {
		return err
	}
	results, err := experiment.Run(cmd.Context(), file, experiment.Options{
		Dir: opts.dir, Version: release(), Reader: reader, ReaderFlags: readerFlags(cmd), Threads: opts.data.options.Threads,
		Progress: app.progress, Skip: app.skip, Note: func(line string) { app.notef("%s", line) },
	})
	if err != nil {
		return err
	}
	for _, d := range results.DataSets {
		for _, caveat := range d.Caveats() {
			app.warnf("%s: %s", d.Name, caveat)
		}
	}
	return results.Print(app.screen(), opts.dir)
}

// readerFlags returns the flags that say how all data is read, as words of a command.
// Those that a data set may have for itself are left to the experiment.
func readerFlags(cmd *cobra.Command) (words []string) {
	others := []string{"output", "threads", "cache", "no-cache"}
	for _, d := range flags.Of[config.Data]() {
		others = append(others, d.Name)
	}
	cmd.LocalNonPersistentFlags().VisitAll(func(flag *pflag.Flag) {
		if !flag.Changed || slices.Contains(others, flag.Name) {
			return
		}
		values := []string{flag.Value.String()}
		if list, ok := flag.Value.(pflag.SliceValue); ok {
			values = list.GetSlice()
		}
		for _, value := range values {
			words = append(words, "--"+flag.Name+"="+output.ShellWord(value))
		}
	})
	return words
}

// partFlags give train the documents of an experiment's winner.
type partFlags struct {
	experiment.Part
	demo bool
}

func (p *partFlags) register(cmd *cobra.Command) {
	cmd.Flags().Float64Var(&p.TestShare, "test-share", 0, "leave out the share `P` of DATA that an experiment sets aside for its test")
	cmd.Flags().IntVar(&p.Sample, "sample", 0, "learn from a stratified sample of about `N` documents, as an experiment does")
	cmd.Flags().BoolVar(&p.demo, "demo", false, "learn from the built-in corpus, in place of DATA")
}

// of returns the part of the data that the flags leave.
func (p partFlags) of(ctx context.Context, app *app, reader corpora.Reader, paths []string, opts classifier.Options) (documents, error) {
	docs := app.open(reader, paths...)
	switch {
	case !(0 <= p.TestShare && p.TestShare < 1):
		return nil, usagef("--test-share is %g; give a fraction below 1, such as 0.2", p.TestShare)
	case p.Sample < 0 || p.Sample == 1:
		return nil, usagef("--sample is %d; it must be at least 2", p.Sample)
	case p.demo && len(paths) > 0:
		return nil, usagef("--demo takes the place of DATA; leave out either")
	case p.demo:
		docs, _ = corpora.Demo()
	}
	if p.Part == (experiment.Part{}) {
		return app.readable(docs), nil
	}
	all, err := app.collect(ctx, docs)
	if err == nil && len(all) > 0 {
		all, _, err = p.Of(all, opts)
	}
	return corpora.Slice(all), err
}
