package main

import (
	"fmt"
	"io"
	"reflect"
	"slices"
	"strings"
	"testing"

	"github.com/doccls/doccls/internal/dev/testenv"
	"github.com/parquet-go/parquet-go"
)

func TestFilterPartsItsInputAsClassifyAnswers(t *testing.T) {
	withSamples(t)
	invoke(t, exitDone, "train", "tags.jsonl", "-o", "tags.model")
	// This is many buffers long, and its last line has no end.
	rows := strings.TrimSpace(strings.Repeat(strings.ReplaceAll(contentOf(t, "test.jsonl"), "\n", " \r\n"), 50))
	noError(t, fileTree{"rows.jsonl": rows}.write("."))
	for _, model := range []string{"mail.model", "tags.model"} {
		args := []string{model, "rows.jsonl", "--min-confidence", "billing=0.7"}
		answers := decodeLines[struct {
			Label  string
			Labels []string
		}](t, invoke(t, exitDone, slices.Concat([]string{"classify", "--format", "json"}, args)...).stdout)
		want := map[bool]string{}
		for i, line := range slices.Collect(strings.Lines(rows)) {
			want[answers[i].Label == "billing" || slices.Contains(answers[i].Labels, "billing")] += line
		}
		for flag, keeps := range map[string]bool{"--keep": true, "--drop": false} {
			got := invoke(t, exitDone, slices.Concat([]string{"filter", flag, "billing", "--rest", "rest.jsonl"}, args)...)
			if got.stdout != want[keeps] || contentOf(t, "rest.jsonl") != want[!keeps] || got.stdout == "" {
				t.Errorf("%s %s: the rows differ, or none is kept: %s", model, flag, got.stderr)
			}
		}
	}
}

func TestFilterEndsALineBeforeTheNextInput(t *testing.T) {
	withSamples(t)
	noError(t, fileTree{"a.txt": "my parcel"}.write("."))
	got := invoke(t, exitDone, "filter", "mail.model", "a.txt", "a.txt", "--lines", "--keep", "delivery").stdout
	if got != "my parcel\nmy parcel" {
		t.Errorf("got %q", got)
	}
}

func TestFilterKeepsAParquetFilesSchemaAndValues(t *testing.T) {
	withSamples(t)
	type review struct {
		Text  string   `parquet:"text,dict,zstd"`
		Stars *int32   `parquet:"stars,optional"`
		Tags  []string `parquet:"tags,list"`
		User  *struct {
			Seen  int64          `parquet:"seen,timestamp(microsecond),delta"`
			Notes map[string]int `parquet:"notes"`
		} `parquet:"user,optional"`
	}
	rows := make([]review, 300)
	for i := range rows {
		rows[i].Text = []string{"Where is my parcel?", "", "Refund my invoice"}[i%3]
		if i%2 == 0 {
			rows[i].Stars, rows[i].Tags = new(int32(i)), []string{"a", fmt.Sprint(i)}
		}
	}
	noError(t, parquet.WriteFile("in.parquet", rows, parquet.MaxRowsPerRowGroup(70), parquet.KeyValueMetadata("by", "a test")))
	invoke(t, exitDone, "filter", "mail.model", "in.parquet", "--keep", "billing", "-o", "kept.parquet", "--rest", "rest.parquet")

	open := func(path string) (*parquet.File, []review) {
		content := strings.NewReader(contentOf(t, path))
		file, err := parquet.OpenFile(content, content.Size())
		noError(t, err)
		rows, err := parquet.Read[review](content, content.Size())
		noError(t, err)
		return file, rows
	}
	in, rows := open("in.parquet")
	for path, billing := range map[string]bool{"kept.parquet": true, "rest.parquet": false} {
		file, got := open(path)
		want := slices.DeleteFunc(slices.Clone(rows), func(r review) bool { return strings.HasPrefix(r.Text, "Refund") != billing })
		by, _ := file.Lookup("by")
		if !reflect.DeepEqual(got, want) || !reflect.DeepEqual(file.Metadata().Schema, in.Metadata().Schema) || by != "a test" {
			t.Errorf("%s has %d rows of %d, or other values, schema or metadata", path, len(got), len(want))
		}
	}
	got := invoke(t, exitDone, "classify", "mail.model", "kept.parquet", "--keep-columns", "stars,tags", "--format", "json")
	mentions(t, got.stdout, `"stars":2,"tags":["a","2"]}`, `"stars":null,"tags":[]}`)
}

func BenchmarkFilterBesideClassify(b *testing.B) {
	b.Chdir(b.TempDir())
	run := func(args ...string) {
		if status := newApp(nil, io.Discard, io.Discard).run(b.Context(), args); status != exitDone {
			b.Fatalf("doccls %q: exit status %d", args, status)
		}
	}
	var rows strings.Builder
	for i, text := range testenv.Texts(1, 50_000, 2) {
		fmt.Fprintf(&rows, `{"text":%q,"label":%d}`+"\n", text, i%2)
	}
	sample := strings.Join(slices.Collect(strings.Lines(rows.String()))[:2000], "")
	if err := (fileTree{"rows.jsonl": rows.String(), "sample.jsonl": sample}).write("."); err != nil {
		b.Fatal(err)
	}
	run("train", "sample.jsonl", "-o", "m")
	for _, args := range [][]string{{"classify", "--format", "json"}, {"filter", "--keep", "1", "--rest", "rest.jsonl"}} {
		b.Run(args[0], func(b *testing.B) {
			b.SetBytes(int64(rows.Len()))
			for b.Loop() {
				run(append(args, "m", "rows.jsonl")...)
			}
		})
	}
}
