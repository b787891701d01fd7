package document

import (
	"cmp"
	"fmt"
	"math"
	"net/mail"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/doccls/doccls/internal/base/setting"
)

// mailDate is the field in which a mail has its date.
const mailDate = "Date"

// A layout reads one way to write a time. It returns a number that grows with the time.
type layout func(text string) (float64, bool)

func spelled(formats ...string) layout {
	return func(text string) (float64, bool) {
		for _, format := range formats {
			if t, err := time.Parse(format, text); err == nil {
				return float64(t.UnixMilli()), true
			}
		}
		return 0, false
	}
}

// withClock reads any of the dates, alone or with a time of day.
func withClock(dates ...string) layout {
	var formats []string
	for _, date := range dates {
		for _, clock := range []string{"", " 15:04:05", "T15:04:05Z07:00", "T15:04:05", " 15:04:05Z07:00", " 15:04", "T15:04", "T15:04Z07:00",
			"T15:04:05Z0700", " 15:04:05Z07", " 15:04:05 -0700", " 15:04:05 MST", " 3:04 PM", " 3:04:05 PM"} {
			formats = append(formats, date+clock)
		}
	}
	return spelled(formats...)
}

func inMail(text string) (float64, bool) {
	t, err := mail.ParseDate(text)
	return float64(t.UnixMilli()), err == nil
}

func asNumber(text string) (float64, bool) {
	x, err := strconv.ParseFloat(text, 64)
	return x, err == nil && !math.IsNaN(x)
}

// Times returns the time of each document, as numbers that grow with it, and the field
// that they come from. A document with none has −Inf.
//
// Without a column, they come from the mails' dates, or from the one field that holds ISO
// dates. They are nil unless there is such a field, and four documents in five have it.
func Times(docs []Document, column string) (times []float64, field string, err error) {
	iso := withClock("2006-01-02")
	if column != "" {
		times, err = namedTimes(docs, column, iso)
		return times, column, err
	}
	if times, dated, _ := read(docs, mailDate, inMail); 5*dated >= 4*len(docs) {
		return times, mailDate, nil
	}
	var tried []string
	for _, doc := range docs[:min(len(docs), 100)] {
		for _, f := range doc.Fields {
			if len(f.Text) < len(time.DateOnly) || f.Text[4] != '-' || IndexOfName(tried, f.Name) >= 0 {
				continue
			}
			tried = append(tried, f.Name)
			if these, dated, _ := read(docs, f.Name, iso); 5*dated >= 4*len(docs) {
				if times != nil {
					return nil, "", nil
				}
				times, field = these, f.Name
			}
		}
	}
	return times, field, nil
}

// namedTimes reads a column in the first layout that suits all of it.
func namedTimes(docs []Document, column string, iso layout) ([]float64, error) {
	dayFirst, monthFirst := withClock("2/1/2006", "2-1-2006", "2/1/06"), withClock("1/2/2006", "1-2-2006", "1/2/06")
	layouts := []layout{
		iso, asNumber, inMail, withClock("2006/1/2", "2006.1.2", "2006-1-2", "2006-01"), withClock("2.1.2006", "2.1.06"),
		withClock("2 Jan 2006", "2 January 2006", "2-Jan-2006", "2-Jan-06", "Jan 2, 2006", "January 2, 2006"), dayFirst, monthFirst,
	}
	var odd *Document
	most := -1
	for i, layout := range layouts {
		times, dated, failed := read(docs, column, layout)
		switch {
		case failed != nil && dated > most:
			odd, most = failed, dated
		case failed != nil:
		case dated == 0:
			return nil, setting.Errorf("no document has a value for %q; check %v", column, setting.TimeColumn)
		case i == len(layouts)-2:
			if other, _, failed := read(docs, column, monthFirst); failed == nil && !slices.Equal(times, other) {
				return nil, fmt.Errorf("the dates in %q may have the day or the month first; write them as 2024-03-31", column)
			}
			return times, nil
		default:
			return times, nil
		}
	}
	text, _ := odd.Field(column)
	return nil, fmt.Errorf("%s: %q has %.40q, which is no date like the others; write dates as 2024-03-31, or as numbers", cmp.Or(odd.ID, "a document"), column, text)
}

// read returns a field's times and their number, and the first document whose field holds something else.
func read(docs []Document, field string, in layout) (times []float64, dated int, failed *Document) {
	times = slices.Repeat([]float64{math.Inf(-1)}, len(docs))
	for i := range docs {
		text, _ := docs[i].Field(field)
		if text = strings.TrimSpace(text); text == "" {
			continue
		}
		if t, ok := in(text); ok {
			times[i], dated = t, dated+1
		} else if failed == nil {
			failed = &docs[i]
		}
	}
	return times, dated, failed
}
