package main

import (
	"context"
	"errors"
	"fmt"
	"runtime"
	"strings"
	"syscall"

	"github.com/spf13/cobra"

	"github.com/doccls/doccls/internal/app/flags"
	"github.com/doccls/doccls/internal/app/outfile"
	"github.com/doccls/doccls/internal/base/atomicfile"
	"github.com/doccls/doccls/internal/base/output"
)

const (
	exitDone        = 0
	exitFailed      = 1
	exitUsage       = 2
	exitSkipped     = 3
	exitStale       = 4
	exitInterrupted = 130
)

// A usageError is a mistake in the command line that only a verb can see.
// Mistakes in the number of arguments or the syntax of a flag need no marking.
type usageError struct{ error }

func (e usageError) Unwrap() error { return e.error }

// usagef returns an error that leads to exit status 2.
func usagef(format string, args ...any) error { return usageError{fmt.Errorf(format, args...)} }

// exitStatus reports how cmd ended, and is the one place that turns errors into
// exit statuses.
func (a *app) exitStatus(ctx context.Context, cmd *cobra.Command, err error) int {
	_, isUsage := errors.AsType[usageError](err)
	isUsage = isUsage || errors.Is(err, outfile.ErrInput)
	unwritten := a.stdout.err
	if err != nil && !errors.Is(err, unwritten) {
		unwritten = nil // The verb's own failure matters more.
	}
	if files := int(a.filed.Load()); files > 0 { // It may be why there are too few documents.
		a.notef("note: left out %s that sort filed and nobody has moved since; --trust-filed takes such guesses for labels", output.Count(files, "file"))
	}
	switch {
	case err != nil && ctx.Err() != nil:
		a.notef("doccls: interrupted")
		return exitInterrupted
	case isClosedPipe(unwritten):
		// The reader has all that it wants, as with "doccls classify | head".
	case unwritten != nil:
		a.report(fmt.Errorf("cannot write to standard output: %w", atomicfile.Cause(unwritten)))
		return exitFailed
	case isUsage || err != nil && !a.started:
		a.report(err)
		a.notef("Run '%s --help' for usage.", cmd.CommandPath())
		return exitUsage
	case err != nil:
		a.report(err)
		return exitFailed
	}
	if rows := int(a.noLabel.Load()); rows > 0 {
		a.notef("note: left out %s with no label or target, such as %s", output.Count(rows, "row"), a.firstNoLabel)
	}
	switch {
	case a.stale:
		return exitStale
	case a.skipped.Load() > 0:
		return exitSkipped
	}
	return exitDone
}

func (a *app) report(err error) {
	_, _ = fmt.Fprintln(a.stderr, "doccls:", output.Lines(strings.TrimRight(flags.Message(err), "\n")))
}

func isClosedPipe(err error) bool {
	if runtime.GOOS == "windows" {
		const brokenPipe, noData = syscall.Errno(109), syscall.Errno(232)
		return errors.Is(err, brokenPipe) || errors.Is(err, noData)
	}
	return errors.Is(err, syscall.EPIPE)
}
