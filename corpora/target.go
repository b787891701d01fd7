package corpora

import (
	"errors"
	"fmt"
	"strings"

	"github.com/doccls/doccls/internal/base/setting"
)

var (
	errNoTarget    = errors.New("the target is empty")
	errNeedsLabels = setting.Errorf("the model learned classes and not numbers; leave out %v", setting.TargetColumn)
)

// target returns the number in a cell. A typed one, as JSON and Parquet have, is
// in no locale. In data that is to be classified, what cannot be read is no fault.
func (l *labelReader) target(cell string, typed bool) (*float64, error) {
	x, err := l.number(strings.TrimFunc(cell, isPadding), typed)
	switch {
	case err == nil:
		return &x, nil
	case l.s.Unlabelled:
		return nil, nil
	}
	return nil, err
}

func (l *labelReader) number(cell string, typed bool) (x float64, err error) {
	switch {
	case cell == "":
		return 0, errNoTarget
	case isMissing(cell) || cell == "NA" || cell == "N/A" || cell == "None":
		return 0, fmt.Errorf("the target is missing: %s", excerpt(cell))
	case typed:
		x, err = parseFinite(cell)
	default:
		x, err = l.numbers.parse(cell)
	}
	if err != nil {
		return 0, fmt.Errorf("the target %s %w", excerpt(cell), err)
	}
	return x, nil
}

// targetOfLabel gives a document that is no table's row its label as the target:
// the first number of a LIBSVM row, for one, or the name of its folder.
func (s *scan) targetOfLabel(d *Document) (err error) {
	if !s.regression || d.Target != nil {
		return nil
	}
	labels := labelReader{s: s}
	d.Target, err = labels.target(strings.Join(d.Labels, ","), false)
	d.Labels = nil
	return err
}
