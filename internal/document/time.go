package document

import (
	"cmp"
	"fmt"
	"math"
	"net/mail"
	"slices"
	"strconv"
	"strings"
	"sync"
	"time"

	"github.com/doccls/doccls/internal/base/output"
	"github.com/doccls/doccls/internal/base/setting"
)

// mailDate is the field in which a mail has its date.
const mailDate = "Date"

// A layout reads one way to write a time. It returns a number that grows with the time.
type layout func(text string) (float64, bool)

// withClock reads any of the dates, alone or with a time of day.
func withClock(dates ...string) layout {
	var formats []string
	for _, date := range dates {
		for _, clock := range []string{"", " 15:04:05", "T15:04:05Z07:00", "T15:04:05", " 15:04:05Z07:00", " 15:04", "T15:04", "T15:04Z07:00",
			"T15:04:05Z0700", " 15:04:05Z07", " 15:04:05 -0700", " 15:04:05 MST", " 3:04 PM", " 3:04:05 PM"} {
			formats = append(formats, date+clock)
		}
	}
	return func(text string) (float64, bool) {
		text = strings.Join(strings.Fields(strings.ToUpper(strings.ReplaceAll(text, ", ", " "))), " ")
		for _, format := range formats {
			if t, err := time.Parse(format, text); err == nil {
				return float64(t.UnixMilli()), true
			}
		}
		return 0, false
	}
}

// dateLayouts are the ways to write a date. A column keeps to one of them.
var dateLayouts = sync.OnceValue(func() []layout {
	return []layout{
		withClock("2006-1-2", "2006/1/2", "2006.1.2", "2006-01"), withClock("2.1.2006", "2.1.06"), inMail,
		withClock("2 Jan 2006", "2 January 2006", "2-Jan-2006", "2-Jan-06", "2/Jan/2006", "2/Jan/06", "Jan 2 2006", "January 2 2006"),
		withClock("2/1/2006", "2-1-2006", "2/1/06"), withClock("1/2/2006", "1-2-2006", "1/2/06"),
	}
})

func inMail(text string) (float64, bool) {
	t, err := mail.ParseDate(text)
	return float64(t.UnixMilli()), err == nil
}

func asNumber(text string) (float64, bool) {
	x, err := strconv.ParseFloat(text, 64)
	return x, err == nil && !math.IsNaN(x)
}

// Times returns the time of each document in a column of dates or numbers, as numbers that
// grow with it. A document with none has −Inf.
func Times(docs []Document, column string) ([]float64, error) {
	r := readBest(docs, column, append([]layout{asNumber}, dateLayouts()...))
	switch {
	case r.failed != nil:
		text, _ := r.failed.Field(column)
		return nil, fmt.Errorf("%s: %q has %.40q, which is no date like the others; write dates as 2024-03-31, or as numbers", cmp.Or(r.failed.ID, "a document"), column, text)
	case r.dated == 0:
		return nil, setting.Errorf("no document has a value for %q; check %v", column, setting.TimeColumn)
	}
	return r.times, r.doubt
}

// FindTimes is Times for the mails' dates, or for the one field that holds dates. The times are
// nil unless four documents in five have one. Where there are dates that it cannot use, it says why.
func FindTimes(docs []Document) (times []float64, field string, doubt error) {
	if r := read(docs, mailDate, inMail); r.enough() {
		return r.times, mailDate, nil
	}
	var tried, found []string
	var dates reading
	for _, doc := range docs[:min(len(docs), trialRows)] {
		for _, f := range doc.Fields {
			if IndexOfName(tried, f.Name) >= 0 || !isDate(strings.TrimSpace(f.Text)) {
				continue
			}
			tried = append(tried, f.Name)
			if r := readBest(docs, f.Name, dateLayouts()); r.enough() {
				dates, found = r, append(found, f.Name)
			}
		}
	}
	switch {
	case len(found) > 1:
		return nil, "", setting.Errorf("there are dates in %s; name one with %v", output.Some(found), setting.TimeColumn)
	case len(found) == 0 || dates.doubt != nil:
		return nil, "", dates.doubt
	}
	return dates.times, found[0], nil
}

// trialRows is how many rows a layout is tried on before a whole column is read.
const trialRows = 100

func isDate(text string) bool {
	// Trying every layout is slow, and a table may have thousands of columns.
	if _, isNumber := asNumber(text); isNumber || len(text) > 64 || !strings.ContainsAny(text, "0123456789") {
		return false
	}
	return slices.ContainsFunc(dateLayouts(), func(in layout) bool { _, ok := in(text); return ok })
}

// A reading is a field's times in one layout.
type reading struct {
	times []float64
	dated int
	// failed is the first document whose field holds something else.
	failed *Document
	// doubt says that another layout reads as many documents, and differently.
	doubt error
}

func (r reading) enough() bool { return 5*r.dated >= 4*len(r.times) }

// readBest reads a field in the layout that suits most of it.
func readBest(docs []Document, field string, layouts []layout) (best reading) {
	for _, in := range layouts {
		r := read(docs[:min(len(docs), trialRows)], field, in)
		if r.dated > 0 || r.failed == nil {
			r = read(docs, field, in)
		}
		switch {
		case best.times == nil || r.dated > best.dated:
			best = r
		case r.dated == best.dated && r.dated > 0 && r.failed == best.failed && !slices.Equal(r.times, best.times):
			best.doubt = fmt.Errorf("the dates in %q may have the day or the month first; write them as 2024-03-31", field)
		}
	}
	return best
}

func read(docs []Document, field string, in layout) reading {
	r := reading{times: slices.Repeat([]float64{math.Inf(-1)}, len(docs))}
	for i := range docs {
		text, _ := docs[i].Field(field)
		if text = strings.TrimSpace(text); text == "" {
			continue
		}
		if t, ok := in(text); ok {
			r.times[i], r.dated = t, r.dated+1
		} else if r.failed == nil {
			r.failed = &docs[i]
		}
	}
	return r
}
