package corpora_test

import (
	"bytes"
	"os"
	"slices"
	"testing"

	"github.com/doccls/doccls/corpora"
)

func TestAnswersOfLabelAreReadWithTheirCorrections(t *testing.T) {
	text, err := os.ReadFile("../internal/document/labellog/testdata/v1.jsonl")
	if err != nil {
		t.Fatal(err)
	}
	text = append(text, `{"id":"inbox/a.txt","label":"torn","te`...)
	const parcel = "Where is my parcel?\n<b>Grüße</b>"
	for name, c := range map[string]struct {
		reader corpora.Reader
		second string
	}{
		"labels.jsonl":  {corpora.Reader{}, parcel},
		"-":             {corpora.Reader{Unlabelled: true}, parcel},
		"other columns": {corpora.Reader{Schema: &corpora.Schema{Text: []string{"body"}, Labels: []string{"queue"}}}, parcel},
		"a field":       {corpora.Reader{Schema: &corpora.Schema{Text: []string{"Subject"}}}, "Late"},
	} {
		var got []string
		for doc, err := range c.reader.Read(bytes.NewReader(text), name) {
			if err != nil {
				t.Fatalf("%s: %v", name, err)
			}
			got = append(append(got, doc.ID, doc.Text), doc.Labels...)
		}
		want := []string{
			"inbox/a.txt", "Please refund my card", "billing", "inbox/b.eml", c.second, "delivery",
			"inbox/d.txt", "It never came", "delivery", "t.csv:7", "A new class with an old name", "money",
		}
		if !slices.Equal(got, want) {
			t.Errorf("%s: got %q", name, got)
		}
	}
}
