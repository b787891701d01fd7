package formats

import (
	"errors"
	"fmt"
	"strconv"
	"strings"
	"unicode/utf16"

	"github.com/doccls/doccls/corpora"
)

// The size of a sheet, in Excel and in ECMA-376.
const (
	maxRows    = 1 << 20
	maxColumns = 1 << 14
)

// A workbook is an XLSX file. Its sheets are streamed. excelize reads them half
// as fast in twice the memory, and adds 4 ms to the start of every command.
type workbook struct {
	*bundle
	sheets  []sheet
	strings []string
	dates   dateStyles
}

type sheet struct {
	name, part string
	hidden     bool
}

// openWorkbook reads what the sheets share. maxStrings bounds their text.
func (b *bundle) openWorkbook(main string, links []relation, maxStrings int64) (*workbook, error) {
	w, parts := &workbook{bundle: b}, partsByID(links)
	err := b.scan(main, func(s *xmlScanner) error {
		if s.opens("sheet") {
			a := s.attrs(":id", "state", "name")
			w.sheets = append(w.sheets, sheet{a[2], parts[a[0]], a[1] != "" && a[1] != "visible"})
		} else if s.opens("workbookpr") {
			w.dates.from1904, _ = strconv.ParseBool(s.attrs("date1904")[0])
		}
		return nil
	})
	for _, link := range links {
		switch {
		case err != nil:
			return nil, err
		case link.role == "styles" && b.has(link.part):
			err = b.scan(link.part, w.dates.visit)
		case link.role == "sharedStrings" && b.has(link.part):
			err = b.scan(link.part, func(s *xmlScanner) error {
				if !s.opens("si") {
					return nil
				}
				text, err := cellText(s, "si")
				w.strings = append(w.strings, text)
				if maxStrings -= int64(len(text)) + 1; maxStrings < 0 {
					return b.x.tooMuchText()
				}
				return err
			})
		}
	}
	return w, err
}

// workbookText adds the cells of all the visible sheets.
func (b *bundle) workbookText(main string, links []relation) error {
	w, err := b.openWorkbook(main, links, b.x.maxMarkup())
	for i := 0; err == nil && i < len(w.sheets); i++ {
		if !w.sheets[i].hidden {
			err = w.rows(w.sheets[i].part, b.x.addRow)
		}
	}
	return err
}

// workbookRows emits the rows of all the sheets.
func (x *extraction) workbookRows(file spooledFile, emit func(corpora.Row) error) error {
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
	for i := 0; err == nil && i < len(w.sheets); i++ {
		var merged merges
		s := w.sheets[i]
		if merged, err = b.mergesIn(s.part); err == nil {
			err = w.rows(s.part, func(cells []string) error {
				return emit(corpora.Row{Sheet: s.name, Hidden: s.hidden, Cells: merged.fill(cells)})
			})
		}
	}
	return err
}

// rows emits a sheet's rows, each as wide as the widest so far. An empty row
// has no cells, and those after the last full one are left out.
func (w *workbook) rows(sheet string, emit func([]string) error) error {
	var row []string
	number, emitted, width, column := 0, 0, 0, 0
	return w.scan(sheet, func(s *xmlScanner) error {
		switch {
		case s.opens("row"):
			stated, _ := strconv.Atoi(s.attrs("r")[0])
			if number, column = max(number+1, stated), 0; number > maxRows {
				return fmt.Errorf("row %d is outside the sheet", number)
			}
		case s.opens("c"):
			a := s.attrs("r", "t", "s")
			if a[0] != "" {
				column = columnIndex(a[0])
			}
			if column < 0 || column >= maxColumns {
				return fmt.Errorf("cell %q is outside the sheet", a[0])
			}
			text, err := w.cell(s, a[1], a[2])
			if err != nil {
				return err
			}
			if text != "" {
				width = max(width, column+1)
				row = append(row, make([]string, width-len(row))...)
				row[column] = text
			}
			column++
		case s.closes("row") && row != nil:
			// A far cell costs a few bytes in the file, and all before it here.
			err := w.x.unpack(16 * int64(len(row)+max(number-emitted, 0)))
			for emitted++; emitted < number && err == nil; emitted++ {
				err = emit(nil)
			}
			if err == nil {
				err = emit(row)
			}
			row = nil
			return err
		}
		return nil
	})
}

// columnIndex returns 0 for "A7" and 26 for "AA7".
func columnIndex(cell string) int {
	n := 0
	for i := 0; i < len(cell) && isLetter(cell[i]) && n <= maxColumns; i++ {
		n = 26*n + int(cell[i]|0x20-'a') + 1
	}
	return n - 1
}

// cell reads the cell just opened. A formula gives its last computed value.
func (w *workbook) cell(s *xmlScanner, cellType, style string) (string, error) {
	value, err := cellText(s, "c")
	if err != nil || value == "" {
		return "", err
	}
	switch cellType {
	case "s":
		i, err := strconv.Atoi(value)
		if err != nil || i < 0 || i >= len(w.strings) {
			return "", fmt.Errorf("a cell refers to the string %q, which is missing", value)
		}
		return w.strings[i], nil
	case "b":
		if value == "0" {
			return "FALSE", nil
		}
		return "TRUE", nil
	case "", "n":
		return w.dates.format(value, style), nil
	}
	return value, nil
}

// cellText gathers the values and runs of text up to the end of an element.
func cellText(s *xmlScanner, element string) (string, error) {
	var text strings.Builder
	for inText := false; s.next() && !s.closes(element); {
		switch {
		case s.event == xmlText && inText:
			if text.Write(s.tokens.Text()); int64(text.Len()) > s.x.maxMarkup() {
				return "", s.x.tooMuchText()
			}
		case s.opens("rph"): // the pronunciation of the text beside it
			s.skip()
		case s.event != xmlText:
			inText = s.opens("t") || s.opens("v")
		}
	}
	return unescapeCell(text.String()), s.err
}

var escapedUnits = pattern(`(_x[0-9A-Fa-f]{4}_)+`)

// unescapeCell decodes _x000D_, the spelling of UTF-16 code units that XML lacks.
func unescapeCell(text string) string {
	if !strings.Contains(text, "_x") {
		return text
	}
	return escapedUnits().ReplaceAllStringFunc(text, func(run string) string {
		var units []uint16
		for ; run != ""; run = run[len("_x0000_"):] {
			unit, _ := strconv.ParseUint(run[2:6], 16, 16)
			units = append(units, uint16(unit))
		}
		return string(utf16.Decode(units))
	})
}
