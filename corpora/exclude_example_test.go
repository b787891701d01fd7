package corpora_test

import (
	"fmt"
	"log"
	"testing/fstest"

	"github.com/doccls/doccls/corpora"
)

func ExampleNewGlobs() {
	mail := fstest.MapFS{
		"billing/1.txt":        {Data: []byte("A wrong invoice")},
		"billing/drafts/2.txt": {Data: []byte("Dear")},
		"billing/fetch.log":    {Data: []byte("2 messages")},
	}
	exclude, err := corpora.NewGlobs("*.log", "drafts/")
	if err != nil {
		log.Fatal(err)
	}
	for doc, err := range (corpora.Reader{Exclude: exclude}).OpenFS(mail, ".") {
		fmt.Println(doc.ID, err)
	}
	// Output: billing/1.txt <nil>
}
