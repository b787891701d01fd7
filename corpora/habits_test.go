package corpora

import (
	"fmt"
	"strings"
	"testing"

	"golang.org/x/text/encoding/charmap"
)

// These tests hold what tools and people really write.

const noLabel = "has no label"

func TestARowWithNoLabelIsLeftOutAndTheRestKeepTheirOrder(t *testing.T) {
	for _, mark := range []string{"", " ", "NULL", "null", "NaN", "nan", "<NA>", `\N`, "#N/A", "N/A", "NA", "[]"} {
		readString(Reader{}, "t.csv", labelTable("label", mark, "a", mark, "b")).wantDocs(t, "2|a|x", "4|b|x").wantSkips(t, noLabel, noLabel)
		readString(Reader{Unlabelled: true}, "t.csv", labelTable("label", mark, "a")).wantDocs(t, "1||x", "2|a|x").wantSkips(t)
	}
	for name, content := range map[string]string{
		"null.jsonl":    `{"text":"y","labels":null}` + "\n" + `{"text":"x","labels":["a"]}`,
		"absent.jsonl":  `{"text":"y"}` + "\n" + `{"text":"x","label":"a"}`,
		"doccano.jsonl": `{"text":"y","label":[]}` + "\n" + `{"text":"x","label":["a"]}`,
		"plural.csv":    "text,labels\ny,\nx,a",
		"lines.ft":      "y\n__label__a x",
	} {
		readString(Reader{}, name, content).wantDocs(t, "2|a|x").wantSkips(t, name+":1: the row has no label")
	}
	readString(Reader{}, "t.csv", labelTable("label", "", "NULL")).wantError(t, "no row has a label")
	readString(Reader{}, "t.jsonl", `{"text":"x","queue":"a"}`).wantError(t, `no label column among "text", "queue"`)
}

func TestNAIsAClassAmongCodesOrOfTheModel(t *testing.T) {
	readString(Reader{}, "t.csv", labelTable("label", "NA", "EU", "NA")).wantDocs(t, "1|NA|x", "2|EU|x", "3|NA|x")
	readString(Reader{Expected: &Expected{Classes: []string{"NA", "NULL"}}}, "t.csv", labelTable("label", "NA", "NULL", "NaN")).
		wantDocs(t, "1|NA|x", "2|NULL|x").wantSkips(t, noLabel)
}

func TestASpreadsheetsErrorIsNoClassButNoneMayBeOne(t *testing.T) {
	readString(Reader{}, "t.csv", labelTable("label", "None", "book_flight", "#REF!")).wantDocs(t, "1|None|x", "2|book_flight|x").wantSkips(t, noLabel)
}

func TestNoneIsAnAnswerWhereARowMayHaveSeveralLabels(t *testing.T) {
	readString(Reader{}, "t.csv", labelTable("labels", "", "a", "a;b", "", "NULL")).wantDocs(t, "1||x", "2|a|x", "3|a+b|x", "4||x").wantSkips(t, noLabel)
	readString(Reader{}, "t.csv", labelTable("label", "[]", "['a', 'b']", "")).wantDocs(t, "1||x", "2|a+b|x").wantSkips(t, noLabel)
	readString(Reader{}, "t.csv", labelTable("labels", "[]", "['a']")).wantDocs(t, "1||x", "2|a|x")

	columns := Reader{Schema: &Schema{Labels: []string{"a", "b"}}}
	readString(columns, "t.csv", "text,a,b\nx,,\ny,x,\n").wantDocs(t, "1||x", "2|a|y")
	readString(columns, "t.csv", "text,a,b\nx,,\ny,0,0\nz,NaN,NaN").wantDocs(t, "2||y").wantSkips(t, noLabel, noLabel)
}

