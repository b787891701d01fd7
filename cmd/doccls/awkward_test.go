package main

import (
	"encoding/binary"
	"encoding/csv"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"testing"

	"golang.org/x/text/encoding/charmap"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/unicode/norm"

	"github.com/doccls/doccls/internal/app/inspect"
	"github.com/doccls/doccls/internal/dev/testenv"
)

const cleanTable = `text,label
un café crème très chaud,café
le café était déjà froid,café
"deux cafés, sans sucre",café
un thé vert à la menthe,thé
le thé infuse dans la théière,thé
"du thé noir, avec du lait",thé
`

func disguises(t *testing.T, text string) map[string]string {
	encoded := func(s string, err error) string {
		noError(t, err)
		return s
	}
	return map[string]string{
		"byte-order mark": "\ufeff" + text,
		"CRLF":            strings.ReplaceAll(text, "\n", "\r\n"),
		"CR":              strings.ReplaceAll(text, "\n", "\r"),
		"UTF-16LE":        encoded(unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(text)),
		"UTF-16BE":        encoded(unicode.UTF16(unicode.BigEndian, unicode.UseBOM).NewEncoder().String(text)),
		"Windows-1252":    encoded(charmap.Windows1252.NewEncoder().String(text)),
		"NFD":             norm.NFD.String(text),
	}
}

func TestEncodingsAndLineEndsChangeNoModelAndNoAnswer(t *testing.T) {
	const letter = "le café était très chaud\net déjà sucré à la crème\n"
	inFolderWith(t, fileTree{"data.csv": cleanTable, "letter.txt": letter})
	model := trained(t, "data.csv")
	answer := classified(t, exitDone, "data.model", "letter.txt")
	if answer[0].Label != "café" {
		t.Fatalf("the clean letter: %v", answer)
	}
	tables, letters := disguises(t, cleanTable), disguises(t, letter)
	for name := range tables {
		noError(t, fileTree{"data.csv": tables[name], "letter.txt": letters[name]}.write("."))
		if trained(t, "data.csv") != model {
			t.Errorf("%s changes the model", name)
		}
		if got := classified(t, exitDone, "data.model", "letter.txt"); !slices.Equal(got, answer) {
			t.Errorf("%s: %v, want %v", name, got, answer)
		}
	}
}

func TestUntidyTablesGiveTheCleanTablesModel(t *testing.T) {
	replace := func(pairs ...string) string { return strings.NewReplacer(pairs...).Replace(cleanTable) }
	inFolderWith(t, fileTree{"data.csv": cleanTable})
	model := trained(t, "data.csv")
	for name, table := range map[string]string{
		"semicolons.csv": replace(", ", ", ", ",", ";"),
		"tabs.tsv":       replace(", ", ", ", ",", "\t"),
		"tabs.csv":       replace(", ", ", ", ",", "\t"),
		"title.csv":      "Orders in March\n\n" + cleanTable,
		"empty-rows.csv": replace("\n", "\n\n,\n"),
		"capitals.csv":   replace("text,label", "Text,LABEL"),
		"breaks.csv":     replace(", ", ",\n"),
		"spaces.csv":     replace(",café\n", ", café \n"),
	} {
		noError(t, fileTree{name: table}.write("."))
		if trained(t, name) != model {
			t.Errorf("%s changes the model", name)
		}
	}
}

func TestNumbersAsLabelsAreTheirText(t *testing.T) {
	inFolderWith(t, fileTree{
		"data.csv":   "text,label\nred apple,1\nblue sky,20\n",
		"data.jsonl": `{"text":"red apple","label":1}` + "\n" + `{"text":"blue sky","label":20}`,
		"apple.txt":  "apple",
	})
	if trained(t, "data.csv") != trained(t, "data.jsonl") {
		t.Error("JSON numbers give another model than the same labels in CSV")
	}
	mentions(t, invoke(t, exitDone, "classify", "data.model", "apple.txt", "--format", "json").stdout, `"label":"1"`)
}

