package formats

import (
	"math"
	"strconv"
	"strings"
	"time"
)

// dateStyles knows which of a workbook's cell styles show a number as a date.
type dateStyles struct {
	from1904 bool
	custom   map[int]bool // by the id of a number format
	isDate   []bool       // by the index of a style
	inCells  bool
}

// visit reads one event of the styles part.
func (d *dateStyles) visit(s *xmlScanner) error {
	switch {
	case s.opens("numfmt"):
		a := s.attrs("numfmtid", "formatcode")
		id, _ := strconv.Atoi(a[0])
		if d.custom == nil {
			d.custom = make(map[int]bool)
		}
		d.custom[id] = isDateFormat(a[1])
	case s.opens("cellxfs"), s.closes("cellxfs"):
		d.inCells = s.event == xmlStart
	case s.opens("xf") && d.inCells:
		id, _ := strconv.Atoi(s.attrs("numfmtid")[0])
		isDate, ok := d.custom[id]
		if !ok { // built in; 27 to 36 and 50 to 58 are East Asian
			isDate = 14 <= id && id <= 22 || 27 <= id && id <= 36 || 45 <= id && id <= 47 || 50 <= id && id <= 58
		}
		d.isDate = append(d.isDate, isDate)
	}
	return nil
}

// isDateFormat looks for a part of a date outside literals and [conditions].
func isDateFormat(code string) bool {
	var closer byte
	for i := 0; i < len(code); i++ {
		switch c := code[i]; {
		case closer != 0:
			if c == closer {
				closer = 0
			}
		case c == '"':
			closer = '"'
		case c == '[':
			closer = ']'
		case c == '\\', c == '_', c == '*':
			i++
		case strings.IndexByte("ymdhsYMDHS", c) >= 0:
			return true
		}
	}
	return false
}

// format writes a date in ISO 8601, and any other number with the 15 digits
// that a spreadsheet shows, so that a stored 1.1000000000000001 is 1.1.
func (d *dateStyles) format(value, style string) string {
	number, err := strconv.ParseFloat(value, 64)
	if err != nil {
		return value
	}
	const lastDay = 2958465 // 9999-12-31
	i, _ := strconv.Atoi(style)
	if i < 0 || i >= len(d.isDate) || !d.isDate[i] || !(0 <= number && number <= lastDay) {
		if !strings.ContainsAny(value, ".eE") {
			return value
		}
		return strconv.FormatFloat(number, 'g', 15, 64)
	}
	// Day 60 is 29 February 1900, which Excel counts though it never was.
	epoch := time.Date(1899, 12, 30, 0, 0, 0, 0, time.UTC)
	if d.from1904 {
		epoch = time.Date(1904, 1, 1, 0, 0, 0, 0, time.UTC)
	} else if number < 60 {
		epoch = epoch.AddDate(0, 0, 1)
	}
	layout := time.DateTime
	if number < 1 {
		layout = time.TimeOnly
	} else if number == math.Floor(number) {
		layout = time.DateOnly
	}
	return time.Unix(epoch.Unix()+int64(math.Round(number*24*60*60)), 0).UTC().Format(layout)
}
