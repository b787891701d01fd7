package corpora

import (
	"archive/tar"
	"archive/zip"
	"bytes"
	"fmt"
	"io"
	"iter"
	"math/rand/v2"
	"runtime"
	"strings"
	"testing"
	"testing/synctest"

	"github.com/doccls/doccls/corpora/internal/source"
	"github.com/doccls/doccls/internal/dev/testenv"
)

// In a synctest bubble, waiting for input that never comes is a failure and not
// a hang, and so is a goroutine that stays behind.

func TestEachLineIsYieldedBeforeTheNextIsWritten(t *testing.T) {
	for line, r := range map[string]Reader{
		"a\n":                   {Unlabelled: true, Lines: true},
		"a\r\n":                 {Unlabelled: true, Lines: true},
		"a\r":                   {Unlabelled: true, Lines: true},
		`{"text":"a"}` + "\n":   {Unlabelled: true, Formats: shouting{}},
		`{"text":"a"}` + "\r\n": {Unlabelled: true},
	} {
		synctest.Test(t, func(t *testing.T) {
			in, out := io.Pipe()
			send := func() { must(io.WriteString(out, line)) }
			go send()
			n := 0
			for d, err := range r.Read(in, "-") {
				if n++; err != nil || d.Text != "a" {
					t.Fatalf("%q gave %q, error %v", line, d.Text, err)
				} else if n == 3 {
					break
				}
				go send()
			}
			if n != 3 {
				t.Errorf("%q gave %d documents", line, n)
			}
		})
	}
}

func TestStoppingEarlyLeavesNoGoroutine(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	var files []string
	var table strings.Builder
	for i := range 60 {
		var text strings.Builder
		for range 2000 {
			fmt.Fprintf(&text, "%x ", random.Uint64())
		}
		files = append(files, fmt.Sprintf("c%d/%d.one", i%2, i), text.String())
		fmt.Fprintf(&table, "%s,x\n", &text)
	}
	for _, path := range []string{
		folderOf(t, files...), fileOf(t, "a.tgz", gzipOf(tarOf(files...))), fileOf(t, "a.zip", zipOf(files...)),
		fileOf(t, "a.csv.zst", zstdOf("text,label\n"+table.String())), fileOf(t, "a.sheet", "text label\na b\nc d\n"),
	} {
		for _, unlabelled := range []bool{false, true} {
			synctest.Test(t, func(t *testing.T) {
				for _, err := range (Reader{Unlabelled: unlabelled, Threads: 4, Formats: shouting{}}).Open(path) {
					if err != nil {
						t.Error(err)
					}
					break
				}
			})
		}
	}
}

// endless repeats a text, and counts what has been read.
type endless struct {
	text string
	read int
}

func (e *endless) Read(p []byte) (int, error) {
	n := copy(p, e.text[e.read%len(e.text):])
	e.read += n
	return n, nil
}

func liveBytes() int64 {
	var m runtime.MemStats
	runtime.GC()
	runtime.ReadMemStats(&m)
	return int64(m.HeapAlloc)
}

func TestMemoryDoesNotGrowWithAStream(t *testing.T) {
	text := strings.Repeat("word ", 200)
	for name, content := range map[string]io.Reader{
		"jsonl": &endless{text: `{"text":"` + text + `"}` + "\n"},
		"csv":   io.MultiReader(strings.NewReader("id,text\n"), &endless{text: "1," + text + "\n"}),
		"tar":   &endless{text: strings.TrimSuffix(tarOf("a/1", text), strings.Repeat("\x00", 1024))},
	} {
		before, n := liveBytes(), 0
		for _, err := range (Reader{Unlabelled: true}).Read(content, "-") {
			if n++; err != nil {
				t.Fatal(err)
			} else if n == 20000 {
				if grown := liveBytes() - before; grown > 1<<20 {
					t.Errorf("%s: %d more bytes are live after 20 MB", name, grown)
				}
				break
			}
		}
	}
}

func TestARowOfJSONLinesTakesTwoAllocations(t *testing.T) {
	next, stop := iter.Pull2(Reader{}.Read(&endless{text: `{"label":"x","text":"a \"quoted\" word"}` + "\n"}, "-"))
	defer stop()
	if n := testing.AllocsPerRun(1000, func() { _, _, _ = next() }); n != 2 {
		t.Errorf("%v allocations, want one for the text and one for the id", n)
	}
}

func TestAnOverlongDocumentIsRefusedWithoutReadingItAll(t *testing.T) {
	for _, c := range []struct {
		r           Reader
		name, start string
	}{
		{Reader{}, "a.txt", ""}, {Reader{Lines: true}, "-", ""}, {Reader{}, "a.jsonl", `{"text":"`},
		{Reader{}, "a.json", `[{"text":"`}, {Reader{}, "a.csv", "text\n"},
	} {
		c.r.Unlabelled, c.r.MaxText = true, 1<<20
		rest := &endless{text: strings.Repeat("word ", 1000)}
		for _, err := range c.r.Read(io.MultiReader(strings.NewReader(c.start), rest), c.name) {
			if err == nil || !strings.Contains(err.Error(), "1MiB") || !strings.Contains(err.Error(), "Reader.MaxText") || rest.read > 8<<20 {
				t.Errorf("%s: error %v after %d bytes", c.name, err, rest.read)
			}
			break
		}
	}
}

