package table

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/doccls/doccls/internal/base/jsonscan"
	"github.com/doccls/doccls/internal/base/setting"
	"github.com/doccls/doccls/internal/document"
)

var errPairs = setting.Errorf("every label is a pair of 0s and 1s, which names no class; "+
	"give each class a column, and repeat %v", setting.LabelColumn)

// A labelColumn is a kind of column of labels, which its name shows.
type labelColumn int

const (
	otherColumn    labelColumn = iota
	singleColumn               // "label"
	severalColumn              // "labels"
	repeatedColumn             // several of one name, whose cells have been joined by line breaks
)

// A labelReader reads the labels of one table. In data that is to be classified,
// what it cannot read is no label, and no fault.
type labelReader struct {
	*wanted
	doubt func(error)
	// caches are for each kind of column, by the cell as it is written.
	caches [repeatedColumn + 1]labelCache
	// pairs counts the cells such as [0, 1], and cells all that were parsed.
	pairs, cells int
	// What some row has had: several labels, a list, a label in capitals, and a 0 for "no".
	several, lists, capitals, zeros bool

	numbers numberColumn // of a column of targets
}

func newLabelReader(w *wanted, doubt func(error)) *labelReader {
	return &labelReader{wanted: w, doubt: doubt, several: w.expected.MultiLabel}
}

// fill gives d the labels of a row, or its target.
func (l *labelReader) fill(d *document.Document, h *header, r row) (err error) {
	switch {
	case h.label == nil && h.inFolder() != nil:
		d.Labels = h.inFolder()
		return nil
	case h.label == nil:
		return l.refuse(ErrNoLabel)
	case len(h.label) > 1:
		d.Labels, err = l.marks(h.label, r)
		return l.refuse(err)
	}
	at := h.label[0].at
	switch value := r.json(at); {
	case l.regression:
		d.Target, err = l.target(cmp.Or(h.inPath, r.text(at)), value != nil && value[0] != '"')
	case value != nil:
		d.Labels, err = l.value(value, h.kind)
	default:
		d.Labels, err = l.cell(cmp.Or(h.inPath, r.text(at)), h.kind)
	}
	return l.refuse(err)
}

// refuse returns a fault in a row's labels, unless they are not needed.
func (l *labelReader) refuse(fault error) error {
	if l.unlabelled {
		return nil
	}
	return fault
}

// cell returns the labels in a cell of text.
func (l *labelReader) cell(text string, kind labelColumn) ([]string, error) {
	if labels, ok := l.caches[kind].known[text]; ok {
		return labels, nil
	}
	if text == "NA" && !l.capitals && !slices.Contains(l.expected.Classes, text) {
		// It is R's missing value, unless it stands among codes such as EU.
		return nil, pendingLabels(&l.capitals, func() bool { return l.capitals }, text)
	}
	return l.split(text, text, kind)
}

// value returns the labels in a JSON value.
func (l *labelReader) value(value []byte, kind labelColumn) ([]string, error) {
	if labels, ok := l.caches[kind].known[string(value)]; ok {
		return labels, nil
	}
	switch text, _ := jsonscan.Text(value); value[0] {
	case '"':
		return l.split(string(value), text, kind)
	case 'n':
		return nil, ErrNoLabel
	}
	labels, ok := jsonLabels(value)
	if !ok {
		return nil, errors.New("a label must be a string or a number, or a list of those")
	}
	return l.settle(string(value), labels, !jsonscan.IsScalar(value), kind)
}

func (l *labelReader) separator() string {
	return cmp.Or(l.given.LabelSeparator, l.expected.LabelSeparator)
}

func (l *labelReader) split(key, text string, kind labelColumn) ([]string, error) {
	if kind == repeatedColumn {
		return l.settle(key, strings.Split(text, "\n"), false, kind)
	}
	labels, isList := splitLabels(text, kind == severalColumn, l.separator())
	return l.settle(key, labels, isList, kind)
}

// settle judges the items that a cell was cut into, and remembers the labels under key.
func (l *labelReader) settle(key string, items []string, isList bool, kind labelColumn) ([]string, error) {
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
	blank := strings.Join(items, "") == ""
	items = slices.DeleteFunc(items, func(item string) bool {
		return item == "" || isMissing(item) && !slices.Contains(l.expected.Classes, item)
	})
	l.lists, l.several = l.lists || isList, l.several || len(items) > 1
	switch {
	case len(items) > 0:
	case !blank, !isList && kind < severalColumn && l.separator() == "", l.hasModel && !l.expected.MultiLabel:
		return nil, ErrNoLabel
	case !isList: // Among lists an empty cell is a missing value, since they have [] for none.
		return nil, pendingLabels(&l.several, func() bool { return l.several && !l.lists })
	case kind == singleColumn && strings.Trim(key, `"[] `) == "": // as doccano exports what nobody has annotated
		return nil, pendingLabels(&l.several, func() bool { return l.several })
	}
	for _, item := range items {
		l.capitals = l.capitals || len(item) > 1 && item != "NA" && strings.Trim(item, "ABCDEFGHIJKLMNOPQRSTUVWXYZ") == ""
		if (item == "NA" || item == "None") && !l.hasModel {
			l.warn(fmt.Errorf("%s is taken as a class; if it stands for a missing value, empty those cells", excerpt(item)))
		}
	}
	l.cells++
	return l.caches[kind].put(key, items), nil
}

// pendingLabels gives a row these labels, or none, if that proves to be its answer.
func pendingLabels(decided *bool, isAnswer func() bool, labels ...string) error {
	return &pending{decided, func(d document.Document) (document.Document, error) {
		if !isAnswer() {
			return d, ErrNoLabel
		}
		d.Labels = labels
		return d, nil
	}}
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
func (l *labelReader) marks(columns []column, r row) ([]string, error) {
	var ticked []string
	blank := true
	for _, c := range columns {
		mark := tidyLabel(r.text(c.at))
		switch blank = blank && mark == ""; strings.ToLower(mark) {
		case "1", "true", "yes", "y", "x":
			ticked = append(ticked, tidyLabel(c.name))
		case "0", "false", "no", "n":
			l.zeros = true
		case "":
		default:
			if isMissing(mark) || mark == "NA" {
				return nil, ErrNoLabel
			}
			return nil, fmt.Errorf("%s holds %s, but each of several label columns must hold 0 or 1", excerpt(c.name), excerpt(mark))
		}
	}
	if blank { // That says "none" only where no row says it with a 0.
		return nil, pendingLabels(&l.zeros, func() bool { return !l.zeros })
	}
	return ticked, nil
}

func (l *labelReader) warn(doubt error) {
	if !l.unlabelled {
		l.doubt(doubt)
	}
}

// review looks back on a table that has ended, for what no one cell can show.
func (l *labelReader) review() error {
	switch {
	case l.unlabelled:
		return nil
	case l.pairs > 1 && l.pairs == l.cells:
		return errPairs
	}
	seen := map[string]bool{}
	for _, cache := range l.caches {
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
