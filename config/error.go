package config

import (
	"cmp"
	"fmt"
	"strings"

	"github.com/agnivade/levenshtein"
)

// An Error is a fault at one place in an experiment file.
type Error struct {
	File string
	// Line counts from 1. It is 0 but for a fault of syntax in TOML or JSON.
	Line int
	// Key is the setting at fault, such as "data[0].train", or "".
	Key string
	// Err is the cause.
	Err error
}

func (e *Error) Error() string {
	place := e.File
	if e.Line > 0 {
		place = fmt.Sprintf("%s:%d", place, e.Line)
	}
	if e.Key != "" {
		place += ": " + e.Key
	}
	return fmt.Sprintf("%s: %v", place, e.Err)
}

// Unwrap returns the cause.
func (e *Error) Unwrap() error { return e.Err }

// Errorf returns an [*Error] at a key such as "data[0].train". It is for faults
// that only the user of a file can see, such as a path that does not exist.
func (f *File) Errorf(key, format string, args ...any) error {
	return &Error{File: f.path, Key: cmp.Or(f.written[key], key), Err: fmt.Errorf(format, args...)}
}

// suggest proposes the choice that is nearest to a wrong word, or lists them
// all if none is near.
func suggest(word string, choices []string) string {
	if best, ok := nearest(word, choices); ok {
		return fmt.Sprintf("did you mean %q?", best)
	}
	return "choose among " + strings.Join(choices, ", ")
}

func nearest(word string, choices []string) (string, bool) {
	word = strings.ToLower(word)
	best, least := "", len(word)/3+2
	for _, c := range choices {
		if d := levenshtein.ComputeDistance(word, c); d < least && d < max(len(word), len(c)) {
			best, least = c, d
		}
	}
	return best, best != ""
}