func TestTheTextLimitIsExactAndCostsOneDocument(t *testing.T) {
	r := Reader{Unlabelled: true, MaxText: 4}
	drain(r.Open(folderOf(t, "1", "abcd", "2", "abcde", "3", "a"))).wantDocs(t, "1||abcd", "3||a").wantSkips(t, "--max-text")
	readString(r, "a.csv", "text\nabcd\nabcde\na").wantDocs(t, "1||abcd", "3||a").wantSkips(t, "--max-text")
	r.Lines = true
	readString(r, "-", "abcd\r\n"+strings.Repeat("x", 200000)+"\r\na").wantDocs(t, "1||abcd", "3||a").wantSkips(t, "-:2: line 2: more than 4B")
}

func TestARowOfEndlessColumnsIsABadRow(t *testing.T) {
	for name, content := range map[string]string{
		"a.csv":   "text\tid\n" + strings.Repeat("\t", 1<<20) + "x\nb",
		"a.jsonl": "\n{" + strings.Repeat(`"":1,`, 1<<18) + `"text":"a"}` + "\n" + `{"text":"b"}`,
	} {
		readString(Reader{Unlabelled: true}, name, content).wantDocs(t, "2||b").wantSkips(t, "line 2: more than 100000 columns")
	}
}

func TestUnpackingStopsAtTheLimit(t *testing.T) {
	text := strings.Repeat("word ", 2000)
	files := []string{"a/1", text, "b/1", text}
	for name, content := range map[string]string{
		"a.tgz": gzipOf(tarOf(files...)), "a.zip": zipOf(files...), "a.csv.zst": zstdOf("text,label\n" + text + ",a\n" + text + ",b"),
	} {
		drain(Reader{MaxUnpacked: 16 << 10}.Open(fileOf(t, name, content))).wantError(t, "more than 16KiB", "--max-unpacked")
		if o := drain(Reader{MaxUnpacked: 32 << 10}.Open(fileOf(t, name, content))); len(o.docs) != 2 {
			t.Errorf("%s under the limit: error %v", name, o.err)
		}
	}
}

func TestAClaimOfGigabytesIsRefusedBeforeUnpacking(t *testing.T) {
	var tarred, zipped bytes.Buffer
	must(0, tar.NewWriter(&tarred).WriteHeader(&tar.Header{Name: "a/1", Size: 2 << 30}))
	w := zip.NewWriter(&zipped)
	must(w.CreateRaw(&zip.FileHeader{Name: "a/1", Method: zip.Deflate, UncompressedSize64: 2 << 30}))
	must(0, w.Close())
	for _, content := range []string{gzipOf(tarred.String()), zipped.String()} {
		drain(Open(fileOf(t, "bomb", content))).wantError(t, "more than 1GiB", "--max-unpacked")
	}
}

// With room for 24 members and no temporary folder, only a refusal that
// comes before the 25th member can name the limit.
func TestAnArchiveOfManyMembersIsRefusedBeforeTheyAreKept(t *testing.T) {
	member := tarOf("a/1", strings.Repeat("a", 1<<20))
	path := fileOf(t, "bomb.tgz", strings.Repeat(gzipOf(member[:len(member)-1024]), 100)+gzipOf(member[len(member)-1024:]))
	if o := drain(Reader{MaxUnpacked: 101 << 20}.Open(path)); len(o.docs) != 1 {
		t.Errorf("under the limit: error %v", o.err)
	}
	defer func(old int64) { source.HeldInMemory = old }(source.HeldInMemory)
	source.HeldInMemory = 24 << 20
	t.Setenv("TMPDIR", path)
	drain(Reader{MaxUnpacked: 90 << 20}.Open(path)).wantError(t, "more than 90MiB", "--max-unpacked")
}

func TestNestingStopsAtTheLimit(t *testing.T) {
	nested := func(depth int) string {
		content := "text"
		for i := range depth {
			if content = zipOf("x", content); i%2 == 1 {
				content = gzipOf(content)
			}
		}
		return content
	}
	r := Reader{Unlabelled: true}
	readString(r, "-", nested(4)).wantDocs(t, "x/x/x/x||text")
	readString(r, "-", nested(5)).wantDocs(t).wantSkips(t, "more than 4 deep; raise the limit with --max-depth")
	layers := "text"
	for range 9 {
		layers = gzipOf(layers)
	}
	readString(r, "-", layers).wantDocs(t).wantSkips(t, "--max-depth")
	r.MaxDepth = 9
	readString(r, "-", nested(5)).wantDocs(t, "x/x/x/x/x||text")
	readString(r, "-", layers).wantDocs(t, "-||text")
}

func BenchmarkRead(b *testing.B) {
	for _, name := range []string{"imdb/test.jsonl.gz", "20news/test.tar.gz"} {
		b.Run(name, func(b *testing.B) {
			path := testenv.Shared(b, "corpora/"+name)
			b.ReportAllocs()
			for b.Loop() {
				size := 0
				for d, err := range (Reader{Unlabelled: true}).Open(path) {
					size += len(must(d, err).Text)
				}
				b.SetBytes(int64(size))
			}
		})
	}
}
