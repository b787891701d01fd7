package main

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"net"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"sync"
	"time"

	"github.com/pkg/browser"
	"github.com/spf13/cobra"

	"github.com/doccls/doccls/corpora"
	"github.com/doccls/doccls/internal/app/filing"
	"github.com/doccls/doccls/internal/app/input"
	"github.com/doccls/doccls/internal/app/label"
	"github.com/doccls/doccls/internal/app/web"
	"github.com/doccls/doccls/internal/base/output"
)

type labelOptions struct {
	label.Options
	data             dataFlags
	labelled         []string
	lines, noBrowser bool
	port             uint16
}

func newLabelCommand(app *app) *cobra.Command {
	var opts labelOptions
	cmd := &cobra.Command{
		Use:   "label DATA... -o LABELS.jsonl",
		Short: "Label documents in the browser, while a model learns",
		Long: `Open a page that shows one document at a time, with its likeliest classes. A model
learns from each answer, and picks the documents that would teach it most.

Each answer is on disk before the page moves on. Ctrl-C stops, and the same
command resumes. "doccls train" reads LABELS.jsonl as it stands. Labels in DATA
are ignored.`,
		Example: `  doccls label inbox/ -o labels.jsonl
  doccls label tickets.csv --text-column body --labelled few.csv -o labels.jsonl
  doccls label inbox/ -o labels.jsonl --into archive/`,
		Args: takes("DATA..."),
		RunE: func(cmd *cobra.Command, args []string) error {
			return opts.run(cmd.Context(), app, args)
		},
	}
	flags := cmd.Flags()
	flags.StringVarP(&opts.Labels, "output", "o", "", "keep the answers in `LABELS.jsonl`, and resume from it")
	flags.StringArrayVar(&opts.labelled, "labelled", nil, "also learn from this `DATA`, which is labelled already")
	flags.StringVar(&opts.Model, "model", "", "the `MODEL` that the page saves (default: LABELS.model)")
	flags.StringVar(&opts.Into, "into", "", "move the labelled files into class folders in `DIR`")
	flags.BoolVar(&opts.lines, "lines", false, "take each line of DATA as a document")
	flags.Uint16Var(&opts.port, "port", 0, "serve the page on port `N` of 127.0.0.1 (default: a free one)")
	flags.BoolVar(&opts.noBrowser, "no-browser", false, "only print the page's address")
	flags.Uint64Var(&opts.Training.Seed, "seed", 0, "seed `N` of the random picks and of training")
	opts.data.register(cmd)
	return cmd
}

// labelTimeout is how long a request of the page may take.
const labelTimeout = 30 * time.Second

func (opts *labelOptions) check(paths []string) error {
	if opts.Labels == "" || opts.Labels == "-" {
		return usagef("say which file keeps the answers, with -o LABELS.jsonl")
	}
	if opts.data.schema.Target != "" || opts.data.schema.Vector != "" {
		return usagef("label gives classes to texts, so it takes neither --target-column nor --vector-column")
	}
	opts.Model = cmp.Or(opts.Model, strings.TrimSuffix(opts.Labels, filepath.Ext(opts.Labels))+".model")
	if opts.Model == "-" || samePath(opts.Model, opts.Labels) {
		return usagef("the model needs a file of its own; name one with --model")
	}
	for _, path := range slices.Concat(paths, opts.labelled) {
		_, err := os.Stat(path)
		switch {
		case samePath(path, opts.Labels):
			return usagef("%s is both data and the file for the answers; give -o another name", path)
		case path != "-" && errors.Is(err, os.ErrNotExist):
			return fmt.Errorf("%s: %w", path, errors.Unwrap(err))
		}
	}
	if opts.Into == "" {
		return nil
	}
	if opts.lines || slices.ContainsFunc(paths, func(path string) bool { return !isFolder(path) }) {
		return usagef("--into moves files, so DATA must be folders, with one document a file")
	}
	if _, err := os.Stat(opts.Into); err == nil && !isFolder(opts.Into) {
		return usagef("--into: %s is not a folder", opts.Into)
	}
	return nil
}

// samePath reports whether two paths, which need not exist, are spelled alike.
func samePath(a, b string) bool {
	if filepath.Base(a) != filepath.Base(b) {
		return false
	}
	a, errA := filepath.Abs(a)
	b, errB := filepath.Abs(b)
	return errA == nil && errB == nil && a == b
}