func TestRepeatedColumnsAreReadTogether(t *testing.T) {
	const jira = "text,Labels,Labels,Sprint,Sprint\nx,a,\"b, c\",1,2\ny,,a,,3\nz,,,,\n"
	o := readString(Reader{Cells: true}, "t.csv", jira).wantDocs(t, "1|a+b, c|x", "2|a|y", "3||z")
	for i, want := range []string{"1\n2", "3", ""}[:len(o.docs)] {
		field, _ := o.docs[i].Field("sprint")
		if cell, _ := o.docs[i].Record.Cell("sprint"); field != want || cell.Value != want {
			t.Errorf("row %d has the field %q and the cell %q, want %q", i+1, field, cell.Value, want)
		}
	}
	readString(Reader{Unlabelled: true}, "t.csv", "text,text\na,b").wantDocs(t, "1||a\nb")
	readString(Reader{Schema: &Schema{Target: "y"}}, "t.csv", "text,y,y\na,1,2").wantError(t, `two columns are named "y"`)
}

func TestAGuardAgainstFormulasIsTakenOff(t *testing.T) {
	readString(Reader{}, "t.csv", "id,text,label\n'-a,'=b,'@c\nd,'tis,'-1\n").wantDocs(t, "-a|@c|=b", "d|'-1|'tis")
}

func TestLabelStudioQuestionsAreNotMixed(t *testing.T) {
	task := func(question, choice string) string {
		return `{"data":{"text":"x"},"annotations":[` + strings.Replace(annotation(choice, `"id":1`), "topic", question, 1) + `]}`
	}
	export := "[" + task("topic", "a") + "," + task("urgency", "high") + "]"
	readString(Reader{SkipBadRows: true}, "t.json", export).wantError(t, `several questions, "topic", "urgency"`, "--label-column")
	for _, r := range []Reader{{Schema: &Schema{Labels: []string{"topic"}}}, {Expected: &Expected{Schema: Schema{Labels: []string{"topic"}}}}} {
		readString(r, "t.json", export).wantDocs(t, "1|a|x").wantSkips(t, noLabel)
	}
}

func TestDoccanosFastTextLosesItsQuotesAndComments(t *testing.T) {
	for _, r := range []Reader{{}, {Unlabelled: true}} {
		readString(r, "t.txt", `"__label__a __label__b say ""x"", y __comment__sure"`+"\n__label__a z __comment__no").
			wantDocs(t, `1|a+b|say "x", y`, "2|a|z")
	}
	readString(Reader{}, "t.ft", "\"__label__a two\nlines\"").wantError(t, "line 1: the quoted text goes on")
}

func TestATableOfOneColumnOnAPipeHasRows(t *testing.T) {
	r := Reader{Unlabelled: true}
	readString(r, "-", "\ufeff\"Text\"\r\na, b\r\nc\r\n").wantDocs(t, "1||a, b", "2||c")
	readString(r, "-", "text\n").wantDocs(t, "-||text\n")
	r.Expected = &Expected{Schema: Schema{Text: []string{"body"}}}
	readString(r, "-", "body\na\n").wantDocs(t, "1||a")
}

func TestATitleThatNamesAColumnIsNoHeader(t *testing.T) {
	r := Reader{Unlabelled: true}
	for _, title := range []string{"Text\n", "Text,\n,\n", "TEXT\nExported in May\n\n"} {
		readString(r, "t.csv", title+"id,text\nk,a\n").wantDocs(t, "k||a").wantSkips(t)
	}
	readString(r, "t.csv", "text\na\ncall, text, or write\n").wantDocs(t, "1||a", "2||call, text, or write")
}

func TestACodeFenceIsNoRow(t *testing.T) {
	const fenced = "```csv\ntext,label\nx,a\n```\n\nThat is \"all, I think.\n"
	readString(Reader{}, "t.csv", "Here it is:\n"+fenced).wantDocs(t, "1|a|x").wantSkips(t)
	readString(Reader{Unlabelled: true}, "-", fenced).wantDocs(t, "1|a|x").wantSkips(t)
	readString(Reader{Unlabelled: true}, "t.csv", "text\n```\nx\n").wantDocs(t, "1||```", "2||x")
}

