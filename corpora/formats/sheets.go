package formats

import (
	"errors"
	"slices"
)

// errSeenEnough ends a look at the start of a sheet.
var errSeenEnough = errors.New("seen enough")

// workbookRows emits a workbook's table: its main sheet, with any other that
// starts with the same row.
func (x *extraction) workbookRows(file spooledFile, emit func([]string) error) error {
	b, err := x.openBundle(file)
	if err != nil {
		return err
	}
	main, links, err := b.mainPart()
	if err != nil {
		return err
	}
	if !hasRole(links, "worksheet") {
		return errors.New("not an Excel workbook")
	}
	w, err := b.openWorkbook(main, links, x.maxUnpacked)
	if err != nil {
		return err
	}
	header, err := w.mainHeader()
	if err != nil {
		return err
	}
	// The sheets that were looked at are now read in full.
	clear(b.opened)
	started := false
	for _, sheet := range w.sheets {
		blank, inTable := 0, false
		err := w.rows(sheet, func(row []string) error {
			switch {
			case inTable:
				return emit(row)
			case len(row) == 0:
				blank++
				return nil
			case !slices.Equal(row, header):
				return errSeenEnough
			}
			if inTable = true; started {
				return nil
			}
			started = true
			for range blank { // so that a message's line is the sheet's row
				if err := emit(nil); err != nil {
					return err
				}
			}
			return emit(row)
		})
		if err != nil && !errors.Is(err, errSeenEnough) {
			return err
		}
	}
	return nil
}

// mainHeader returns the first row of the main sheet. That is the first with two
// rows of several cells, which a cover sheet seldom has, or else the longest.
func (w *workbook) mainHeader() (header []string, err error) {
	longest := 0
	for _, sheet := range w.sheets {
		var first []string
		length, wide := 0, 0
		err := w.rows(sheet, func(row []string) error {
			if len(row) == 0 {
				return nil
			}
			if length++; length == 1 {
				first = row
			}
			if i := slices.IndexFunc(row, isFilled); slices.ContainsFunc(row[i+1:], isFilled) {
				wide++
			}
			if wide == 2 {
				return errSeenEnough
			}
			return nil
		})
		if errors.Is(err, errSeenEnough) {
			return first, nil
		} else if err != nil {
			return nil, err
		}
		if length > longest {
			header, longest = first, length
		}
	}
	return header, nil
}

func isFilled(cell string) bool { return cell != "" }