func TestTextCountsAfterInvalidBytesAndAfterALongLine(t *testing.T) {
	inFolderWith(t, fileTree{
		"data.csv":    "text,label\nrefund,billing\nparcel,delivery\n",
		"invalid.txt": "refund ü \xff\xfe\xc3 parcel parcel",
		"long.txt":    "refund " + strings.Repeat("qqqq ", 1<<20) + "parcel parcel",
	})
	trained(t, "data.csv", "--kernel", "words(1)")
	for _, flags := range [][]string{nil, {"--lines"}} {
		rows := classified(t, exitDone, append(flags, "data.model", "invalid.txt", "long.txt")...)
		if len(rows) != 2 || rows[0].Label != "delivery" || rows[1].Label != "delivery" {
			t.Errorf("%v: %v", flags, rows)
		}
	}
}

func TestLabelsThatDifferInCaseAreKeptApartAndNamed(t *testing.T) {
	inFolderWith(t, fileTree{"data.csv": "text,label\nwin money,Spam\nfree prize,spam\nsee you soon,ham\n"})
	mentions(t, invoke(t, exitDone, "train", "data.csv", "-o", "m").stderr, "warning", `"Spam"`, `"spam"`, "case")
	if got := labelsOf(t, "m"); !slices.Equal(got, []string{"Spam", "ham", "spam"}) {
		t.Errorf("labels: %q", got)
	}
}

func TestClutterIsNeverAClassOrADocument(t *testing.T) {
	clean := fileTree{"d/Tax 2024/a.txt": "tax return", "d/v1.2/2023/q1/a.txt": "release notes", "d/Réunions/a.txt": "meeting agenda"}
	inFolderWith(t, clean)
	model := trained(t, "d")
	if got := labelsOf(t, "data.model"); !slices.Equal(got, []string{"Réunions", "Tax 2024", "v1.2"}) {
		t.Errorf("labels: %q", got)
	}
	noError(t, fileTree{
		"d/.DS_Store": "x", "d/v1.2/.DS_Store": "x", "d/v1.2/Thumbs.db": "x", "d/.git/config": "x",
		"d/__MACOSX/v1.2/._a.txt": "x", "d/Tax 2024/~$lock.docx": "x", "d/README.md": "x",
	}.write("."))
	if runtime.GOOS != "windows" {
		noError(t, os.Symlink("..", "d/v1.2/2023/loop"))
	}
	if trained(t, "d") != model {
		t.Error("clutter changes the model")
	}
}

func TestTinyAndLopsidedDataTrainsToKilobytes(t *testing.T) {
	lopsided := "text,label\nthe reactor is leaking,alarm\n"
	for i := range 99 {
		lopsided += fmt.Sprintf("routine check %d passed,normal\n", i)
	}
	inFolderWith(t, fileTree{"two.csv": "text,label\nthe reactor is leaking,alarm\nroutine check passed,normal\n", "lopsided.csv": lopsided, "q.txt": "the reactor is leaking"})
	for _, data := range []string{"two.csv", "lopsided.csv"} {
		mentions(t, invoke(t, exitDone, "train", data, "-o", "m").stderr, "warning", "alarm")
		if size := len(contentOf(t, "m")); size > 50_000 {
			t.Errorf("%s: the model has %d bytes", data, size)
		}
		if got := classified(t, exitDone, "m", "q.txt")[0]; got.Label != "alarm" {
			t.Errorf("%s: %v", data, got)
		}
	}
}

func TestUnseenSingleWordsAreClassifiedByTheirCharacters(t *testing.T) {
	table := "text,label\n"
	for i := range 20 {
		table += fmt.Sprintf("KBL%d,cable\nXPR%d,printer\n", 1000+37*i, 1011+37*i)
	}
	inFolderWith(t, fileTree{"codes.csv": table, "new.txt": "KBL9902\nXPR9902\n"})
	trained(t, "codes.csv")
	if rows := classified(t, exitDone, "data.model", "--lines", "new.txt"); rows[0].Label != "cable" || rows[1].Label != "printer" {
		t.Errorf("%v", rows)
	}
}

func TestFastTextLabelsMayStandAnywhere(t *testing.T) {
	inFolderWith(t, fileTree{
		"first.txt": "__label__a red apple\n__label__b blue sky\n__label__a __label__b red sky\n",
		"last.txt":  "red apple __label__a\nblue sky __label__b\n__label__a red sky __label__b\n",
	})
	if trained(t, "first.txt") != trained(t, "last.txt") {
		t.Error("the place of the labels changes the model")
	}
	mentions(t, invoke(t, exitDone, "inspect", "data.model", "--format", "json").stdout, `"labels":["a","b"],"multi_label":true`)
}

