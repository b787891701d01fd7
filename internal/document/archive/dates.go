package archive

import (
	"regexp"
	"slices"
	"strconv"
	"strings"
	"sync"
	"time"
)

// A Date is what the name of a folder such as 2024, 2024-03 or March says. The zero
// Date is that of any other folder.
type Date struct {
	layout string // of package time; "" for a span of years, a fiscal year or a quarter
	// Start is when it begins. What the name leaves out is zero.
	Start time.Time
	// Languages are those in which its month has this name.
	Languages Languages
}

// layouts are the names that are dates wherever they stand.
var layouts = sync.OnceValue(func() []string {
	all := []string{"2006", "200601", "January", "2006-01-02", "2006-01 January", "2006年", "2006年1月", "2006年01月", "1月", "01月"}
	for _, gap := range []string{"-", "_", ".", " ", " - "} {
		all = append(all, "01"+gap+"January", "01"+gap+"Jan")
		for _, month := range []string{"01", "January", "Jan"} {
			all = append(all, "2006"+gap+month, month+gap+"2006")
		}
	}
	return all
})

var yearSpan = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`^((?:19|20)\d\d)[-_–](?:19|20)?(\d\d)$`) })

// period matches a fiscal year or a year's quarter, and quarter one that stands in a year's folder.
var (
	period = sync.OnceValue(func() *regexp.Regexp {
		return regexp.MustCompile(`(?i)^(fy ?(20)?\d\d|20\d\d[-_ ]?q[1-4]|q[1-4][-_ ]20\d\d)$`)
	})
	quarter = []string{"Q1", "Q2", "Q3", "Q4"}
)

// otherNames are more often a planet and people than months, where they stand alone.
var otherNames = []string{"mars", "julio", "augustus"}

// DateOf reads a folder's name. Above is the date of the folder that holds it, since
// 03 and Jan are months only in a year, and may otherwise be a chapter and a person.
func DateOf(name string, above Date) (Date, bool) {
	var short []string
	switch {
	case strings.Contains(above.layout, "1") || strings.Contains(above.layout, "Jan"):
		short = []string{"02", "2"}
	case above != Date{}:
		short = []string{"01", "1", "Jan"}
	case slices.Contains(otherNames, strings.ToLower(name)):
		return Date{}, false
	}
	if period().MatchString(name) || short != nil && slices.Contains(quarter, strings.ToUpper(name)) {
		return Date{Languages: AnyLanguage}, true
	}
	name, languages := inEnglish(name)
	for _, layout := range slices.Concat(layouts(), short) {
		start, err := time.Parse(layout, name)
		isYear := !strings.Contains(layout, "2006") || 1900 <= start.Year() && start.Year() < 2100
		if err == nil && isYear && strings.EqualFold(start.Format(layout), name) {
			return Date{layout, start, languages}, true
		}
	}
	if years := yearSpan().FindStringSubmatch(name); years != nil { // such as a tax year
		first, _ := strconv.Atoi(years[1])
		if last, _ := strconv.Atoi(years[2]); last == (first+1)%100 {
			return Date{Start: time.Date(first, 1, 1, 0, 0, 0, 0, time.UTC), Languages: AnyLanguage}, true
		}
	}
	return Date{}, false
}

// NameFor returns the name of the same kind of folder for a time. It is "" for
// one that does not say on what day it starts, as a span of years does not.
func (d Date) NameFor(t time.Time) string {
	name, short := t.Format(d.layout), !strings.Contains(d.layout, "January")
	if !strings.Contains(d.layout, "Jan") {
		return name
	}
	return strings.Replace(name, AnyLanguage.monthName(t.Month(), short), d.Languages.monthName(t.Month(), short), 1)
}

// Undated returns a slash-separated path of folders without those that are dates.
func Undated(path string) string {
	var above Date
	return strings.Join(slices.DeleteFunc(strings.Split(path, "/"), func(name string) (isDate bool) {
		above, isDate = DateOf(name, above)
		return isDate
	}), "/")
}

// HasDates reports whether any of a model's classes has a date in its path. The
// model then takes such folders for classes, as it did when it was trained.
func HasDates(classes []string) bool {
	return slices.ContainsFunc(classes, func(class string) bool { return Undated(class) != class })
}
