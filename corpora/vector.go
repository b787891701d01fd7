package corpora

import (
	"errors"
	"fmt"
	"strings"

	"github.com/doccls/doccls/internal/base/setting"
)

// vectorColumn finds the column of numeric rows among names. It is absent if none is wanted.
func (s *scan) vectorColumn(names []string) (column, error) {
	if s.schema.Vector == "" {
		return column{at: -1}, nil
	}
	c := column{s.schema.Vector, indexOfName(names, s.schema.Vector)}
	switch {
	case !c.isAbsent():
		return c, nil
	case s.given().Vector == "":
		return c, errNoColumn("vector", nil, []string{c.name}, setting.VectorColumn, names)
	}
	return c, errNoColumn("vector", []string{c.name}, nil, setting.VectorColumn, names)
}

// mayLackText says whether the vector alone will do for a table.
func (s *scan) mayLackText() bool {
	named := len(s.schema.Text)+len(s.expected.Text) > 0
	return s.schema.Vector != "" && !named && (s.Expected == nil || s.expected.NoText)
}

// vector reads a cell of the vector column, and holds all to one length.
func (s *scan) vector(cell string) ([]Component, error) {
	vector, err := parseVector(cell)
	if err != nil {
		return nil, fmt.Errorf("the vector %s %w", excerpt(s.schema.Vector), err)
	}
	others := "the model's have"
	if s.expected.VectorLength == 0 {
		others = "those before it have"
	}
	if s.vectorLength == 0 {
		s.vectorLength = len(vector)
	}
	if len(vector) != s.vectorLength {
		return nil, fmt.Errorf("the vector %s has length %d, and %s %d", excerpt(s.schema.Vector), len(vector), others, s.vectorLength)
	}
	return vector, nil
}

// parseVector reads a list of numbers as JSON, Python, NumPy or PostgreSQL writes
// it. Between semicolons they may have decimal commas. Zeros are kept.
func parseVector(cell string) ([]Component, error) {
	list := strings.Trim(cell, "[](){}"+jsonSpace)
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
	vector := make([]Component, len(items))
	for i, item := range items {
		item = strings.Trim(item, `"`+jsonSpace)
		x, err := parseFinite(item)
		if err != nil {
			return nil, fmt.Errorf("holds %s at place %d, which %w", excerpt(item), i+1, err)
		}
		vector[i] = Component{i + 1, x}
	}
	return vector, nil
}

// checkVector refuses a document that comes from no table, where a vector is wanted.
func (s *scan) checkVector(d *Document) error {
	if s.schema.Vector == "" || d.Vector != nil {
		return nil
	}
	return fmt.Errorf("no vector: that is read from a table's column %s", excerpt(s.schema.Vector))
}
