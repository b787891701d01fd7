package formats

import (
	"fmt"
	"math"
	"strconv"
	"strings"
	"time"
)

// A numberKind is what a number format shows a number as.
type numberKind int

const (
	plainNumber numberKind = iota
	dateNumber
	elapsedTime
)

// dateStyles knows which of a workbook's cell styles show a number as a date or a duration.
type dateStyles struct {
	from1904 bool
	custom   map[int]numberKind // by the id of a number format
	kinds    []numberKind       // by the index of a style
	inCells  bool
}

// visit reads one event of the styles part.
func (d *dateStyles) visit(s *xmlScanner) error {
	switch {
	case s.opens("numfmt"):
		a := s.attrs("numfmtid", "formatcode")
		id, _ := strconv.Atoi(a[0])
		if d.custom == nil {
			d.custom = make(map[int]numberKind)
		}
		d.custom[id] = formatKind(a[1])
	case s.opens("cellxfs"), s.closes("cellxfs"):
		d.inCells = s.event == xmlStart
	case s.opens("xf") && d.inCells:
		id, _ := strconv.Atoi(s.attrs("numfmtid")[0])
		kind, ok := d.custom[id]
		if !ok {
			kind = builtInKind(id)
		}
		d.kinds = append(d.kinds, kind)
	}
	return nil
}

// builtInKind follows ECMA-376, in which ids from 27 to 36 and from 50 are East Asian and Thai.
func builtInKind(id int) numberKind {
	switch {
	case id == 46, id == 79:
		return elapsedTime
	case 14 <= id && id <= 22, 27 <= id && id <= 36, 45 <= id && id <= 47, 50 <= id && id <= 58, 71 <= id && id <= 81:
		return dateNumber
	}
	return plainNumber
}

// formatKind looks for [h], [m] or [s], or else for a part of a date outside
// literals and [conditions].
func formatKind(code string) numberKind {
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
			unit, _, _ := strings.Cut(strings.ToLower(code[i+1:min(len(code), i+5)]), "]")
			if unit != "" && strings.Trim(unit, "hms") == "" {
				return elapsedTime
			}
			closer = ']'
		case c == '\\', c == '_', c == '*':
			i++
		case strings.IndexByte("ymdhsYMDHS", c) >= 0:
			return dateNumber
		}
	}
	return plainNumber
}

// format writes a date in ISO 8601, a duration as 36:00:00, and any other number
// with the 15 digits that a spreadsheet shows, so that a stored 1.1000000000000001 is 1.1.
func (d *dateStyles) format(value, style string) string {
	number, err := strconv.ParseFloat(value, 64)
	if err != nil {
		return value
	}
	const lastDay = 2958465 // 9999-12-31
	kind := plainNumber
	if i, _ := strconv.Atoi(style); 0 <= i && i < len(d.kinds) {
		kind = d.kinds[i]
	}
	if kind == elapsedTime && math.Abs(number) <= lastDay {
		return duration(number)
	}
	if kind == plainNumber || !(0 <= number && number <= lastDay) {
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

func duration(days float64) string {
	sign, seconds := "", int64(math.Round(math.Abs(days)*24*60*60))
	if days < 0 {
		sign = "-"
	}
	return fmt.Sprintf("%s%d:%02d:%02d", sign, seconds/3600, seconds/60%60, seconds%60)
}
