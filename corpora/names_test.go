package corpora_test

import (
	"fmt"
	"testing/fstest"

	"github.com/doccls/doccls/corpora"
)

func ExampleSchema_archive() {
	archive := fstest.MapFS{
		"Car/garage.txt":            {Data: []byte("oil and tyres")},
		"Money/Tax/2020/return.gif": {Data: []byte("GIF89a")},
		"Money/bank.txt":            {Data: []byte("a statement")},
		"inbox/new.txt":             {Data: []byte("not sorted yet")},
		".doccls/unfiled":           {Data: []byte("doccls-unfiled 1\n\"inbox\"\n")},
	}
	reader := corpora.Reader{Schema: &corpora.Schema{Depth: 2, Names: true}}
	for doc, err := range reader.OpenFS(archive, ".") {
		name, _ := doc.Field(corpora.NameField)
		fmt.Printf("%v %s %q %v\n", doc.Labels, name, doc.Text, err)
	}
	// Output:
	// [Car] garage.txt "oil and tyres" <nil>
	// [Money/Tax] return.gif "" <nil>
	// [Money] bank.txt "a statement" <nil>
}
