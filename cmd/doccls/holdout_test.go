package main

import (
	"archive/zip"
	"crypto/sha256"
	"fmt"
	"strings"
	"testing"
	"time"

	"github.com/parquet-go/parquet-go"
)

type ticket struct {
	Text, Label string
	Thread      int64
	Sent        time.Time
}

// writeTickets writes 200 tickets in each format, out of order. A thread has five, with
// one label and a word of their own. From the 161st day on, "red" and "blue" swap meanings.
func writeTickets(t *testing.T) {
	var tickets []ticket
	files, sheet := fileTree{"t.csv": "text,label,thread,sent\n", "days.csv": "text,label,thread,sent\n"}, ""
	cells := func(texts ...string) (row string) {
		for _, text := range texts {
			row += `<c t="inlineStr"><is><t>` + text + "</t></is></c>"
		}
		return row
	}
	for i := range 200 {
		day := i * 77 % 200
		thread := day / 5
		k := ticket{
			fmt.Sprintf("%s case%c%c %x", []string{"red", "blue"}[(thread+day/160)%2], 'a'+thread/7, 'a'+thread%7, sha256.Sum256([]byte{byte(i)})),
			[]string{"hot", "cold"}[thread%2], int64(thread), time.Date(2024, 1, 1+day, 0, 0, 0, 0, time.UTC),
		}
		tickets = append(tickets, k)
		files["t.csv"] += fmt.Sprintf("%s,%s,%d,%s\n", k.Text, k.Label, thread, k.Sent.Format(time.DateOnly))
		files["days.csv"] += fmt.Sprintf("%s,%s,T%d,%s\n", k.Text, k.Label, thread, k.Sent.Format("2.1.2006"))
		files["t.jsonl"] += fmt.Sprintf(`{"text":%q,"label":%q,"thread":%d,"sent":%d}`+"\n", k.Text, k.Label, thread, day)
		files[fmt.Sprintf("mail/%s/%d.eml", k.Label, i)] = fmt.Sprintf("From: a@example.org\nTo: t%d@example.org\nDate: %s\n\n%s\n", thread, k.Sent.Format(time.RFC1123Z), k.Text)
		sheet += fmt.Sprintf(`<row>%s<c><v>%d</v></c><c s="1"><v>%d</v></c></row>`, cells(k.Text, k.Label), thread, 45292+day)
	}
	var book strings.Builder
	w := zip.NewWriter(&book)
	link := func(id, kind, target string) string {
		return fmt.Sprintf(`<Relationship Id=%q Type="http://schemas.openxmlformats.org/officeDocument/2006/relationships/%s" Target=%q/>`, id, kind, target)
	}
	const space = ` xmlns="http://schemas.openxmlformats.org/spreadsheetml/2006/main"`
	for name, content := range (fileTree{
		"_rels/.rels":                "<Relationships>" + link("a", "officeDocument", "xl/workbook.xml") + "</Relationships>",
		"xl/_rels/workbook.xml.rels": "<Relationships>" + link("a", "worksheet", "1.xml") + link("b", "styles", "styles.xml") + "</Relationships>",
		"xl/workbook.xml": "<workbook" + space + ` xmlns:r="http://schemas.openxmlformats.org/officeDocument/2006/relationships">` +
			`<sheets><sheet name="S" sheetId="1" r:id="a"/></sheets></workbook>`,
		"xl/styles.xml": "<styleSheet" + space + `><cellXfs><xf numFmtId="0"/><xf numFmtId="14"/></cellXfs></styleSheet>`,
		"xl/1.xml":      "<worksheet" + space + "><sheetData><row>" + cells("text", "label", "thread", "sent") + "</row>" + sheet + "</sheetData></worksheet>",
	}) {
		part, err := w.Create(name)
		noError(t, err)
		_, _ = fmt.Fprint(part, content)
	}
	noError(t, w.Close())
	files["t.xlsx"] = book.String()
	inFolderWith(t, files)
	noError(t, parquet.WriteFile("t.parquet", tickets))
}

func TestGroupsAndTheLatestAreHeldOutInEveryFormat(t *testing.T) {
	writeTickets(t)
	type summary struct {
		Latest struct {
			Column         string
			Documents      int
			Accuracy       float64
			RandomAccuracy float64 `json:"random_accuracy"`
			Worse          bool
		}
	}
	train := func(args ...string) summary {
		return decodeLines[summary](t, invoke(t, exitDone, append(args, "--kernel", "norm(words(1))", "-o", "m", "--format", "json")...).stdout)[0]
	}
	for _, c := range []struct {
		data, group, time string
		unasked           bool
	}{
		{"t.csv", "thread", "sent", true}, {"days.csv", "Thread", "sent", true}, {"t.jsonl", "thread", "sent", false},
		{"t.parquet", "thread", "sent", true}, {"t.xlsx", "thread", "sent", true}, {"mail", "to", "date", true},
	} {
		if got := train("train", c.data).Latest; strings.EqualFold(got.Column, c.time) != c.unasked {
			t.Errorf("%s: with no flag, got %+v", c.data, got)
		}
		// A thread's own word gives its label away, unless the thread is held out whole.
		loose := train("train", c.data, "--time-column", c.time).Latest
		whole := train("train", c.data, "--time-column", c.time, "--group-column", c.group).Latest
		if loose.Documents != 40 || loose.Accuracy > 0.1 || !loose.Worse || loose.RandomAccuracy < 0.9 || whole.RandomAccuracy > 0.82 {
			t.Errorf("%s: got %+v, and by groups %+v", c.data, loose, whole)
		}
		mentions(t, invoke(t, exitFailed, "train", c.data, "--group-column", "topic", "-o", "m").stderr, `"topic"`)
		mentions(t, invoke(t, exitFailed, "train", c.data, "--time-column", "when", "-o", "m").stderr, `"when"`)
	}
	mentions(t, invoke(t, exitDone, "train", "t.csv", "-o", "m").stdout, `by "sent", the latest 40 documents get`)
}
