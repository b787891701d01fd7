package corpora

import (
	"path/filepath"
	"strings"
	"testing"
)

func TestAFolderOfShardsIsOneTable(t *testing.T) {
	shards := folderOf(t, "_SUCCESS", "", ".part-0.csv.crc", "\x00", "README.md", "about",
		"part-0.csv", "text,label\nx,a\n", "part-1.json", "", "part-2.json.gz", gzipOf(`{"text":"y","label":"b"}`))
	drain(Open(shards)).wantDocs(t, "1|a|x", "1|b|y").wantSkips(t)
	drain(Reader{Unlabelled: true}.Open(shards)).wantDocs(t, "1|a|x", "1|b|y")

	dask := []string{"0.part", ",text,label\n0,x,a\n", "1.part", `{"text":"y","label":"b"}`}
	drain(Open(folderOf(t, dask...), fileOf(t, "a.tar", tarOf(dask...)))).wantDocs(t, "1|a|x", "1|b|y", "1|a|x", "1|b|y")

	partitions := folderOf(t, "_SUCCESS", "", "label=a%2Fb/year=1/part-0.csv", "text\nx\n", "label=c/year=1/part-0.json", `{"text":"y"}`)
	drain(Open(partitions)).wantDocs(t, "1|a/b|x", "1|c|y")
}

func TestOtherFoldersOfTablesHoldADocumentAFile(t *testing.T) {
	const table = "text,label\nx,a"
	var h heard
	mixed := folderOf(t, "a.csv", table, "b.csv", "sum\n1")
	drain(Reader{Unlabelled: true, Listener: &h}.Open(mixed)).wantDocs(t, "a.csv||"+table, "b.csv||sum\n1")
	h.want(t, "b.csv: no text column")
	drain(Open(mixed)).wantError(t, `b.csv: no text column among "sum"`)
	drain(Open(folderOf(t, "p/a.csv", table))).wantDocs(t, "p/a.csv|p|"+table)
	drain(Reader{Unlabelled: true, Whole: true}.Open(folderOf(t, "a.csv", table))).wantDocs(t, "a.csv||"+table)
}

func TestExcludedFilesAreLeftOutOfFoldersAndArchives(t *testing.T) {
	files := []string{"a/1.txt", "1", "a/2.log", "2", "a/old/3.txt", "3", "b/old", "4", "old/5.txt", "5"}
	folder, archive := folderOf(t, files...), fileOf(t, "a.tar", tarOf(files...))
	for pattern, want := range map[string]string{
		"*.log": "1345", "old": "12", "old/": "124", "/old": "1234", "a/*.txt": "2345", "a/**/*.txt": "245", "**/old/**": "12",
	} {
		for _, path := range []string{folder, archive} {
			var got strings.Builder
			for _, d := range drain(Reader{Exclude: must(NewGlobs(pattern))}.Open(path)).docs {
				got.WriteString(d.Text)
			}
			if got.String() != want {
				t.Errorf("%s without %s: got %s, want %s", path, pattern, &got, want)
			}
		}
	}
	typedOut := must(NewGlobs(filepath.Join(folder, "a"), filepath.Base(folder)))
	drain(Reader{Exclude: typedOut}.Open(folder)).wantDocs(t, "b/old|b|4", "old/5.txt|old|5")
	if _, err := NewGlobs("[a"); err == nil {
		t.Error("an unclosed bracket was taken")
	}
}

func TestSplitsAreNotLearnedTogetherInSilence(t *testing.T) {
	var h heard
	r := Reader{Listener: &h}
	splits := []string{"test/a/1.txt", "x", "train/a/1.txt", "y", "valid/a/1.txt", "z"}
	drain(r.Open(folderOf(t, splits...)))
	h.want(t, "train/ and test/ are taken as classes; train on")
	drain(r.Open(fileOf(t, "a.zip", zipOf(splits...))))
	h.want(t, "unpack them")
	drain(r.Open(folderOf(t, "test.csv", "text,label\nx,a", "train-00.csv", "text,label\nx,a")))
	h.want(t, "are read as one table")
	drain(r.Open(folderOf(t, "bus/1.txt", "x", "test/1.txt", "y", "train/1.txt", "z")))
	h.want(t)
}

func TestAnArchiveOfShardsIsReadAsItsFolder(t *testing.T) {
	for _, wrapper := range []string{"", "out/"} {
		files := []string{
			wrapper + "_SUCCESS", "", "README.md", "about", wrapper + "label=b/part-2.json", "", wrapper + "label=b/part-1", `{"text":"y"}`,
			wrapper + "_temporary/0/x", "x", wrapper + "label=a/part-0.csv.gz", gzipOf("text\nw\nx\n"),
		}
		for name, archive := range map[string]string{"a.tar": tarOf(files...), "a.tgz": gzipOf(tarOf(files...)), "a.zip": zipOf(files...)} {
			for _, r := range []Reader{{}, {Unlabelled: true}} {
				readString(r, name, archive).wantDocs(t, "1|a|w", "2|a|x", "1|b|y").wantSkips(t)
			}
		}
	}
	readString(Reader{}, "a.tar", tarOf("data.csv", "text,label\nx,a")).wantDocs(t, "1|a|x")
}

func TestOtherArchivesOfTablesHoldADocumentAFile(t *testing.T) {
	const table = "text,label\nx,a"
	readString(Reader{}, "a.tar", tarOf("p/a.csv", table, "q/a.csv", table)).wantDocs(t, "p/a.csv|p|"+table, "q/a.csv|q|"+table)
	r := Reader{Unlabelled: true}
	readString(r, "a.tar", tarOf("a.csv", table, "b.txt", "y")).wantDocs(t, "a.csv||"+table, "b.txt||y")
	readString(r, "a.tar", tarOf("README", "r", "c.csv", "sum", "b.txt", "y")).wantDocs(t, "README||r", "c.csv||sum", "b.txt||y")
}

func TestSequencesAreDocumentsWhereverTheirFileLies(t *testing.T) {
	files := []string{"neg.fa", ">a\nAC\n>b\nGT\n", "pos.fa.gz", gzipOf(">c\nTT\n")}
	for _, path := range []string{folderOf(t, files...), fileOf(t, "a.tar", tarOf(files...)), fileOf(t, "a.zip", zipOf(files...))} {
		drain(Open(path)).wantDocs(t, "a|neg|AC", "b|neg|GT", "c|pos|TT")
	}
	classes := tarOf("p/notes.txt", "x", "q/more.fa", ">a\nAC\n>b\nGT\n")
	readString(Reader{}, "a.tar", classes).wantDocs(t, "p/notes.txt|p|x", "a|q|AC", "b|q|GT")
	readString(Reader{Unlabelled: true}, "a.tar", classes).wantDocs(t, "p/notes.txt||x", "a||AC", "b||GT")
}
