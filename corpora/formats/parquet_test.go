package formats

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/parquet-go/parquet-go"

	"github.com/doccls/doccls/corpora"
)

func parquetOf[T any](t *testing.T, rows ...T) string {
	var file strings.Builder
	must(t, parquet.Write(&file, rows))
	return file.String()
}

// outcomes lists each document's text and labels, or its error.
func outcomes(r corpora.Reader, name, content string) (got []string) {
	r.Formats = testSet
	for doc, err := range r.Read(strings.NewReader(content), name) {
		if err != nil {
			got = append(got, err.Error())
		} else {
			got = append(got, fmt.Sprint(doc.Text, doc.Labels))
		}
	}
	return got
}

func TestAParquetListIsLinesOfTextOrSeveralLabels(t *testing.T) {
	file := parquetOf(t, struct{ Text, Labels []string }{[]string{`"Q&A"`, "a\tb < c"}, []string{"x, y", "z"}})
	if got, want := outcomes(corpora.Reader{}, "t.parquet", file), []string{"\"Q&A\"\na\tb < c[x, y z]"}; !slices.Equal(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
	hasWords(t, read(t, "t.parquet", file).Text, `Text Labels "Q&A" a b < c x, y z`)
}

func TestOnlyTheSchemaIsAParquetFilesHeader(t *testing.T) {
	type pair struct{ A, B string }
	file := parquetOf(t, pair{"text", "label"}, pair{"hello", "x"})
	if got := outcomes(corpora.Reader{}, "t.parquet", file); len(got) != 1 || !strings.Contains(got[0], `no text column among "A", "B"`) {
		t.Errorf("got %q", got)
	}
}

func TestAParquetListOfNumbersIsAVector(t *testing.T) {
	type row struct {
		Text    string
		Stars   int32
		Singles []float32 `parquet:",list"`
		Doubles []float64
	}
	file := parquetOf(t, row{"a", 4, []float32{0.1, -2e-7}, []float64{0.1, -2e-7}})
	for _, column := range []string{"singles", "doubles"} {
		r, got := corpora.Reader{Formats: testSet, Schema: &corpora.Schema{Target: "stars", Vector: column}}, ""
		for doc, err := range r.Read(strings.NewReader(file), "t.parquet") {
			must(t, err)
			got += fmt.Sprint(*doc.Target, doc.Vector)
		}
		if want := "4 [{1 0.1} {2 -2e-07}]"; got != want {
			t.Errorf("%s: got %s, want %s", column, got, want)
		}
	}
}

func TestParquetColumnsThatNobodyReadsStayUnread(t *testing.T) {
	type row struct {
		Text, Label, Page string
		Embedding         []float32 `parquet:",list"`
	}
	var written strings.Builder
	must(t, parquet.Write(&written, []row{{"a", "x", "<p>", make([]float32, 100_000)}, {}}, parquet.Compression(&parquet.Zstd)))
	file := written.String()
	for i, r := range []corpora.Reader{{}, {Expected: &corpora.Expected{}}, {Expected: &corpora.Expected{}, Cells: true, Columns: []string{"page"}}} {
		want := []string{"Page Text", "", "Page Text"}[i]
		r.Formats, r.Unlabelled, r.MaxUnpacked = testSet, true, 100_000 // which the embedding exceeds
		docs := 0
		for doc, err := range r.Read(strings.NewReader(file), "t.parquet") {
			must(t, err)
			var names []string
			for _, field := range doc.Fields {
				names = append(names, field.Name)
			}
			if docs++; strings.Join(names, " ") != want {
				t.Errorf("the fields are %q, want %s", names, want)
			}
		}
		if docs != 2 {
			t.Errorf("%d documents, want 2", docs)
		}
	}
}
