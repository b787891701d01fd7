package document

import (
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
	} {
		if times, _, err := Times(table("At="+pair[0], "At="+pair[1]), "at"); err != nil || !(times[0] < times[1]) {
			t.Errorf("%q: got %v, %v", pair, times, err)
		}
	}
	for want, docs := range map[string][]Document{
		"day or the month": table("at=1/2/2024", "at=2/1/2024"), "at=soon": table("at=2024-01-02", "at=soon"), "no document": table("b=1"),
	} {
		if _, _, err := Times(docs, "at"); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
}

func TestTimesAreFoundUnaskedOnlyWhereThereIsNoDoubt(t *testing.T) {
	for row, want := range map[string]string{
		"date=Tue, 2 Jan 2024 10:00:00 +0000": "Date", "n=7|made=2024-01-02|part=2024-0099-17": "made",
		"made=2024-01-02|closed=2024-01-03": "", "made=02/01/2024": "", "made=1700000000": "",
	} {
		if times, got, err := Times(table(row, row), ""); err != nil || got != want || (times == nil) != (want == "") {
			t.Errorf("%s: got %q, %v", row, got, err)
		}
	}
}
