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

func TestAFileThatIsNoShardCostsOnlyItself(t *testing.T) {
	const table = "text,label\nx,a"
	mixed := folderOf(t, "a.csv", table, "b.csv", "sum\n1", "run.log", "done", "stats.json", "{\"rows\": 1,\n\"bad\": 0}")
	drain(Reader{Unlabelled: true}.Open(mixed)).
		wantDocs(t, "1|a|x", "b.csv||sum\n1", "run.log||done", "stats.json||{\"rows\": 1,\n\"bad\": 0}").wantSkips(t)
	drain(Open(mixed)).wantDocs(t, "1|a|x").wantSkips(t, `b.csv: no text column among "sum"`, "run.log: not in a class folder", "stats.json")
	drain(Open(folderOf(t, "b.csv", "sum\n1"))).wantError(t, `b.csv: no text column among "sum"`)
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
	drain(Reader{Exclude: must(NewGlobs("{a}"))}.Open(folderOf(t, "a/1", "p", "{a}/1", "q"))).wantDocs(t, "a/1|a|p")
	if _, err := NewGlobs("[a"); err == nil {
		t.Error("an unclosed bracket was taken")
	}
}

func TestSplitsAreNotLearnedTogether(t *testing.T) {
	splits := []string{"test/a/1.txt", "x", "train/a/1.txt", "y", "valid/a/1.txt", "z"}
	drain(Open(folderOf(t, splits...))).wantError(t, "train/ and test/ are parts of a data set", "doccls train")
	drain(Open(fileOf(t, "a.zip", zipOf(splits...)))).wantError(t, "unpack them")
	drain(Open(folderOf(t, "test.csv", "text,label\nx,a", "train-00.csv", "text,label\nx,a"))).wantError(t, "train-00.csv and test.csv")
	drain(Open(folderOf(t, "test/1.txt", "y", "train/1.txt", "z"))).wantDocs(t, "test/1.txt|test|y", "train/1.txt|train|z")
}

func TestAnArchiveOfShardsIsReadAsItsFolder(t *testing.T) {
	for _, wrapper := range []string{"", "out/"} {
		files := []string{
			wrapper + "_SUCCESS", "", "README.md", "about", wrapper + "label=b/part-2.json", "", wrapper + "label=b/part-1", `{"text":"y"}`,
			wrapper + "_temporary/0/x", "x", wrapper + "label=a/part-0.csv.gz", gzipOf("text\nw\nx\n"),
		}
		for name, archive := range map[string]string{"a.tar": tarOf(files...), "a.tgz": gzipOf(tarOf(files...)), "a.zip": zipOf(files...)} {
			readString(Reader{}, name, archive).wantDocs(t, "1|a|w", "2|a|x", "1|b|y").wantSkips(t)
		}
		r := Reader{Unlabelled: true}
		readString(r, "a.zip", zipOf(files...)).wantDocs(t, "1|a|w", "2|a|x", "1|b|y").wantSkips(t)
		readString(r, "a.tar", tarOf(files...)).wantDocs(t, "README.md||about", "1|b|y", "1|a|w", "2|a|x").wantSkips(t)
	}
	readString(Reader{}, "a.tar", tarOf("data.csv", "text,label\nx,a")).wantDocs(t, "1|a|x")
}

func TestAnArchiveMayHoldTablesBesideDocuments(t *testing.T) {
	const table = "text,label\nx,a"
	readString(Reader{}, "a.tar", tarOf("p/a.csv", table, "q/a.csv", table)).wantDocs(t, "p/a.csv:1|a|x", "q/a.csv:1|a|x")
	r := Reader{Unlabelled: true}
	readString(r, "a.tar", tarOf("a.csv", table, "b.txt", "y")).wantDocs(t, "1|a|x", "b.txt||y")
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
