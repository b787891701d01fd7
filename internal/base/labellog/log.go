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
	// Answers has one element for each text, in the order of their first answers.
	Answers []*Answer
	// Renamings are in the order in which they were made.
	Renamings Renamings

	byText  map[string]*Answer
	classes map[string]bool
}

// An Answer is the last entry for a text, with its class as it is now called.
type Answer struct {
	Entry
	// Former are the labels that the text had before, by the names that they had then.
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

// Find returns the answer for a text, or nil.
func (l *Log) Find(text string) *Answer { return l.byText[text] }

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
	if l.byText == nil {
		l.byText, l.classes = map[string]*Answer{}, map[string]bool{}
	}
	switch {
	case e.Text != "":
		l.answer(e)
	case e.Was != "":
		l.rename(e)
	default:
		l.classes[e.Class] = true
	}
}

func (l *Log) answer(e Entry) {
	a := l.byText[e.Text]
	if a == nil {
		a = new(Answer)
		l.byText[e.Text], l.Answers = a, append(l.Answers, a)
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
		entry, err := parseLine(line)
		if err != nil {
			return nil, end, fmt.Errorf("line %d: %w", number, err)
		}
		if entry != nil {
			log.Add(*entry)
		}
	}
}