func (opts *labelOptions) run(ctx context.Context, app *app, paths []string) error {
	if err := opts.check(paths); err != nil {
		return err
	}
	reader, err := opts.data.reader(app)
	if err != nil {
		return err
	}
	listener, err := net.Listen("tcp", net.JoinHostPort("127.0.0.1", strconv.Itoa(int(opts.port))))
	if err != nil {
		return err
	}
	defer listener.Close() //nolint:errcheck // Serving closes it too.

	opts.Inboxes, opts.Training.Schema, opts.Training.Threads = paths, opts.data.schema, opts.data.threads
	session, err := label.Open(opts.Options)
	if errors.Is(err, label.ErrForeign) {
		return fmt.Errorf("%w; give -o another name, and this file as --labelled if it holds labels", err)
	} else if err != nil {
		return err
	}
	defer session.Close()
	if err := checkModelPath(opts.Model, "--model"); err != nil {
		return err
	}
	if err := opts.load(ctx, app, session, reader); err != nil {
		return err
	}
	if err := opts.serve(ctx, app, session, listener); err != nil {
		return err
	}
	opts.finish(context.WithoutCancel(ctx), app, session)
	return nil
}

func (opts *labelOptions) load(ctx context.Context, app *app, session *label.Session, reader corpora.Reader) (err error) {
	// A pile that lies among the labelled folders is no class.
	beforehand, exclude := reader, slices.Clone(opts.data.exclude)
	for _, root := range opts.labelled {
		exclude = append(exclude, filing.PatternsIn(root, opts.Inboxes...)...)
	}
	beforehand.Exclude, err = corpora.NewGlobs(exclude...)
	if err != nil {
		return err
	}
	labelled, err := app.collect(ctx, opts.withoutResults(app.open(beforehand, opts.labelled...)))
	if err != nil {
		return err
	}
	reader.Unlabelled, reader.Lines, reader.Whole = true, opts.lines, opts.Into != ""
	pile, err := app.collect(ctx, opts.withoutResults(app.inputs.RowsOrWhole(reader, input.IsSpreadsheet, opts.Inboxes...)))
	if err != nil {
		return err
	}
	intake, err := session.Load(pile, labelled)
	if err != nil {
		return err
	}
	if intake.Torn {
		app.warnf("%s: the last line was cut short, and is left out", opts.Labels)
	}
	if intake.Empty > 0 {
		app.warnf("left out %s with no text", output.Count(intake.Empty, "document"))
	}
	err = session.FindFiled(ctx, func(folder string) documents { return reader.Open(folder) })
	if err != nil {
		return err
	}
	return session.Prepare(ctx)
}

// withoutResults leaves out the answers and the model, if they lie among the data.
func (opts *labelOptions) withoutResults(docs documents) documents {
	return func(yield func(corpora.Document, error) bool) {
		for doc, err := range docs {
			path := doc.ID
			if opts.lines {
				path = path[:max(0, strings.LastIndexByte(path, ':'))]
			}
			isResult := samePath(path, opts.Labels) || samePath(doc.ID, opts.Model)
			if !isResult && !yield(doc, err) {
				return
			}
		}
	}
}

func (opts *labelOptions) serve(ctx context.Context, app *app, session *label.Session, listener net.Listener) error {
	// Saving and filing go on after Ctrl-C. A second one ends them safely.
	app.grace.Store(int64(time.Hour))
	handler, path := session.Handler()
	address := web.URL(listener.Addr()) + path
	app.stderr.clear()
	app.notef("Label at this address. Ctrl-C stops, and the same command resumes.")
	if app.format == output.FormatJSON {
		app.printf("{\"url\":%q}\n", address)
	} else {
		app.printf("%s\n", address)
	}
	if !opts.noBrowser {
		go openBrowser(app, address) // It may not return until the browser does.
	}

	learning, stop := context.WithCancel(ctx)
	var learner sync.WaitGroup
	defer learner.Wait()
	defer stop()
	learner.Go(func() { session.Learn(learning) })
	return web.Serve(ctx, listener, handler, web.Timeouts{Arrival: labelTimeout, Answer: labelTimeout})
}

func openBrowser(app *app, address string) {
	browser.Stdout, browser.Stderr = io.Discard, io.Discard
	if err := browser.OpenURL(address); err != nil {
		app.warnf("no browser could be opened, so open the address yourself: %v", err)
	}
}

// finish files what is labelled, and says where things stand.
func (opts *labelOptions) finish(ctx context.Context, app *app, session *label.Session) {
	session.Finish(func(news string) { app.notef("%s", strings.ReplaceAll(news, "\n", " ")) })
	filed, err := session.File(ctx)
	if err != nil {
		app.skip(fmt.Errorf("filing into %s: %w", opts.Into, err))
	}
	for _, why := range filed.Left {
		app.skip(why)
	}
	if filed.Moved > 0 {
		app.notef("%s", filed.Summary(opts.Into))
	}
	app.notef("%s", session.Summary())
}
