package main

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"iter"
	"os"
	"runtime"
	"slices"
	"sync"
	"sync/atomic"

	"golang.org/x/term"

	"github.com/doccls/doccls/config"
	"github.com/doccls/doccls/corpora"
	"github.com/doccls/doccls/internal/app/flags"
	"github.com/doccls/doccls/internal/app/input"
	"github.com/doccls/doccls/internal/app/render"
	"github.com/doccls/doccls/internal/base/output"
)

// documents is a stream of documents, as package corpora yields them.
type documents = iter.Seq2[corpora.Document, error]

// An app is what every verb shares: the standard streams and the global flags.
type app struct {
	stdin  io.Reader
	inputs input.Opener
	// stdout takes results. It is not buffered. Its first error is kept and
	// decides the exit status, even if a verb does not look at it.
	stdout *resultWriter
	// stderr takes warnings and progress.
	stderr *statusWriter
	format output.Format
	// config is the file that --config names, or an empty one.
	config *config.File

	started      bool // the command line was understood, and a verb began
	stale        bool // check found the model so
	skipped      atomic.Int64
	noLabel      atomic.Int64 // rows that were left out for having none
	firstNoLabel string
	filed        atomic.Int64 // files that were left out as sort's guesses
	encodings    sync.Map     // has the name of each that was guessed
	stoppers     stoppers
	// grace is the time.Duration that a verb needs to finish its work after a signal.
	grace atomic.Int64
	procs int // GOMAXPROCS before --threads lowered it, or 0
}

func newApp(stdin io.Reader, stdout, stderr io.Writer) *app {
	status := &statusWriter{w: stderr, columns: terminalColumns(stderr)}
	a := &app{
		stdin:  stdin,
		stdout: &resultWriter{w: stdout, columns: terminalColumns(stdout), status: status},
		stderr: status,
		format: output.FormatTable,
		config: new(config.File),
	}
	a.inputs = input.Opener{Stdin: stdin, TakenWhole: func(cause error) { a.notef("%v. Taking it as one document.", cause) }}
	return a
}

// run carries out a command line and returns the exit status.
func (a *app) run(ctx context.Context, args []string) int {
	root := newRootCommand(a)
	root.SetArgs(args)
	defer context.AfterFunc(ctx, func() {
		if a.grace.Load() == 0 { // Otherwise the work under way is to be finished.
			a.stoppers.stop()
		}
	})()
	cmd, err := root.ExecuteContextC(ctx)
	a.stoppers.stop()
	a.stderr.clear()
	runtime.GOMAXPROCS(a.procs)
	return a.exitStatus(ctx, cmd, err)
}

// limitThreads keeps all of the process, its decompression and garbage collection
// too, to n cores until the command ends. Zero is no limit.
func (a *app) limitThreads(n int) {
	if 0 < n && n < runtime.GOMAXPROCS(0) {
		a.procs = cmp.Or(a.procs, runtime.GOMAXPROCS(n))
	}
}

// screen is standard output, in the chosen format.
func (a *app) screen() render.Screen {
	return render.Screen{W: a.stdout, Format: a.format, Columns: a.stdout.columns}
}

// printf writes to standard output. Pass users' text through [output.Line].
func (a *app) printf(format string, args ...any) { _, _ = fmt.Fprintf(a.stdout, format, args...) }

// notef writes a line to standard error, with control codes made visible.
// Errors among the arguments name flags.
func (a *app) notef(format string, args ...any) {
	args = slices.Clone(args)
	for i, arg := range args {
		if err, ok := arg.(error); ok {
			args[i] = flags.Message(err)
		}
	}
	_, _ = fmt.Fprintln(a.stderr, output.Line(fmt.Sprintf(format, args...)))
}

// warnf is notef for a warning.
func (a *app) warnf(format string, args ...any) { a.notef("warning: "+format, args...) }

// skip names an input that was left out, and makes the exit status 3. A row with
// no label, or a file that sort filed, is no fault, and is only counted.
func (a *app) skip(err error) {
	if errors.Is(err, corpora.ErrFiled) {
		a.filed.Add(1)
		return
	}
	if skip, ok := errors.AsType[*corpora.SkipError](err); ok && errors.Is(err, corpora.ErrNoLabel) {
		if a.noLabel.Add(1) == 1 {
			a.firstNoLabel = skip.ID
		}
		return
	}
	a.skipped.Add(1)
	a.notef("skipped %v", err)
}

// readable returns docs without the inputs that could not be read, each of
// which goes to [app.skip].
func (a *app) readable(docs documents) documents {
	return func(yield func(corpora.Document, error) bool) {
		for doc, err := range docs {
			if err != nil && input.IsSkip(err) {
				a.skip(err)
			} else if !yield(doc, err) {
				return
			}
		}
	}
}

// collect reads all of docs that is readable into memory.
func (a *app) collect(ctx context.Context, docs documents) ([]corpora.Document, error) {
	var all []corpora.Document
	for doc, err := range a.readable(docs) {
		if err == nil {
			err = ctx.Err()
		}
		if err != nil {
			return nil, err
		}
		all = append(all, doc)
		a.progress("reading", len(all), 0)
	}
	return all, nil
}

// A resultWriter is standard output.
type resultWriter struct {
	w       io.Writer
	columns int // 0 unless w is a terminal
	status  *statusWriter
	err     error
}

func (r *resultWriter) Write(b []byte) (n int, err error) {
	if r.err != nil {
		return 0, r.err
	}
	if r.columns > 0 {
		r.status.clear()
	}
	n, r.err = r.w.Write(b)
	return n, r.err
}

// file describes what standard output is, or is nil.
func (r *resultWriter) file() (info os.FileInfo) {
	if file, ok := r.w.(*os.File); ok {
		info, _ = file.Stat()
	}
	return info
}

// terminalColumns returns the width of the terminal that w is, or 0 if it is none.
func terminalColumns(w io.Writer) int {
	file, ok := w.(*os.File)
	if !ok || !term.IsTerminal(int(file.Fd())) {
		return 0
	}
	if columns, _, err := term.GetSize(int(file.Fd())); err == nil && columns > 0 {
		return columns
	}
	return 80
}