func TestSequencesAreReadWithoutQualitiesAndGaps(t *testing.T) {
	r := Reader{Unlabelled: true}
	for _, name := range []string{"a.fq", "-"} {
		readString(r, name, "@r1 x\nACGT\n+\n@I+I\n@r2\nTT\n+r2\n>I\n\n").wantDocs(t, "r1||ACGT", "r2||TT")
	}
	readString(Reader{}, "pos.fastq.gz", gzipOf("@r\nAC\n+\nII")).wantDocs(t, "r|pos|AC")
	readString(r, "a.fq", "@r\nAC\nGT\n+\nIIII\n").wantError(t, "line 3", "four lines")
	readString(r, "a.fq", "@r\nAC\n").wantError(t, "cut short")
	readString(r, "a.fa", ">a\n--AC-G\nT..A-\n").wantDocs(t, "a||ACGTA")
	readString(r, "a.gbk", "LOCUS a\n").wantError(t, "convert them to FASTA")
}

func TestAClassFolderOfTablesGivesTheirRows(t *testing.T) {
	files := []string{
		"a/0.csv", "text\np\nq", "a/1.json", `{"text":"r"}`, "a/_SUCCESS", "",
		"b/0.csv", "Date,Text\n1,s", "b/letter.txt", "t", "b/more.jsonl", `{"text":"u"}`,
	}
	for _, path := range []string{folderOf(t, files...), fileOf(t, "a.tar", tarOf(files...))} {
		drain(Open(path)).wantDocs(t, "a/0.csv:1|a|p", "a/0.csv:2|a|q", "a/1.json:1|a|r",
			"b/0.csv|b|Date,Text\n1,s", "b/letter.txt|b|t", "b/more.jsonl:1|b|u").wantSkips(t)
	}
}

func TestRecycleBinsHoldNoDocuments(t *testing.T) {
	share := folderOf(t, "#recycle/a/1", "x", "@Recycle/1", "x", "a/#snapshot/1", "x", "a/1", "p")
	drain(Open(share)).wantDocs(t, "a/1|a|p").wantSkips(t)
}

func TestATableWithALogOfItsFilesIsRefused(t *testing.T) {
	for _, log := range []string{"_delta_log/0.json", ".hoodie/x", "metadata/v1.metadata.json"} {
		files := []string{log, "{}", "part-0.csv", "text,label\nx,a"}
		for _, path := range []string{folderOf(t, files...), fileOf(t, "a.tar", tarOf(files...)), fileOf(t, "a.zip", zipOf(files...))} {
			drain(Open(path)).wantError(t, "a Delta, Hudi or Iceberg table")
		}
	}
}

func TestZerosAfterCompressedDataArePadding(t *testing.T) {
	const bzipped = "BZh91AY&SY\x77\x4b\xb0\x14\x00\x00\x00\x00\x80\x00\x40\x20\x00\x21\x18\x46\x82\xee\x48\xa7\x0a\x12\x0e\xe9\x76\x02\x80" // "x"
	r := Reader{Unlabelled: true}
	for _, zeros := range []int{0, 3, 100_000} {
		readString(r, "a", gzipOf("x")+gzipOf("y")+strings.Repeat("\x00", zeros)).wantDocs(t, "a||xy")
		readString(r, "a", bzipped+strings.Repeat("\x00", zeros)).wantDocs(t, "a||x")
	}
	readString(r, "a", gzipOf("x")+"\x00\x00and other bytes").wantDocs(t).wantSkips(t, "cannot unpack")
}

func TestALongZstdWindowIsReadOrNamesItsFlag(t *testing.T) {
	const frame = "\x28\xb5\x2f\xfd\x00\x90\x09\x00\x00x" // a window of 256 MiB, and one raw block
	readString(Reader{Unlabelled: true}, "a", frame).wantSkips(t, "--max-unpacked 256MiB")
	readString(Reader{Unlabelled: true, MaxUnpacked: 256 << 20}, "a", frame).wantDocs(t, "a||x")
}

func TestAGuessedEncodingIsToldOfTheFirstFile(t *testing.T) {
	var files []string
	for i := range 9 { // The first takes longest.
		files = append(files, fmt.Sprint("a/", i), strings.Repeat("plain ", 1<<(18-2*i))+encoded(charmap.Windows1252, "é"))
	}
	var h heard
	for root := folderOf(t, files...); len(h) < 5; {
		drain(Reader{Listener: &h, Threads: 8}.Open(root))
		if last := h[len(h)-1]; !strings.Contains(last, "0: the text is not valid") {
			t.Fatal(last)
		}
	}
}
