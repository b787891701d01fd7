package corpora

import (
	"archive/tar"
	"compress/gzip"
	"errors"
	"io"
	"io/fs"
	"iter"
	"math/rand/v2"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/doccls/doccls/corpora/internal/source"
	"github.com/doccls/doccls/internal/dev/testenv"
)

const png = "\x89PNG\r\n\x1a\n\x00\x00\x00\rIHDR"

func TestClassFoldersReadTheSameHoweverTheyAreStored(t *testing.T) {
	files := []string{
		"tax 2024/z.txt", "last",
		"a/deep/er/1.txt", "nested",
		"a/deep.txt", encoded(utf16LE, "wide"),
		"a.b/1.txt.gz", gzipOf("packed"),
		"cafe\u0301/1", "caf\xe9",
		"a/more.zip", zipOf("x/2", "inner"),
		"a/photo.txt", png,
		"loose.txt", "no class",
		"README.md", "about",
		".DS_Store", "x", "a/.DS_Store", "x", "a/Thumbs.db", "x", "a/1:Zone.Identifier", "x", ".git/config", "x", "__MACOSX/a/1", "x", "a/~$lock.docx", "x",
	}
	wrapped := slices.Clone(files)
	mapped := fstest.MapFS{}
	for i := 0; i < len(files); i += 2 {
		wrapped[i] = "./data/" + files[i]
		mapped["data/"+files[i]] = &fstest.MapFile{Data: []byte(files[i+1])}
	}
	check := func(t *testing.T, docs iter.Seq2[Document, error]) {
		t.Helper()
		drain(docs).wantDocs(t,
			"a.b/1.txt.gz|a.b|packed", "a/deep.txt|a|wide", "a/deep/er/1.txt|a|nested", "a/more.zip/x/2|a|inner",
			"café/1|café|café", "tax 2024/z.txt|tax 2024|last",
		).wantSkips(t, "a/photo.txt: a PNG image", "loose.txt: not in a class folder")
	}
	for _, r := range []Reader{{Threads: 1}, {Threads: 4}} {
		check(t, r.Open(folderOf(t, files...)))
		check(t, r.OpenFS(mapped, "data"))
		for _, archive := range []string{tarOf(files...), gzipOf(tarOf(wrapped...)), zstdOf(tarOf(files...)), zipOf(files...), zipOf(wrapped...)} {
			check(t, r.Open(fileOf(t, "archive", archive)))
			check(t, r.Read(strings.NewReader(archive), "-"))
		}
	}
	t.Run("spilled", func(t *testing.T) {
		defer func(n int64) { source.HeldInMemory = n }(source.HeldInMemory)
		source.HeldInMemory = 12
		check(t, Open(fileOf(t, "a.tar", tarOf(files...))))
	})
}

func TestAWrappingFolderIsLookedThroughOnce(t *testing.T) {
	readString(Reader{}, "-", tarOf("x/y/a/1", "p", "x/y/b/1", "q")).wantDocs(t, "y/a/1|y|p", "y/b/1|y|q")
	readString(Reader{}, "-", tarOf("spam/1", "p")).wantDocs(t, "spam/1|spam|p")
}

func TestArchivesAreReadAsUnpackingLeavesThem(t *testing.T) {
	readString(Reader{}, "-", tarOf("../a/1", "old", "/b/1", "-> ../a/1", "a/1", "new", "a/loop", "-> ..", "a/gone", "-> /etc/passwd")).
		wantDocs(t, "a/1|a|new", "b/1|b|new").wantSkips(t, "a/gone: a link")
	readString(Reader{}, "-", zipOf("caf\x82\\1", "p", "b/1", "q")).wantDocs(t, "b/1|b|q", "café/1|café|p")
}

func TestUnlabelledFilesNeedNoFolders(t *testing.T) {
	r := Reader{Unlabelled: true}
	root := folderOf(t, "b.txt", "text\nx", "a/1", "p", "README", "q", ".hidden", "r")
	o := drain(r.Open(root)).wantDocs(t, "README||q", "a/1||p", "b.txt||text\nx")
	if want := filepath.Join(root, "a", "1"); o.docs[1].ID != want {
		t.Errorf("id %q, want %q", o.docs[1].ID, want)
	}
	drain(r.Open(folderOf(t, "a/1", "p", "README", "q"))).wantDocs(t, "a/1||p")
	readString(r, "-", tarOf("z", "p", "y.gz", gzipOf("q"), "x", "r")).wantDocs(t, "z||p", "y.gz||q", "x||r")
	r.Whole = true
	drain(r.Open(folderOf(t, "a.zip", zipOf("1", "p"), "b", "q"))).wantDocs(t, "b||q").wantSkips(t, "a.zip: holds several")
}

