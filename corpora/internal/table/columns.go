package table

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"github.com/doccls/doccls/internal/base/setting"
	"github.com/doccls/doccls/internal/document"
)

// wanted are the columns to look for in each table.
type wanted struct {
	given    document.Schema
	expected Expected
	hasModel bool

	text, labels choices
	regression   bool // the labels' column holds targets
	unlabelled   bool
	roles        []role
}

// A role is a column that the schema may name, which fills one field of a document.
type role struct {
	what            string
	given, expected string // its name
	option          setting.Setting
	fill            filler
	// optional says that a table, or a row, may lack it.
	optional bool
}

// A filler returns d with what a cell holds. By value, d stays off the heap.
type filler func(d document.Document, cell string) (document.Document, error)

// asField makes a cell a field, which one of another type than text would not be.
func asField(name string) filler {
	return func(d document.Document, cell string) (document.Document, error) {
		d.Fields = append(d.Fields, document.Field{Name: name, Text: cell})
		return d, nil
	}
}

func (r role) column() string { return cmp.Or(r.given, r.expected) }

func (r role) errAbsent(names []string) error {
	return errNoColumn(r.what, listOf(r.given), listOf(r.expected), r.option, names)
}

func listOf(name string) []string {
	if name == "" {
		return nil
	}
	return []string{name}
}

func newWanted(opts Options) *wanted {
	w := &wanted{given: opts.Schema, hasModel: opts.Expected != nil, unlabelled: opts.Unlabelled}
	if w.hasModel {
		w.expected = *opts.Expected
	}
	given, expected := w.given, w.expected
	w.text = choicesOf(given.Text, expected.Text, "text")
	w.labels = choicesOf(given.Labels, expected.Labels, "label", "labels")
	if w.regression = given.Target != "" || expected.Target != ""; w.regression {
		w.labels = choicesOf(slices.Concat(listOf(given.Target), given.Labels), listOf(expected.Target), "target")
	}
	w.roles = slices.DeleteFunc([]role{
		{"vector", given.Vector, expected.Vector, setting.VectorColumn, vectorsOf(w.vector(), expected.VectorLength), false},
		{given: given.Group, fill: asField(given.Group), optional: true},
		{given: given.Time, fill: asField(given.Time), optional: true},
	}, func(r role) bool { return r.column() == "" })
	return w
}

// choices are the sets of columns that may serve one purpose, the best first.
type choices [][]string

// choicesOf returns the given columns alone, or else the expected ones before
// each of the usual.
func choicesOf(given, expected []string, usual ...string) choices {
	if len(given) > 0 {
		return choices{given}
	}
	var c choices
	if len(expected) > 0 {
		c = append(c, expected)
	}
	for _, name := range usual {
		c = append(c, []string{name})
	}
	return c
}

// includes says whether any choice has a column of this name.
func (c choices) includes(name string) bool {
	return slices.ContainsFunc(c, func(names []string) bool { return document.IndexOfName(names, name) >= 0 })
}

// A column is one that is wanted, with its place in a row or -1.
type column struct {
	name string
	at   int
}

func (c column) isAbsent() bool { return c.at < 0 }

// among returns the first choice of which names has every column, or nil. Where
// rows are sparse, and leave out what is empty, one column is enough.
func (c choices) among(names []string, sparse bool) []column {
	for _, wanted := range c {
		columns, found := make([]column, len(wanted)), 0
		for i, name := range wanted {
			columns[i] = column{name, document.IndexOfName(names, name)}
			if !columns[i].isAbsent() {
				found++
			}
		}
		if found == len(wanted) || sparse && found > 0 {
			return columns
		}
	}
	return nil
}

// isKnown says whether a name could be that of the text, the labels or the id.
func (w *wanted) isKnown(name string) bool {
	return w.text.includes(name) || w.labels.includes(name) || isLabelName(name) || document.SameName(name, "id")
}

func isLabelName(name string) bool {
	return document.SameName(name, "label") || document.SameName(name, "labels")
}

// A MissingColumn is the fault of a table that lacks the text, or the labels.
type MissingColumn struct {
	error
	names []string
}

func (m MissingColumn) Unwrap() error { return m.error }

// Columns returns the names of those that the table has.
func (m MissingColumn) Columns() []string { return m.names }

func (w *wanted) errNoText(names []string) error {
	return errNoColumn("text", w.given.Text, w.expected.Text, setting.TextColumn, names)
}

func (w *wanted) errNoLabels(names []string) error {
	if w.regression {
		return errNoColumn("target", slices.Concat(listOf(w.given.Target), w.given.Labels), listOf(w.expected.Target), setting.TargetColumn, names)
	}
	if !w.hasModel && len(w.given.Labels) == 0 && document.IndexOfName(names, "target") >= 0 {
		return MissingColumn{setting.Errorf("no label column among %s; name it with %v, or a column of numbers to predict with %v",
			quoteAll(names), setting.LabelColumn, setting.TargetColumn), names}
	}
	return errNoColumn("label", w.given.Labels, w.expected.Labels, setting.LabelColumn, names)
}

// errNoColumn says which of the given or expected columns is not among the names.
func errNoColumn(what string, given, expected []string, option setting.Setting, names []string) error {
	among := ""
	if shown := quoteAll(names); shown != "" {
		among = " among " + shown
	}
	lacking := func(wanted []string) string {
		return quoteAll(slices.DeleteFunc(slices.Clone(wanted), func(name string) bool { return document.IndexOfName(names, name) >= 0 }))
	}
	switch {
	case len(given) > 0:
		return MissingColumn{setting.Errorf("no column %s%s; check %v", lacking(given), among, option), names}
	case len(expected) > 0:
		return MissingColumn{setting.Errorf("no column %s, which the model was trained on,%s; name the %s column with %v",
			lacking(expected), among, what, option), names}
	}
	return MissingColumn{setting.Errorf("no %s column%s; name it with %v", what, among, option), names}
}

// quoteAll lists the first names that are not blank.
func quoteAll(names []string) string {
	const most = 12
	var shown []string
	for _, name := range names {
		if name = strings.TrimSpace(name); name == "" {
			continue
		}
		if len(shown) == most {
			shown = append(shown, "...")
			break
		}
		shown = append(shown, excerpt(name))
	}
	return strings.Join(shown, ", ")
}

// excerpt quotes the start of a piece of the user's data for a message.
func excerpt(text string) string {
	const most = 40
	n := 0
	for i := range text {
		if n++; n > most {
			return strconv.Quote(text[:i] + "...")
		}
	}
	return strconv.Quote(text)
}
