package formats

import (
	"fmt"
	"os"
	"path/filepath"
	"reflect"
	"runtime"
	"strings"
	"testing"
	"time"

	"github.com/doccls/doccls/corpora"
)

// converterMain is the test binary as a converter. It prints its arguments and
// the file, and adds a byte to the file that CONVERTER_RUNS names.
func converterMain(args []string) {
	if runs, err := os.OpenFile(os.Getenv("CONVERTER_RUNS"), os.O_WRONLY|os.O_APPEND|os.O_CREATE, 0o600); err == nil {
		_, _ = runs.WriteString("x")
	}
	content, _ := os.ReadFile(strings.TrimPrefix(args[len(args)-1], "--in="))
	for string(content) == "endless" {
		fmt.Println("more")
	}
	if string(content) == "stuck" {
		time.Sleep(time.Hour)
	}
	if string(content) == "bad" {
		fmt.Fprintln(os.Stderr, "cannot read this")
		os.Exit(7)
	}
	fmt.Println(strings.Join(args[:len(args)-1], "|"), string(content))
	os.Exit(0)
}

func converting(t *testing.T, cache string, args ...string) corpora.Reader {
	t.Setenv("GORACE", "atexit_sleep_ms=0")
	converter := Converter{"doc", append([]string{os.Args[0], "converter"}, args...)}
	return corpora.Reader{Formats: New(Options{CacheDir: cache, Converters: []Converter{converter}})}
}

func TestACommandIsSplitAtSpacesOutsideQuotes(t *testing.T) {
	got, err := ParseConverter(`.DOC="C:\Program Files\x.exe"  --in={} '' a'b "c'$HOME;`)
	must(t, err)
	if want := (Converter{"doc", []string{`C:\Program Files\x.exe`, "--in={}", "", `ab "c$HOME;`}}); !reflect.DeepEqual(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
	for _, bad := range []string{"", "antiword", "doc=", "=x", "*.doc=x", "doc='x"} {
		if _, err := ParseConverter(bad); err == nil {
			t.Errorf("accepted %q", bad)
		}
	}
}

func TestAConverterGetsTheFileAndNoShell(t *testing.T) {
	for _, args := range [][]string{{"$HOME;", "*"}, {"$HOME;", "*", "--in={}"}} {
		doc, err := readWith(converting(t, "", args...), "--rm $(x).DOC", "caf\xe9")
		must(t, err)
		hasWords(t, doc.Text, "$HOME;|* café")
	}
	doc, err := readWith(converting(t, ""), "a.eml", attachment("a.doc", "attached"))
	must(t, err)
	hasWords(t, doc.Text, "a.doc attached")
}

func TestAFailingConverterIsReported(t *testing.T) {
	r := converting(t, "")
	refuses(t, r, "a.doc", "bad", `exit status 7: "cannot read this"`)
	r.MaxText = 1000
	refuses(t, r, "a.doc", "endless", "--max-text")
	r.Formats = New(Options{Timeout: 50 * time.Millisecond, Converters: []Converter{{"doc", []string{os.Args[0], "converter"}}}})
	refuses(t, r, "a.doc", "stuck", "took more than 50ms; raise the limit with --extract-timeout")
	r.Formats = New(Options{Converters: []Converter{{"doc", []string{filepath.Join(t.TempDir(), "missing")}}}})
	refuses(t, r, "a.doc", "text", "--extract cannot run")
}

func TestTheCacheGoesByContentAndSurvivesDamage(t *testing.T) {
	cache, runs := filepath.Join(t.TempDir(), "cache"), filepath.Join(t.TempDir(), "runs")
	t.Setenv("CONVERTER_RUNS", runs)
	convert := func(arg, name, content string, wantRuns int) {
		t.Helper()
		doc, err := readWith(converting(t, cache, arg), name, content)
		must(t, err)
		hasWords(t, doc.Text, arg+" "+content)
		if got, _ := os.ReadFile(runs); len(got) != wantRuns {
			t.Errorf("the converter has run %d times, want %d", len(got), wantRuns)
		}
	}
	convert("x", "a.doc", "one", 1)
	convert("x", "renamed.doc", "one", 1)
	convert("x", "a.doc", "two", 2)
	convert("y", "a.doc", "one", 3)

	entries, _ := filepath.Glob(filepath.Join(cache, "text", "[0-9a-f]*"))
	for _, path := range append(entries, cache) {
		if info, err := os.Stat(path); err != nil || info.Mode().Perm()&0o077 != 0 && runtime.GOOS != "windows" {
			t.Errorf("%s is not private", path)
		}
	}
	for _, path := range entries {
		must(t, os.Truncate(path, entryHeader+1))
	}
	convert("x", "a.doc", "one", 4)

	old, foreign := time.Now().Add(-2*cacheLife), filepath.Join(cache, "text", "notes.txt")
	must(t, os.WriteFile(foreign, nil, 0o600))
	for _, path := range append(entries, foreign) {
		must(t, os.Chtimes(path, old, old))
	}
	convert("x", "a.doc", "one", 4)
	must(t, os.Chtimes(filepath.Join(cache, "text", ".expired"), old, old))
	convert("x", "a.doc", "three", 5)
	if left, _ := filepath.Glob(filepath.Join(cache, "text", "[^.]*")); len(left) != 3 {
		t.Errorf("after expiry the cache holds %q, want one, three and the foreign file", left)
	}
}

func TestTheCacheChangesNoTextAndNoRefusal(t *testing.T) {
	notAFolder := filepath.Join(t.TempDir(), "file")
	must(t, os.WriteFile(notAFolder, nil, 0o600))
	for _, dir := range []string{t.TempDir(), notAFolder} {
		set := New(Options{CacheDir: dir})
		for _, s := range append(samples, samples...) {
			doc, err := readWith(corpora.Reader{Formats: set}, s.name, s.content)
			must(t, err)
			if want := read(t, s.name, s.content); !reflect.DeepEqual(doc, want) {
				t.Errorf("%s: got %q, want %q", s.fact, doc.Text, want.Text)
			}
		}
		file := docx(strings.Repeat(paragraph("word"), 1000))
		refuses(t, corpora.Reader{Formats: set, MaxText: 100}, "a.docx", file, "--max-text")
		if doc, err := readWith(corpora.Reader{Formats: set}, "a.docx", file); len(doc.Text) != 4999 {
			t.Errorf("got %d bytes and %v", len(doc.Text), err)
		}
		refuses(t, corpora.Reader{Formats: set, MaxText: 100}, "a.docx", file, "--max-text")
		refuses(t, corpora.Reader{Formats: set, MaxUnpacked: 20000}, "a.docx", file, "--max-unpacked")
	}
}
