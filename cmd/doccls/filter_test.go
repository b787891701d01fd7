package main

import (
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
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

func TestMinScoreKeepsTheRowsThatClassifyScoresSoHigh(t *testing.T) {
	withSamples(t)
	scores := decodeLines[struct {
		Label string
		Score float64 `json:"score_billing"`
	}](t, invoke(t, exitDone, "classify", "mail.model", "test.jsonl", "--score", "billing", "--format", "json").stdout)
	want, others := "", 0
	for i, line := range slices.Collect(strings.Lines(contentOf(t, "test.jsonl"))) {
		if scores[i].Score >= 0.018 && scores[i].Label != "billing" {
			want, others = want+line, others+1
		}
	}
	got := invoke(t, exitDone, "filter", "mail.model", "test.jsonl", "--min-score", "billing=0.018", "--drop", "billing").stdout
	if got != want || others == 0 {
		t.Errorf("got %q, want the %d rows %q", got, others, want)
	}
}

func TestFilterJoinsOnlyInputsOfOneEncoding(t *testing.T) {
	withSamples(t)
	row := func(text string) string { return `{"text":"my parcel ` + text + `"}` + "\n" }
	wide := strings.Join(strings.Split(row("again"), ""), "\x00") + "\x00"
	files := fileTree{
		"ascii": row("again"), "utf8": row("für Müller"), "marked": "\ufeff" + row("für Müller"),
		"latin": row("f\xfcr M\xfcller"), "wide": wide, "widemarked": "\xff\xfe" + wide,
	}
	for name, content := range files {
		noError(t, fileTree{name + ".jsonl": content}.write("."))
	}
	for inputs, want := range map[string]string{
		"utf8 latin": "", "latin ascii marked": "", "ascii wide": "", "wide utf8": "", "widemarked ascii": "",
		"ascii latin ascii latin": strings.Repeat(files["ascii"]+files["latin"], 2),
		"marked marked utf8":      files["marked"] + files["utf8"] + files["utf8"],
		"widemarked widemarked":   files["widemarked"] + wide,
	} {
		args := []string{"filter", "mail.model", "--keep", "delivery"}
		for name := range strings.FieldsSeq(inputs) {
			args = append(args, name+".jsonl")
		}
		if want == "" {
			mentions(t, invoke(t, exitFailed, args...).stderr, " is UTF-", "cannot share a file")
		} else if got := invoke(t, exitDone, args...).stdout; got != want {
			t.Errorf("%s: got %q, want %q", inputs, got, want)
		}
	}
}

func TestFilterFinishesTheRestThoughItsPipeIsClosed(t *testing.T) {
	withSamples(t)
	const parcel, refund = "Where is my parcel?\n", "Refund my invoice\n"
	noError(t, fileTree{"rows.txt": strings.Repeat(refund+parcel, 9000), "rest.txt": "old\n"}.write("."))
	r, w, err := os.Pipe()
	noError(t, errors.Join(err, r.Close()))
	var stderr strings.Builder
	status := newApp(nil, w, &stderr).run(t.Context(), []string{"filter", "mail.model", "rows.txt", "--lines", "--keep", "billing", "--rest", "rest.txt"})
	if rest := contentOf(t, "rest.txt"); status != exitDone || rest != strings.Repeat(parcel, 9000) {
		t.Errorf("exit status %d, and %d bytes of rest: %s", status, len(rest), &stderr)
	}
}

func TestAParquetShardStaysParquetUnderTheNameOfItsCodec(t *testing.T) {
	withSamples(t)
	noError(t, parquet.WriteFile("df.parquet.gzip", []struct{ Text string }{{"Refund my invoice"}}, parquet.Compression(&parquet.Gzip)))
	invoke(t, exitDone, "filter", "mail.model", "df.parquet.gzip", "--keep", "billing", "-o", "kept/")
	if rows, err := parquet.ReadFile[struct{ Text string }]("kept/df.parquet.gzip"); err != nil || len(rows) != 1 {
		t.Errorf("got %v, %v", rows, err)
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

func TestPyarrowReadsBackWhatFilterWrites(t *testing.T) {
	script, err := filepath.Abs("testdata/parquet_check.py")
	noError(t, err)
	if testing.Short() || exec.CommandContext(t.Context(), "python3", "-c", "import pyarrow.parquet").Run() != nil {
		t.Skip("needs python3 with pyarrow, and no -short")
	}
	withSamples(t)
	if out, err := exec.CommandContext(t.Context(), "python3", script).CombinedOutput(); err != nil {
		t.Errorf("%v\n%s", err, out)
	}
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
