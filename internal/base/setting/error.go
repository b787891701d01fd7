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

	err       error // as a Go program reads it
	withFlags string
}

// Errorf is [fmt.Errorf] for a message with a [Setting] or a [Phrase] among its
// arguments. The result is an [*Error].
func Errorf(format string, args ...any) error {
	e := &Error{err: fmt.Errorf(format, args...)}
	flags := slices.Clone(args)
	for i, arg := range args {
		switch arg := arg.(type) {
		case Setting:
			e.Settings = append(e.Settings, arg)
			flags[i] = arg.Flag()
		case Phrase:
			flags[i] = arg.Command
		}
	}
	e.withFlags = fmt.Errorf(format, flags...).Error()
	return e
}

func (e *Error) Error() string { return e.err.Error() }

// Unwrap leads to the errors that were given with %w.
func (e *Error) Unwrap() error { return e.err }

// A Phrase is advice that is no single setting, such as a function to call where
// the command has a verb.
type Phrase struct{ Library, Command string }

func (p Phrase) String() string { return p.Library }

// WithFlags returns the message of err as the command words it: each [*Error] that
// err is or wraps names flags in place of options.
func WithFlags(err error) string { return reword(err.Error(), err) }

// reword rewrites the parts of message that come from err, outermost first.
func reword(message string, err error) string {
	if e, ok := err.(*Error); ok { //nolint:errorlint // this function walks the tree itself
		message = strings.Replace(message, e.Error(), e.withFlags, 1)
	}
	if joined, ok := err.(interface{ Unwrap() []error }); ok {
		for _, inner := range joined.Unwrap() {
			message = reword(message, inner)
		}
		return message
	}
	inner := errors.Unwrap(err)
	if inner == nil {
		return message
	}
	return reword(message, inner)
}
