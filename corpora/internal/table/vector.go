package table

import (
	"cmp"
	"errors"
	"fmt"
	"strings"

	"github.com/doccls/doccls/internal/base/jsonscan"
	"github.com/doccls/doccls/internal/document"
)

// vector returns the name of the column of numeric rows, or "".
func (w *wanted) vector() string { return cmp.Or(w.given.Vector, w.expected.Vector) }

// mayLackText says whether the vector alone will do for a table.
func (w *wanted) mayLackText() bool {
	return w.vector() != "" && len(w.given.Text)+len(w.expected.Text) == 0 && (!w.hasModel || w.expected.NoText)
}

// vectorsOf reads the cells of a column, and holds all to one length: the model's, unless that is 0.
func vectorsOf(column string, length int) filler {
	others := "the model's have"
	if length == 0 {
		others = "those before it have"
	}
	return func(d document.Document, cell string) (_ document.Document, err error) {
		if d.Vector, err = parseVector(cell); err != nil {
			return d, fmt.Errorf("the vector %s %w", excerpt(column), err)
		}
		if length = cmp.Or(length, len(d.Vector)); len(d.Vector) != length {
			return d, fmt.Errorf("the vector %s has length %d, and %s %d", excerpt(column), len(d.Vector), others, length)
		}
		return d, nil
	}
}

// parseVector reads a list of numbers as JSON, Python, NumPy or PostgreSQL writes
// it. Between semicolons they may have decimal commas. Zeros are kept.
func parseVector(cell string) ([]document.Component, error) {
	list := strings.Trim(cell, "[](){}"+jsonscan.Space)
	if list == "" || list == "null" {
		return nil, errors.New("is empty")
	}
	var items []string
	switch {
	case strings.Contains(list, ";"):
		items = strings.Split(strings.ReplaceAll(list, ",", "."), ";")
	case strings.Contains(list, ","):
		items = strings.Split(list, ",")
	default:
		items = strings.Fields(list)
	}
	vector := make([]document.Component, len(items))
	for i, item := range items {
		item = strings.Trim(item, `"`+jsonscan.Space)
		x, err := parseFinite(item)
		if err != nil {
			return nil, fmt.Errorf("holds %s at place %d, which %w", excerpt(item), i+1, err)
		}
		vector[i] = document.Component{Index: i + 1, Value: x}
	}
	return vector, nil
}

// checkVector refuses a document that comes from no table, where a vector is wanted.
func (w *wanted) checkVector(d *document.Document) error {
	if w.vector() == "" || d.Vector != nil {
		return nil
	}
	return fmt.Errorf("no vector: that is read from a table's column %s", excerpt(w.vector()))
}