func TestLinesInClassFoldersTakeTheFoldersLabel(t *testing.T) {
	drain(Reader{Lines: true}.Open(folderOf(t, "a/all", "p\nq\n", "b/all", "r"))).wantDocs(t, "a/all:1|a|p", "a/all:2|a|q", "b/all:1|b|r")
}

func TestLinksAreFollowedButNeverInACircle(t *testing.T) {
	outer := folderOf(t, "data/a/1", "p", "data/b/1", "q", "elsewhere/1", "r", "data/.store/1", "s")
	for link, target := range map[string]string{
		"data/a/up": "..", "data/a/top": "../..", "data/a/b": "../b", "data/b/a": "../a", "data/self": "self",
		"data/c": "../elsewhere", "elsewhere/again": ".", "data/d": ".store", "data/b/2": "../a/1", "data/b/gone": "nothing",
	} {
		if err := os.Symlink(target, filepath.Join(outer, link)); err != nil {
			t.Skip("no symbolic links here:", err)
		}
	}
	drain(Open(filepath.Join(outer, "data"))).wantDocs(t, "a/1|a|p", "b/1|b|q", "b/2|b|p", "c/1|c|r", "d/1|d|s").wantSkips(t, "b/gone")
}

type lockedFS struct{ fstest.MapFS }

func (l lockedFS) Open(name string) (fs.File, error) {
	if strings.HasSuffix(name, "locked") {
		return nil, &fs.PathError{Op: "open", Path: name, Err: fs.ErrPermission}
	}
	return l.MapFS.Open(name)
}

func TestFilesThatAreNotTextAreSkippedWithTheCause(t *testing.T) {
	noise := make([]byte, 2000)
	must(rand.NewChaCha8([32]byte{}).Read(noise))
	fsys := lockedFS{fstest.MapFS{
		"a/1.bin":  {Data: noise},
		"a/2.pdf":  {Data: []byte("%PDF-1.4\n")},
		"a/3.docx": {Data: []byte(zipOf("word/document.xml", "x"))},
		"a/4.gz":   {Data: []byte(gzipOf(strings.Repeat("cut short ", 50))[:25])},
		"a/5":      {Data: []byte("\x89DOCCLS\n")},
		"a/locked": {},
		"a/ok":     {Data: []byte("\x1b[32mtext\x00")},
	}}
	causes := []string{"1.bin: binary data", "2.pdf: a PDF", "3.docx: an office file", "4.gz: the file is cut short", "5: this is a doccls model", "locked: permission denied"}
	drain(Reader{}.OpenFS(fsys, ".")).wantDocs(t, "a/ok|a|\x1b[32mtext\x00").wantSkips(t, causes...)
	drain(Reader{Unlabelled: true}.OpenFS(fsys, "a/1.bin", "a/locked", "a/ok")).wantDocs(t, "ok||\x1b[32mtext\x00").wantSkips(t, causes[0], causes[5])
}

func TestWhatIsNotDataGetsAnErrorThatSaysSo(t *testing.T) {
	missing := drain(Open(fileOf(t, "t.csv", "text,label\na,b"), "no/such"))
	if missing.wantError(t, "no/such: "); !errors.Is(missing.err, fs.ErrNotExist) || len(missing.docs) > 0 {
		t.Errorf("%d documents, error %v", len(missing.docs), missing.err)
	}
	whole := gzipOf(tarOf("a/1", "p", "b/1", "q"))
	for path, cause := range map[string]string{
		t.TempDir():                                     "no documents",
		fileOf(t, "empty", ""):                          "no documents",
		fileOf(t, "empty.tar", tarOf()):                 "no documents",
		fileOf(t, "t.csv", "text,label\n"):              "no documents",
		folderOf(t, "train.csv", "x"):                   "no class folders",
		fileOf(t, "a.zip", zipOf("1", "p")):             "no class folders",
		fileOf(t, "letter.txt", "Dear Jo,\nhello"):      "not labelled data",
		fileOf(t, "t.csv", png):                         "a PNG image",
		fileOf(t, "m.csv", "\x89DOCCLS\n\x01"):          "a doccls model, not data",
		fileOf(t, "a.tgz", whole[:len(whole)-4]):        "cut short",
		fileOf(t, "a.tgz", whole[:len(whole)-1]+"\xff"): "checksum",
		fileOf(t, "a.tar", tarOf("a/1", "pq")[:513]):    "cut short",
	} {
		drain(Open(path)).wantError(t, path+": ", cause)
	}
	readString(Reader{Unlabelled: true}, "m", "\x89DOCCLS\n\x01").wantError(t, "a doccls model")
}

