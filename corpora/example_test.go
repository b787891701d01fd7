package corpora_test

import (
	"errors"
	"fmt"
	"strings"
	"testing/fstest"

	"github.com/doccls/doccls/corpora"
)

func ExampleReader_Read() {
	table := strings.NewReader("Tickets, May\nbody;queue\nWhere is my parcel?;delivery\nCharged twice;billing\n")
	reader := corpora.Reader{Schema: &corpora.Schema{Text: []string{"body"}, Labels: []string{"queue"}}}
	for doc, err := range reader.Read(table, "tickets.csv") {
		if err != nil {
			fmt.Println(err)
			return
		}
		fmt.Println(doc.ID, doc.Labels, doc.Text)
	}
	// Output:
	// tickets.csv:1 [delivery] Where is my parcel?
	// tickets.csv:2 [billing] Charged twice
}

func ExampleReader_OpenFS() {
	files := fstest.MapFS{
		"mail/billing/1.txt":  {Data: []byte("Charged twice")},
		"mail/billing/2.png":  {Data: []byte("\x89PNG")},
		"mail/delivery/1.txt": {Data: []byte("Where is my parcel?")},
	}
	for doc, err := range (corpora.Reader{}).OpenFS(files, "mail") {
		if _, ok := errors.AsType[*corpora.SkipError](err); ok {
			fmt.Println("skipped", err)
			continue
		} else if err != nil {
			fmt.Println(err)
			return
		}
		fmt.Println(doc.ID, doc.Labels)
	}
	// Output:
	// mail/billing/1.txt [billing]
	// skipped mail/billing/2.png: a PNG image, not text
	// mail/delivery/1.txt [delivery]
}
