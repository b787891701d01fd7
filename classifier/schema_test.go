package classifier_test

import (
	"context"
	"fmt"
	"log"
	"path/filepath"
	"reflect"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/doccls/doccls/classifier"
	"github.com/doccls/doccls/corpora"
)

func ExampleModel_Expected() {
	const tickets = `subject,body,queue
Invoice,I was charged twice,billing
Refund,The invoice is too high,billing
Parcel,It has not come yet,delivery
Courier,The parcel is wet,delivery
`
	schema := corpora.Schema{Text: []string{"subject", "body"}, Labels: []string{"queue"}}
	docs := corpora.Reader{Schema: &schema}.Read(strings.NewReader(tickets), "tickets.csv")
	model, err := classifier.Train(context.Background(), docs, classifier.Options{Schema: schema})
	if err != nil {
		log.Fatal(err)
	}

	// The model remembers its columns.
	reader := corpora.Reader{Expected: model.Expected(), Unlabelled: true}
	decider, _ := model.Decider(classifier.Policy{})
	for doc, err := range reader.Read(strings.NewReader("body,subject\nStill waiting,Parcel\n"), "new.csv") {
		if err != nil {
			log.Fatal(err)
		}
		answer := decider.Decide(doc)
		fmt.Println(answer.Label)
	}
	// A plain text stands for every column.
	fmt.Println(model.Classify("a wrong invoice").Label)
	// Output:
	// delivery
	// billing
}

func TestAStoredModelKeepsItsSchema(t *testing.T) {
	m, err := classifier.LoadFile(filepath.Join("testdata", "schema1", "columns.model"))
	if err != nil {
		t.Fatal(err)
	}
	want := &corpora.Expected{
		Schema: corpora.Schema{Text: []string{"subject", "body"}, Labels: []string{"queue"}, LabelSeparator: "#"},
		Fields: []string{"subject", "body"}, Classes: []string{"billing", "delivery"},
	}
	if got := m.Expected(); !reflect.DeepEqual(got, want) {
		t.Errorf("got %+v, want %+v", got, want)
	}
}

func TestAStoredModelKeepsItsDepthAndReadsNames(t *testing.T) {
	m, err := classifier.LoadFile(filepath.Join("testdata", "schema1", "archive.model"))
	if err != nil {
		t.Fatal(err)
	}
	archive := fstest.MapFS{"Money/Tax/return-7.gif": {Data: []byte("GIF89a")}}
	var got []string
	for doc, err := range (corpora.Reader{Expected: m.Expected()}).OpenFS(archive, ".") {
		if err != nil {
			t.Fatal(err)
		}
		answer := decide(t, m, doc).Answer
		got = append(got, doc.Labels[0], answer.Label)
	}
	if want := []string{"Money/Tax", "Money/Tax"}; !reflect.DeepEqual(got, want) {
		t.Errorf("the label and the answer are %q, want %q", got, want)
	}
}

func TestAStoredModelKeepsTheLanguageOfItsScans(t *testing.T) {
	m, err := classifier.LoadFile(filepath.Join("testdata", "schema1", "ocr.model"))
	if err != nil || m.Expected().OCR != "eng+osd" {
		t.Errorf("got %+v, %v", m.Expected(), err)
	}
}