// shouting reads ".one" as a document, ".many" as one a word, and ".sheet" as a table.
type shouting struct{}

func (shouting) Recognize(name string, _ []byte) Shape {
	return map[string]Shape{".one": OneDocument, ".many": ManyDocuments, ".sheet": Table}[path.Ext(name)]
}

func (shouting) Documents(f File) iter.Seq2[Document, error] {
	return func(yield func(Document, error) bool) {
		text := strings.ToUpper(must(f.Decode(must(io.ReadAll(f.Content)), "latin2")))
		for word := range strings.SplitSeq(text, " ") {
			var err error
			if word == "BAD" {
				err = errors.New("garbled")
			}
			if !yield(Document{Text: word}, err) {
				return
			}
		}
	}
}

func (shouting) Rows(f File) iter.Seq2[Row, error] {
	return func(yield func(Row, error) bool) {
		for line := range strings.SplitSeq(string(must(io.ReadAll(f.Content))), "\n") {
			if !yield(Row{Cells: strings.Fields(line)}, nil) {
				return
			}
		}
	}
}

func TestFormatsReadTheFilesThatTheyRecognize(t *testing.T) {
	r := Reader{Formats: shouting{}, Threads: 3}
	files := []string{"a/1.one", "\xb3", "a/2.many", "p bad q", "b/3.sheet", "cells", "b/4", "plain"}
	for _, path := range []string{folderOf(t, files...), fileOf(t, "a.tar", tarOf(files...))} {
		drain(r.Open(path)).wantDocs(t, "a/1.one|a|Ł", "a/2.many:1|a|P", "a/2.many:3|a|Q", "b/3.sheet|b|CELLS", "b/4|b|plain").
			wantSkips(t, "a/2.many:2: garbled")
	}
	readString(Reader{Formats: shouting{}, Unlabelled: true, Lines: true}, "t.one", "p\nq").wantDocs(t, "1||p", "2||q")
	readString(r, "t.sheet", "Title\n\nLabels Text\n[\"x\",\"y\"] a\n\nz\n").wantDocs(t, "1|x+y|a", "2|z|")
	readString(r, "t.sheet", "text label\na x\nb").wantDocs(t, "1|x|a").wantSkips(t, "t.sheet:2: the row has no label")
	readString(r, "t.sheet", "text queue\na x").wantError(t, `no label column among "text", "queue"`)
}

func Test20NewsIsTheSameFromItsArchiveAndUnpacked(t *testing.T) {
	if testing.Short() {
		t.Skip("unpacks a corpus")
	}
	archive := testenv.Shared(t, "corpora/20news/test.tar.gz")
	f := must(os.Open(archive))
	defer f.Close() //nolint:errcheck // It was only read.
	var files []string
	for r := tar.NewReader(must(gzip.NewReader(f))); ; {
		h, err := r.Next()
		if err == io.EOF {
			break
		}
		files = append(files, must(h, err).Name, string(must(io.ReadAll(r))))
	}
	packed := drain(Open(archive))
	if len(packed.docs) != 7532 {
		t.Fatalf("%d documents, skips %q, error %v", len(packed.docs), packed.skips, packed.err)
	}
	if unpacked := drain(Open(filepath.Join(folderOf(t, files...), "test"))); !slices.Equal(unpacked.brief(), packed.brief()) {
		t.Errorf("the folder's %d documents differ; error %v", len(unpacked.docs), unpacked.err)
	}
}
