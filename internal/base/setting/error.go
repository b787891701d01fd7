package setting

import (
	"errors"
	"fmt"
	"slices"
	"strings"
)

// An Error is an error whose message refers to settings.
type Error struct {
	// Settings are those that the message names, in its order.
	Settings []Setting

	err    error // as a Go program reads it
	format string
	args   []any
}

// Errorf is [fmt.Errorf] for a message with a [Setting] or a [Phrase] among its
// arguments. The result is an [*Error].
func Errorf(format string, args ...any) error {
	e := &Error{err: fmt.Errorf(format, args...), format: format, args: args}
	for _, arg := range args {
		if s, ok := arg.(Setting); ok {
			e.Settings = append(e.Settings, s)
		}
	}
	return e
}

func (e *Error) withFlags(flagOf func(option string) string) string {
	args := slices.Clone(e.args)
	for i, arg := range args {
		switch arg := arg.(type) {
		case Setting:
			args[i] = strings.TrimSpace("--" + flagOf(arg.Option) + " " + arg.value)
		case Phrase:
			args[i] = arg.Command
		case error:
			args[i] = errors.New(Reword(arg, flagOf))
		}
	}
	return fmt.Errorf(e.format, args...).Error()
}

func (e *Error) Error() string { return e.err.Error() }

// Unwrap leads to the errors that were given with %w.
func (e *Error) Unwrap() error { return e.err }

// A Phrase is advice that is no single setting, such as a function to call where
// the command has a verb.
type Phrase struct{ Library, Command string }

func (p Phrase) String() string { return p.Library }

// Reword returns the message of err as the command words it: each [*Error] that
// err is or wraps names flags in place of options.
func Reword(err error, flagOf func(option string) string) string {
	return reword(err.Error(), err, flagOf)
}

// reword rewrites the parts of message that come from err, outermost first.
func reword(message string, err error, flagOf func(string) string) string {
	if e, ok := err.(*Error); ok { //nolint:errorlint // this function walks the tree itself
		message = strings.Replace(message, e.Error(), e.withFlags(flagOf), 1)
	}
	if joined, ok := err.(interface{ Unwrap() []error }); ok {
		for _, inner := range joined.Unwrap() {
			message = reword(message, inner, flagOf)
		}
		return message
	}
	inner := errors.Unwrap(err)
	if inner == nil {
		return message
	}
	return reword(message, inner, flagOf)
}
