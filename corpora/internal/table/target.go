package table

import (
	"errors"
	"fmt"
	"strings"

	"github.com/doccls/doccls/internal/document"
)

// target returns the number in a cell. A typed one, as JSON has, is in no locale.
func (l *labelReader) target(cell string, typed bool) (*float64, error) {
	cell = strings.TrimFunc(cell, isPadding)
	if cell == "" || isMissing(cell) || cell == "NA" || cell == "None" {
		return nil, ErrNoLabel
	}
	parse := parseFinite
	if !typed {
		parse = l.numbers.parse
	}
	x, err := targetBy(parse, cell)
	if !errors.Is(err, errTwoWays) {
		return x, err
	} else if l.unlabelled {
		return targetBy(l.numbers.settle, cell)
	}
	return nil, &pending{&l.numbers.shown, func(d document.Document) (_ document.Document, err error) {
		d.Target, err = targetBy(l.numbers.settle, cell)
		return d, err
	}}
}

func targetBy(parse func(string) (float64, error), cell string) (*float64, error) {
	x, err := parse(cell)
	if err != nil {
		return nil, fmt.Errorf("the target %s %w", excerpt(cell), err)
	}
	return &x, nil
}

// targetOfLabel gives a document that is no table's row its label as the target:
// the first number of a LIBSVM row, for one, or the name of its folder.
func (w *wanted) targetOfLabel(d *document.Document) (err error) {
	if !w.regression || d.Target != nil {
		return nil
	}
	label := strings.Join(d.Labels, ",")
	if err = ErrNoLabel; label != "" && !isMissing(label) {
		d.Target, err = targetBy(new(numberColumn).settle, label)
	}
	if d.Labels = nil; w.unlabelled {
		return nil
	}
	return err
}
