package corpora

import (
	"slices"
	"strconv"
	"strings"

	"golang.org/x/text/unicode/norm"

	"github.com/doccls/doccls/internal/base/setting"
)

func sameName(a, b string) bool {
	return strings.EqualFold(norm.NFC.String(strings.TrimSpace(a)), norm.NFC.String(strings.TrimSpace(b)))
}

func indexOfName(names []string, name string) int {
	return slices.IndexFunc(names, func(other string) bool { return sameName(other, name) })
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
	return slices.ContainsFunc(c, func(names []string) bool { return indexOfName(names, name) >= 0 })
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
			columns[i] = column{name, indexOfName(names, name)}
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

// isKnownColumn says whether a name could be that of the text, the labels or the id.
func (s *scan) isKnownColumn(name string) bool {
	return s.textChoices.includes(name) || s.labelChoices.includes(name) || isLabelName(name) || sameName(name, "id")
}

func isLabelName(name string) bool { return sameName(name, "label") || sameName(name, "labels") }

// A missingColumn is the fault of a table that lacks the text, or the labels.
type missingColumn struct{ error }

func (m missingColumn) Unwrap() error { return m.error }

func (s *scan) errNoText(names []string) error {
	return errNoColumn("text", s.schema.Text, s.expected.Text, setting.TextColumn, names)
}

func (s *scan) errNoLabels(names []string) error {
	if s.regression {
		return errNoColumn("target", s.schema.Labels, s.expected.Labels, setting.TargetColumn, names)
	}
	if s.Expected == nil && len(s.schema.Labels) == 0 && indexOfName(names, "target") >= 0 {
		return missingColumn{setting.Errorf("no label column among %s; name it with %v, or a column of numbers to predict with %v",
			quoteAll(names), setting.LabelColumn, setting.TargetColumn)}
	}
	return errNoColumn("label", s.schema.Labels, s.expected.Labels, setting.LabelColumn, names)
}

// errNoColumn says which of the given or expected columns is not among the names.
func errNoColumn(what string, given, expected []string, option setting.Setting, names []string) error {
	among := ""
	if shown := quoteAll(names); shown != "" {
		among = " among " + shown
	}
	lacking := func(wanted []string) string {
		return quoteAll(slices.DeleteFunc(slices.Clone(wanted), func(name string) bool { return indexOfName(names, name) >= 0 }))
	}
	switch {
	case len(given) > 0:
		return missingColumn{setting.Errorf("no column %s%s; check %v", lacking(given), among, option)}
	case len(expected) > 0:
		return missingColumn{setting.Errorf("no column %s, which the model was trained on,%s; name the %s column with %v",
			lacking(expected), among, what, option)}
	}
	return missingColumn{setting.Errorf("no %s column%s; name it with %v", what, among, option)}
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
