package formats_test

import (
	"fmt"
	"log"
	"testing/fstest"

	"github.com/doccls/doccls/corpora"
	"github.com/doccls/doccls/corpora/formats"
)

func Example() {
	paperwork := fstest.MapFS{
		"bills/march.html": {Data: []byte("<h1>Invoice</h1><p>Due in <b>30</b> days")},
		"letters/note.rtf": {Data: []byte(`{\rtf1\ansi See you at the caf\'e9}`)},
	}
	set := formats.New(formats.Options{})
	for doc, err := range (corpora.Reader{Formats: set}).OpenFS(paperwork, ".") {
		if err != nil {
			log.Fatal(err)
		}
		fmt.Printf("%s %q\n", doc.Labels, doc.Text)
	}
	if err := set.Close(); err != nil {
		log.Fatal(err)
	}
	// Output:
	// [bills] "Invoice\nDue in 30 days"
	// [letters] "See you at the café"
}

func ExampleParseConverter() {
	converter, err := formats.ParseConverter("doc=antiword -w 0 {}")
	if err != nil {
		log.Fatal(err)
	}
	options := formats.Options{Converters: []formats.Converter{converter}}
	fmt.Printf("%q\n", options.Converters)
	// Output: [{"doc" ["antiword" "-w" "0" "{}"]}]
}
