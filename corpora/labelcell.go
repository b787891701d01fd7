package corpora

import (
	"errors"
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/doccls/doccls/internal/base/setting"
)

var (
	errNoLabel = errors.New("the label is empty")
	errPairs   = setting.Errorf("every label is a pair of 0s and 1s, which names no class; "+
		"give each class a column, and repeat %v", setting.LabelColumn)
)

// A labelReader reads the labels of one table. In data that is to be classified,
// what it cannot read is no label, and no fault.
type labelReader struct {
	s  *scan
	id string
	// one and several are for the two kinds of column, by the cell as it is written.
	one, several labelCache
	// pairs counts the cells such as [0, 1], and cells all that were parsed.
	pairs, cells int
	numbers      numberColumn // of a column of targets
}

func (s *scan) newLabelReader(id string) *labelReader { return &labelReader{s: s, id: id} }

func (l *labelReader) cache(several bool) *labelCache {
	if several {
		return &l.several
	}
	return &l.one
}

// cell returns the labels in a cell of text.
func (l *labelReader) cell(text string, several bool) ([]string, error) {
	if labels, ok := l.cache(several).known[text]; ok {
		return labels, nil
	}
	labels, isList := splitLabels(text, several, l.s.schema.LabelSeparator)
	return l.settle(text, labels, isList, several)
}

// value returns the labels in a JSON value.
func (l *labelReader) value(value []byte, several bool) ([]string, error) {
	if labels, ok := l.cache(several).known[string(value)]; ok {
		return labels, nil
	}
	if value[0] == '"' {
		text, _ := jsonText(value)
		labels, isList := splitLabels(text, several, l.s.schema.LabelSeparator)
		return l.settle(string(value), labels, isList, several)
	}
	labels, ok := jsonLabels(value)
	if !ok {
		return l.refuse(errors.New("a label must be a string or a number, or a list of those"))
	}
	return l.settle(string(value), labels, !isScalar(value), several)
}

// settle judges the items that a cell was cut into, and remembers the labels under key.
func (l *labelReader) settle(key string, items []string, isList, several bool) ([]string, error) {
	for i, item := range items {
		items[i] = tidyLabel(item)
	}
	if isList && len(items) > 1 && !slices.ContainsFunc(items, func(item string) bool { return !isMark(item) }) {
		if len(items) == 2 {
			l.pairs++
		} else {
			l.warn(errors.New("lists of 0s and 1s are read by position, so the classes are named 0, 1, 2 and so on"))
			items = positionsOfOnes(items)
		}
	}
	for _, item := range items {
		switch {
		case isMissing(item) && l.s.SkipBadRows:
			return l.refuse(fmt.Errorf("the label is missing: %s", excerpt(item)))
		case isMissing(item):
			l.warn(setting.Errorf("%s stands for a missing value, and is taken as a label (%v leaves such rows out)", excerpt(item), setting.SkipBadRows))
		case item == "NA" || item == "N/A" || item == "None":
			l.warn(fmt.Errorf("%s is taken as a label; if it stands for a missing value, remove those rows", excerpt(item)))
		}
	}
	if !isList && !several && strings.Join(items, "") == "" {
		return l.refuse(errNoLabel)
	}
	l.cells++
	return l.cache(several).put(key, items), nil
}

// missingMarks are what pandas, databases, Hive and spreadsheets write for no value.
var missingMarks = []string{"NaN", "NULL", "<NA>", `\N`, "#N/A"}

func isMissing(label string) bool {
	return slices.ContainsFunc(missingMarks, func(mark string) bool { return strings.EqualFold(label, mark) })
}

// isMark says whether a tidy label is a 0 or a 1, as a number or a truth value.
func isMark(label string) bool {
	return label == "0" || label == "1" || label == "true" || label == "false"
}

func positionsOfOnes(marks []string) (positions []string) {
	for i, mark := range marks {
		if mark == "1" || mark == "true" {
			positions = append(positions, strconv.Itoa(i))
		}
	}
	return positions
}

// marks returns the names of those columns that are ticked in a row.
func (l *labelReader) marks(columns []column, cell func(at int) string) ([]string, error) {
	var ticked []string
	for _, c := range columns {
		switch mark := tidyLabel(cell(c.at)); strings.ToLower(mark) {
		case "1", "true", "yes", "y", "x":
			ticked = append(ticked, tidyLabel(c.name))
		case "0", "false", "no", "n", "":
		default:
			return l.refuse(fmt.Errorf("%s holds %s, but each of several label columns must hold 0 or 1", excerpt(c.name), excerpt(mark)))
		}
	}
	return ticked, nil
}

func (l *labelReader) refuse(cause error) ([]string, error) {
	if l.s.Unlabelled {
		return nil, nil
	}
	return nil, cause
}

func (l *labelReader) warn(doubt error) {
	if !l.s.Unlabelled {
		l.s.warn(l.id, doubt)
	}
}

// review looks back on a table that has ended with err, for what no one cell can show.
func (l *labelReader) review(err error) error {
	switch {
	case err != nil || l.s.Unlabelled:
		return err
	case l.pairs > 1 && l.pairs == l.cells:
		return errPairs
	}
	seen := map[string]bool{}
	for _, cache := range []labelCache{l.one, l.several} {
		for _, labels := range cache.known {
			for _, label := range labels {
				seen[label] = true
			}
		}
	}
	for _, label := range slices.Sorted(maps.Keys(seen)) {
		if separator, ok := joinerOf(label, seen); ok {
			l.warn(setting.Errorf("%s is taken as one label, though it joins others; %v makes it several",
				excerpt(label), setting.LabelSeparator.To("'"+separator+"'")))
			break
		}
	}
	return nil
}

// joinerOf returns the sign that makes a label look like several of those seen.
// Names often hold a comma, so all its parts must be known; for doccano's # one is enough.
func joinerOf(label string, seen map[string]bool) (string, bool) {
	for _, separator := range []string{"#", "|", ";", ","} {
		parts, known := strings.Split(label, separator), 0
		for _, part := range parts {
			if seen[tidyLabel(part)] {
				known++
			}
		}
		if len(parts) > 1 && (known == len(parts) || separator == "#" && known > 0 && !slices.Contains(parts, "")) {
			return separator, true
		}
	}
	return "", false
}
