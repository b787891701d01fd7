package labellog

import (
	"bufio"
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"maps"
	"slices"
)

// ErrForeign says that a file is something else.
var ErrForeign = errors.New(`it was not written by "doccls label"`)

// A Log is what some entries come to. The zero Log has none.
type Log struct {
	// Answers has one element for each document, in the order of their first answers.
	Answers []*Answer
	// Renamings are in the order in which they were made.
	Renamings Renamings

	byKey   map[Key]*Answer
	classes map[string]bool
}

// An Answer is the last entry for a document, with its class as it is now called.
type Answer struct {
	Entry
	// Former are the labels that it had before, by the names that they had then.
	Former []string
}

// Renamings are entries with a Was.
type Renamings []Entry

// Apply returns what a class is called after the renamings.
func (r Renamings) Apply(class string) string {
	for _, e := range r {
		if class == e.Was {
			class = e.Class
		}
	}
	return class
}

// Find returns the answer for a document, or nil.
func (l *Log) Find(key Key) *Answer { return l.byKey[key] }

// Classes returns, in byte order, those that were added or that an answer has.
func (l *Log) Classes() []string {
	classes := maps.Clone(l.classes)
	for _, a := range l.Answers {
		classes[a.Label] = true
	}
	delete(classes, "")
	return slices.Sorted(maps.Keys(classes))
}

// Add takes in an entry.
func (l *Log) Add(e Entry) {
	if l.byKey == nil {
		l.byKey, l.classes = map[Key]*Answer{}, map[string]bool{}
	}
	switch {
	case e.Class == "":
		l.answer(e)
	case e.Was != "":
		l.rename(e)
	case e.Remove:
		delete(l.classes, e.Class)
	default:
		l.classes[e.Class] = true
	}
}

func (l *Log) answer(e Entry) {
	a := l.byKey[e.Key()]
	if a == nil {
		a = new(Answer)
		l.byKey[e.Key()], l.Answers = a, append(l.Answers, a)
	}
	a.relabel(e.Label)
	a.Entry = e
}

func (l *Log) rename(e Entry) {
	l.Renamings = append(l.Renamings, e)
	if l.classes[e.Was] {
		delete(l.classes, e.Was)
		l.classes[e.Class] = true
	}
	for _, a := range l.Answers {
		if a.Label == e.Was {
			a.relabel(e.Class)
		}
	}
}

func (a *Answer) relabel(label string) {
	if a.Label != "" && a.Label != label {
		a.Former = append(a.Former, a.Label)
	}
	a.Label = label
}

// An End says how a file ends.
type End struct {
	// Length is that of the lines that were taken in.
	Length int64
	// Torn says that a part of a line follows them, as a crash leaves it.
	Torn bool
	// Open says that the last of them is whole, but lacks its line feed.
	Open bool
	// Version is the highest that a header among them names.
	Version int
}

// Append returns the bytes to write at Length for an entry, and how the file then
// ends. They hold a header if the entry needs a higher version than the file has.
func (end End) Append(e Entry) (b []byte, after End) {
	if end.Open {
		b = append(b, '\n')
	}
	if e.version() > end.Version {
		b = fmt.Appendf(b, "%s:%d}\n", magic, e.version())
	}
	b = append(b, e.line()...)
	return b, End{Length: end.Length + int64(len(b)), Version: max(end.Version, e.version())}
}

// Read reads a file. Any damage but a torn last line is an error.
func Read(r io.Reader) (*Log, End, error) {
	log, lines := new(Log), bufio.NewReader(r)
	var end End
	for number := 1; ; number++ {
		raw, err := lines.ReadBytes('\n')
		last, line := errors.Is(err, io.EOF), trimLine(raw)
		switch {
		case err != nil && !last:
			return nil, end, err
		case len(raw) == 0:
			return log, end, nil
		case number == 1 && !Starts(line) && (!last || !bytes.HasPrefix([]byte(magic), line)):
			return nil, end, ErrForeign
		case last && !json.Valid(line):
			end.Torn = true
			return log, end, nil
		}
		end.Length, end.Open = end.Length+int64(len(raw)), last
		if len(line) == 0 {
			continue
		}
		version, entry, err := parseLine(line)
		if err != nil {
			return nil, end, fmt.Errorf("line %d: %w", number, err)
		}
		if end.Version = max(end.Version, version); version == 0 {
			log.Add(entry)
		}
	}
}
