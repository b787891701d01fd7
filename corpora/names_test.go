package corpora_test

import (
	"fmt"
	"testing"
	"testing/fstest"

	"github.com/doccls/doccls/corpora"
)

func ExampleSchema_archive() {
	archive := fstest.MapFS{
		"Car/garage.txt":            {Data: []byte("oil and tyres")},
		"Money/2020/Tax/return.gif": {Data: []byte("GIF89a")},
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

func TestYearFoldersAreClassesOnlyAtTheTopOrForAModelThatHasSuch(t *testing.T) {
	archive := fstest.MapFS{"2023/Car/a": {}, "Tax/2024/a": {}, "Tax/2025/03/May": {}}
	for want, reader := range map[string]corpora.Reader{
		"[Car Tax Tax]":                {Schema: &corpora.Schema{Depth: corpora.AllLevels}},
		"[2023 Tax Tax]":               {},
		"[2023/Car Tax/2024 Tax/2025]": {Expected: &corpora.Expected{Schema: corpora.Schema{Depth: 2}, Classes: []string{"Tax/2024"}}},
	} {
		var labels []string
		for doc, err := range reader.OpenFS(archive, ".") {
			if labels = append(labels, doc.Labels...); err != nil {
				t.Fatal(err)
			}
		}
		if got := fmt.Sprint(labels); got != want {
			t.Errorf("got %s, want %s", got, want)
		}
	}
}
