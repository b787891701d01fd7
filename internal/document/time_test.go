package document

import (
	"fmt"
	"slices"
	"strings"
	"testing"
)

// table makes documents from rows of "name=value|name=value".
func table(rows ...string) (docs []Document) {
	for _, row := range rows {
		doc := Document{ID: row}
		for cell := range strings.SplitSeq(row, "|") {
			name, text, _ := strings.Cut(cell, "=")
			doc.Fields = append(doc.Fields, Field{name, text})
		}
		docs = append(docs, doc)
	}
	return docs
}

func TestANamedColumnOfTimesIsReadInAnySpelling(t *testing.T) {
	for _, pair := range [][2]string{
		{"2023-12-31", "2024-01-02 08:00:00"}, {"2024-01-02T09:00:00+02:00", "2024-01-02T08:00:00.5Z"}, {"999", "1700000000"},
		{"31/12/2023", "2/1/2024"}, {"12/31/2023 9:00 AM", "12/31/2023 1:00 PM"}, {"3.1.2024", "2.2.2024"}, {"2023/12/31", "2024/1/2"},
		{"Dec 31, 2023", "2 Jan 2024"}, {"Sun, 31 Dec 2023 10:00:00 +0000", "Tue, 2 Jan 2024 10:00:00 +0000"}, {"", "2024-01-02"},
		{"31/Dec/23 9:00 am", "02/Jan/24 1:00 pm"}, {"12/31/2023, 9:00:00\u202fAM", "12/31/2023, 1:00:00\u202fPM"}, {"2023-12", "2024-01"},
		{"2 Jan 2024 09:00:00 +0200", "2 Jan 2024 08:00:00 GMT"},
	} {
		if times, err := Times(table("At="+pair[0], "At="+pair[1]), "at"); err != nil || !(times[0] < times[1]) {
			t.Errorf("%q: got %v, %v", pair, times, err)
		}
	}
	for want, docs := range map[string][]Document{
		"day or the month": table("at=1/2/2024", "at=2/1/2024"), "at=soon": table("at=2024-01-02", "at=soon"), "no document": table("b=1"),
	} {
		if _, err := Times(docs, "at"); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
}

func TestTimesAreFoundUnaskedInAnySpellingOrTheDoubtIsNamed(t *testing.T) {
	for _, c := range []struct{ row, field, doubt string }{
		{"date=Tue, 2 Jan 2024 10:00:00 +0000", "Date", ""},
		{"n=7|made=2024-01-02|part=2024-0099-17|version=1.2.3", "made", ""},
		{"made=1/13/2024 9:00 AM", "made", ""},
		{"made=02.01.2024", "made", ""},
		{"made=1700000000", "", ""},
		{"made=2024-01-02|closed=3 Jan 2024", "", `"made", "closed"`},
		{"made=02/01/2024", "", "day or the month"},
	} {
		times, field, doubt := FindTimes(table("made=N/A", c.row, c.row, c.row, c.row))
		if field != c.field || (times == nil) != (c.field == "") || (doubt == nil) != (c.doubt == "") || !strings.Contains(fmt.Sprint(doubt), c.doubt) {
			t.Errorf("%s: got %q, %v", c.row, field, doubt)
		}
	}
}

func TestOneLateRowSettlesWhetherTheDayComesFirst(t *testing.T) {
	rows := append(slices.Repeat([]string{"at=2/1/2024"}, 2*trialRows), "at=1/31/2024")
	if times, _, doubt := FindTimes(table(rows...)); doubt != nil || times[0] <= times[len(rows)-1] {
		t.Errorf("the first of February is not after January: %v", doubt)
	}
}