func TestFilesWithoutTextAreSkippedAndNamed(t *testing.T) {
	withSamples(t)
	unreadable := fileTree{
		"mail/bug/photo.png":  "\x89PNG\r\n\x1a\n\x00\x00\x00\rIHDR\x00\x00\x00\x01",
		"mail/bug/cut.txt.gz": "\x1f\x8b\x08\x00\x00\x00",
		"mail/bug/cut.docx":   "PK\x03\x04\x14\x00\x00\x00",
	}
	noError(t, unreadable.write("."))
	names := slices.Sorted(maps.Keys(unreadable))

	training := invoke(t, exitSkipped, "train", "mail", "-o", "again.model")
	mentions(t, training.stderr, "photo.png: ", "cut.txt.gz: ", "cut.docx: ", "image")
	mentions(t, training.stdout, "200 documents", "3 inputs")
	if contentOf(t, "again.model") != contentOf(t, "mail.model") {
		t.Error("skipped files change the model")
	}
	mentions(t, invoke(t, exitSkipped, "eval", "mail.model", "mail").stderr, "photo.png")

	rows := classified(t, exitSkipped, append([]string{"mail.model", "inbox/letter.txt"}, names...)...)
	if len(rows) != 4 || rows[0].Label == "" {
		t.Fatalf("%v", rows)
	}
	for i, name := range names {
		if row := rows[i+1]; row != (answerRow{ID: name, Reason: "unreadable"}) {
			t.Errorf("%s: %v", name, row)
		}
	}
}

func TestScannedPDFIsSkippedAndNamed(t *testing.T) {
	if testing.Short() {
		t.Skip("compiles the PDF reader")
	}
	scan := testenv.Shared(t, "formats/scanned.pdf")
	withSamples(t)
	got := invoke(t, exitSkipped, "classify", "mail.model", scan)
	mentions(t, got.stderr, "scanned.pdf: ", "no text")
	mentions(t, got.stdout, "(unreadable)")
}

func TestALockedPDFIsSkippedAndNamed(t *testing.T) {
	if testing.Short() {
		t.Skip("compiles the PDF reader")
	}
	withSamples(t)
	key := "<" + strings.Repeat("ab", 32) + ">"
	noError(t, fileTree{"inbox/locked.pdf": "%PDF-1.4\n1 0 obj\n<</Type/Catalog/Pages 2 0 R>>\nendobj\n" +
		"2 0 obj\n<</Type/Pages/Kids[3 0 R]/Count 1>>\nendobj\n3 0 obj\n<</Type/Page/Parent 2 0 R>>\nendobj\n" +
		"trailer\n<</Root 1 0 R/ID[<00><00>]/Encrypt<</Filter/Standard/V 1/R 2/P -4/O" + key + "/U" + key + ">>>>\n%%EOF\n"}.write("."))
	got := invoke(t, exitSkipped, "sort", "mail.model", "inbox", "--into", "filed", "--apply")
	mentions(t, got.stderr, "locked.pdf: ", "locked with a password")
	mentions(t, contentOf(t, "inbox/locked.pdf"), "/Encrypt")
}

func TestASheetWithNoTextColumnIsOneDocument(t *testing.T) {
	book := contentOf(t, testenv.Shared(t, "formats/fox.xlsx"))
	withSamples(t)
	noError(t, fileTree{"in/fox.xlsx": book, "in/sums.csv": "invoice,refund\n1,2\n", "fox.txt": "the quick brown fox jumps over the lazy dog"}.write("."))
	rows := classified(t, exitDone, "mail.model", "in/fox.xlsx", "fox.txt")
	if len(rows) != 2 || rows[0].ID != "in/fox.xlsx" || rows[0].Label != rows[1].Label || rows[0].Confidence != rows[1].Confidence {
		t.Errorf("%v", rows)
	}
	mentions(t, invoke(t, exitDone, "explain", "mail.model", "in/fox.xlsx").stderr, "--text-column", "as one document")
	mentions(t, invoke(t, exitFailed, "classify", "mail.model", "in/fox.xlsx", "--text-column", "body").stderr, `no column "body"`)
	mentions(t, invoke(t, exitFailed, "classify", "mail.model", "in/sums.csv").stderr, "no text column")
	invoke(t, exitDone, "sort", "mail.model", "in", "--into", "filed", "--apply", "--min-confidence", "0")
	if filed, _ := filepath.Glob("filed/[a-z]*/*"); len(filed) != 2 {
		t.Errorf("filed %q", filed)
	}
}

func TestLinesAreLinesInMarkdownAndHTML(t *testing.T) {
	withSamples(t)
	noError(t, fileTree{"a.md": "# my invoice\nthe parcel\n", "a.html": "<html>my invoice\n<p>the parcel\n"}.write("."))
	if rows := classified(t, exitDone, "mail.model", "--lines", "a.md", "a.html"); len(rows) != 4 || rows[3].ID != "a.html:2" {
		t.Errorf("%v", rows)
	}
}

func TestDamagedOrNewerModelIsRefused(t *testing.T) {
	inFolderWith(t, fileTree{"data.csv": cleanTable})
	model := trained(t, "data.csv")
	altered, newer := []byte(model), []byte(model)
	altered[len(model)/2] ^= 1
	binary.LittleEndian.PutUint32(newer[8:], 99) // The format's version follows the magic.
	for name, c := range map[string]struct{ content, cause string }{
		"truncated": {model[:len(model)/2], "truncated: it has"},
		"altered":   {string(altered), "damaged"},
		"newer":     {string(newer), "format version 99"},
		"table":     {cleanTable, "not a doccls model"},
	} {
		noError(t, fileTree{name: c.content}.write("."))
		for _, args := range [][]string{{"classify", name, "data.csv"}, {"eval", name, "data.csv"}, {"explain", name, "data.csv"}, {"inspect", name}} {
			got := invoke(t, exitFailed, args...)
			mentions(t, got.stderr, name+": ", c.cause)
			if got.stdout != "" {
				t.Errorf("%q wrote %q", args, got.stdout)
			}
		}
	}
}

func TestOddLabelsAndNamesStayText(t *testing.T) {
	odd := []string{"=1+1", "<b>", "../x", "two\nlines", "\x1b[31mred"}
	words := []string{"apple", "bridge", "cloud", "dune", "fox"}
	var table strings.Builder
	rows := [][]string{{"id", "text", "label"}}
	for i, label := range odd {
		rows = append(rows, []string{label, words[i] + " \x1b[2J " + words[i], label})
	}
	noError(t, csv.NewWriter(&table).WriteAll(rows))
	inFolderWith(t, fileTree{"odd.csv": table.String()})

	for _, format := range []string{"table", "csv", "json"} {
		for _, command := range []string{
			"train odd.csv -o m", "classify m odd.csv --top 5", "eval m odd.csv", "inspect m --data odd.csv", "explain m odd.csv --data odd.csv",
		} {
			got := invoke(t, exitDone, append(strings.Fields(command), "--format", format)...)
			if all := got.stdout + got.stderr; strings.Contains(all, "\x1b") || format != "csv" && strings.Contains(all, "two\nlines") {
				t.Errorf("%s as %s lets a control code through:\n%q", command, format, all)
			}
			if format == "csv" {
				records, err := csv.NewReader(strings.NewReader(got.stdout)).ReadAll()
				if err != nil || slices.Contains(slices.Concat(records...), "=1+1") {
					t.Errorf("%s writes a formula or broken CSV: %v\n%s", command, err, got.stdout)
				}
			}
		}
	}
	for i, row := range classified(t, exitDone, "m", "odd.csv") {
		if row.ID != odd[i] || row.Label != odd[i] {
			t.Errorf("JSON has %q and %q, want %q", row.ID, row.Label, odd[i])
		}
	}
	invoke(t, exitDone, "eval", "m", "odd.csv", "--report", "report.html")
	if page := contentOf(t, "report.html"); !strings.Contains(page, "&lt;b&gt;") {
		t.Error("the report does not show the label <b> as text")
	}
}

func TestSMSTableTrainsWithOnlyItsColumnsNamed(t *testing.T) {
	table := testenv.Shared(t, "corpora/sms/spam.csv")
	inFolderWith(t, nil)
	got := invoke(t, exitDone, "train", table, "--text-column", "v2", "--label-column", "v1", "-o", "m", "--format", "json")
	summary := decodeLines[inspect.TrainingRecord](t, got.stdout)[0]
	// Always answering "ham" would score 0.866.
	if summary.Documents != 5572 || !slices.Equal(summary.Labels, []string{"ham", "spam"}) || summary.HeldOut.Accuracy < 0.97 {
		t.Errorf("%s", got.stdout)
	}
}
