package corpora

import (
	"encoding/csv"
	"iter"
	"reflect"
	"strconv"
	"strings"
	"testing"
	"testing/iotest"

	"golang.org/x/text/encoding/charmap"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/unicode/norm"
	"pgregory.net/rapid"

	"github.com/doccls/doccls/internal/dev/testenv"
)

func TestAwkwardTablesEqualTheCleanOne(t *testing.T) {
	const clean = "text,label\n\"un, deux\",café\n\"two\nlines\",7\n\"say \"\"hi\"\"\",café\n"
	const jsonl = `{"text":"un, deux","label":"café"}` + "\n" + `{"label":7,"text":"two\nlines"}` + "\n" + `{"text":"say \"hi\"","label":"caf\u00e9"}` + "\n"
	for name, content := range map[string]string{
		"clean.csv":         clean,
		"UPPER.CSV":         clean,
		"no-extension":      clean,
		"named-wrong.txt":   clean,
		"named-wrong.tsv":   clean,
		"mark.csv":          "\ufeff" + clean,
		"crlf.csv":          strings.ReplaceAll(clean, "\n", "\r\n"),
		"cr.csv":            strings.ReplaceAll(clean, "\n", "\r"),
		"no-last-end.csv":   strings.TrimSpace(clean),
		"utf16le.csv":       encoded(utf16LE, clean),
		"utf16be.csv":       encoded(utf16BE, clean),
		"utf16-unmarked":    encoded(unicode.UTF16(unicode.LittleEndian, unicode.IgnoreBOM), clean),
		"utf32.csv":         encoded(utf32LE, clean),
		"1252.csv":          encoded(charmap.Windows1252, clean),
		"nfd.csv":           strings.Replace(clean, "é", norm.NFD.String("é"), 1),
		"semicolons.csv":    "text;label\nun, deux;café\n\"two\nlines\";7\nsay \"hi\";café\n",
		"tabs.csv":          "text\tlabel\nun, deux\tcafé\n\"two\nlines\"\t7\nsay \"hi\"\tcafé\n",
		"title.csv":         "\"Tickets, May\nsep=,\n,\n# 12\" rows\n" + clean,
		"empty-rows.csv":    strings.ReplaceAll(clean, "café\n", "café\n\n,\n  \n"),
		"header-case.csv":   strings.Replace(clean, "text,label", " Text ,LABEL", 1),
		"spaces.csv":        "label, text\n café , \"un, deux\" \n7 , \"two\nlines\"\ncafé, say \"hi\"\n",
		"joined.csv":        strings.Replace(clean, "7\n", "7\n\ufefftext,label\n", 1),
		"last-comma.csv":    strings.NewReplacer("label\n", "label,\n", "café\n", "café,\n", "7\n", "7,,\n").Replace(clean),
		"a.csv.gz":          gzipOf(clean),
		"a.csv.zst":         zstdOf(clean),
		"compressed.csv":    gzipOf(clean),
		"a.csv.zip":         zipOf("README", "about", "data/a.csv", clean),
		"clean.jsonl":       jsonl,
		"json-unnamed":      jsonl,
		"awkward.jsonl":     "\ufeff\r\n" + strings.NewReplacer("}\n", "}\r\n\r\n", `"text"`, `"Text"`, "7", "7.0", `"café"`, `" café "`).Replace(jsonl),
		"utf16.jsonl":       encoded(utf16LE, jsonl),
		"1252.jsonl":        encoded(charmap.Windows1252, jsonl),
		"array.json":        "[\n " + strings.ReplaceAll(strings.TrimSpace(jsonl), "\n", ",\n ") + "\n]\n",
		"array-named.jsonl": "[" + strings.ReplaceAll(strings.TrimSpace(jsonl), "\n", ",") + "]",
	} {
		t.Run(name, func(t *testing.T) {
			for _, r := range []Reader{{}, {Unlabelled: true}} {
				if r.Unlabelled && strings.HasSuffix(name, ".txt") {
					continue
				}
				for _, docs := range []iter.Seq2[Document, error]{
					r.Open(fileOf(t, name, content)),
					r.Read(iotest.OneByteReader(strings.NewReader(content)), name),
				} {
					drain(docs).wantDocs(t, "1|café|un, deux", "2|7|two\nlines", `3|café|say "hi"`).wantSkips(t)
				}
			}
		})
	}
}

func TestRowsCarryTheirIDAndOtherColumns(t *testing.T) {
	want := []Document{
		{ID: "T-1", Key: "T-1", Text: "late", Labels: []string{"post"}, Fields: []Field{{Name: "subject", Text: "parcel"}, {Name: "body", Text: "late"}}},
		{ID: "t:2", Key: "2", Text: "twice", Labels: []string{"bill"}, Fields: []Field{{Name: "subject", Text: "paid"}, {Name: "body", Text: "twice"}}},
	}
	for _, content := range []string{
		"id,subject,body,queue,label\nT-1,parcel,late,post,x\n,paid,twice,bill,y\n",
		`{"id":"T-1","subject":"parcel","body":"late","queue":"post","n":[1,{"a":"}"}],"label":"x"}` + "\n" + `{"subject":"paid","body":"twice","queue":"bill"}`,
	} {
		if o := readString(Reader{Schema: &Schema{Text: []string{"Body"}, Labels: []string{"queue"}}}, "t", content); !reflect.DeepEqual(o.docs, want) {
			t.Errorf("got %+v, error %v", o.docs, o.err)
		}
	}
}

func TestColumnsOfATableWithNoHeaderAreNumbered(t *testing.T) {
	readString(Reader{Schema: &Schema{Text: []string{"2"}, Labels: []string{"1"}}}, "sms", "ham\tSee you, Jo\nspam\t\"Win\n").
		wantDocs(t, "1|ham|See you, Jo", `2|spam|"Win`)
}

func TestALabelsColumnHoldsSeveralOrNone(t *testing.T) {
	readString(Reader{}, "t.csv", "text,labels\na,\"x, y\"\nb,y|x|y\nc,\"['x', 'y']\"\nd,\"[\"\"x,y\"\",2]\"\ne,[]\n").
		wantDocs(t, "1|x+y|a", "2|y+x|b", "3|x+y|c", "4|x,y+2|d", "5||e")
	readString(Reader{}, "t.jsonl", `{"text":"a","labels":["x",2]}`+"\n"+`{"text":"b","labels":[]}`+"\n"+`{"text":"c","label":"x,y"}`).
		wantDocs(t, "1|x+2|a", "2||b", "3|x,y|c")
}

func TestLabelsThatDifferInCaseStayApart(t *testing.T) {
	readString(Reader{}, "t.csv", "text,label\na,Spam\nb,spam\n").wantDocs(t, "1|Spam|a", "2|spam|b")
}

func TestAMissingColumnIsNamedWithItsFlag(t *testing.T) {
	readString(Reader{Schema: &Schema{Text: []string{"body"}}}, "tickets.csv", "Export\nid,body,queue\n1,a,b\n").
		wantError(t, `tickets.csv: no label column among "id", "body", "queue"; name it with --label-column`)
	readString(Reader{}, "t.csv", "v1;v2\na,b,c;d\n").wantError(t, `no text column among "v1", "v2"`, "--text-column")
	readString(Reader{Schema: &Schema{Text: []string{"bdy"}}}, "t.jsonl", `{"body":"a"}`).wantError(t, `line 1: no column "bdy" among "body"`)
	readString(Reader{}, "t.csv", "text,Text,label\na,b,c\n").wantError(t, "two columns")
}

func TestABadRowEndsLabelledDataUnlessItMayBeSkipped(t *testing.T) {
	jsonl := func(bad string) string {
		return `{"text":"a","label":"x"}` + "\n\n" + bad + "\n" + `{"text":"c","label":"y"}`
	}
	for _, c := range []struct{ name, content, cause string }{
		{"t.csv", "text,label\na,x\nb,b,x\nc,y\n", "3 cells where 2"},
		{"t.csv", "label,text\nx,a\nx\ny,c\n", "only 1 of 2 cells"},
		{"t.csv", "text,label\na,x\n\"b,x\nc,y\n", "a quote is opened"},
		{"t.csv", "text,label\na,x\n\"b,x\n\"c\",y\n", "a quote is opened"},
		{"t.jsonl", jsonl(`{"text":"b`), "not a JSON object"},
		{"t.jsonl", jsonl(`[1]`), "not a JSON object"},
		{"t.jsonl", jsonl(`{"label":"x"}`), "no text column"},
		{"t.jsonl", jsonl(`{"text":["b"],"label":"x"}`), `"text" is a list`},
	} {
		readString(Reader{}, c.name, c.content).wantError(t, c.name+": line 3: "+c.cause, "--skip-bad-rows")
		for _, r := range []Reader{{SkipBadRows: true}, {Unlabelled: true}} {
			readString(r, c.name, c.content).wantDocs(t, "1|x|a", "3|y|c").wantSkips(t, c.name+":2: line 3: "+c.cause)
		}
	}
	readString(Reader{SkipBadRows: true}, "t.json", `[{"text":"a","label":"x"},{"text"`).wantError(t, "row 2: the file is cut short")
}

func TestAnEmptyTextIsStillARow(t *testing.T) {
	r := Reader{Unlabelled: true}
	readString(r, "t.csv", "text\na, b\n\"\"\n\nc\n").wantDocs(t, "1||a, b", "2||", "3||c")
	readString(r, "t.csv", "id,text\nk,\n").wantDocs(t, "k||")
	readString(r, "t.jsonl", `{"text":null}`+"\n"+`{"text":""}`).wantDocs(t, "1||", "2||")
	readString(Reader{Unlabelled: true, Lines: true}, "-", "a\r\n\r\nb\rc\n{\"text\":1}").wantDocs(t, "1||a", "2||", "3||b\rc", `4||{"text":1}`)
}

func TestTextAfterInvalidBytesAndLongLinesCounts(t *testing.T) {
	long := strings.Repeat("word ", 1<<20) + "end"
	if testing.Short() {
		long = long[len(long)-len("word ")<<15-len("end"):]
	}
	for name, content := range map[string]string{
		"t.csv":   "text,label\né é \xff after,x\n" + long + ",y\n",
		"t.jsonl": "{\"text\":\"é é \xff after\",\"label\":\"x\"}\n{\"text\":\"" + long + "\",\"label\":\"y\"}",
		"t.txt":   "__label__x é é \xff after\n" + long + " __label__y",
	} {
		readString(Reader{}, name, content).wantDocs(t, "1|x|é é \ufffd after", "2|y|"+long)
	}
	readString(Reader{Unlabelled: true}, "t.txt", long+" __label__y").wantDocs(t, "1|y|"+long)
}

func TestFastTextLabelsStandAnywhere(t *testing.T) {
	const content = "__label__a first\nlast __label__b\n\n__label__a\tin __label__b the x__label__c middle\n"
	for _, r := range []Reader{{}, {Unlabelled: true}} {
		readString(r, "train.txt", content).wantDocs(t, "1|a|first", "2|b|last", "3|a+b|in the x__label__c middle")
	}
	readString(Reader{}, "train", content+"__label__a\u00a0pasted").wantError(t, "line 5: ", "no-break space")
}

func TestLIBSVMRowsAreVectors(t *testing.T) {
	for _, r := range []Reader{{}, {Unlabelled: true}} {
		o := readString(r, "points.txt", "# made up\n+1 1:0.5 3:-2e1 # note\n1.0 qid:4 2:1\n-1,2 7:1\n-1\n").
			wantDocs(t, "1|1|", "2|1|", "3|-1+2|", "4|-1|")
		if want := []Component{{Index: 1, Value: 0.5}, {Index: 3, Value: -20}}; len(o.docs) == 0 || !reflect.DeepEqual(o.docs[0].Vector, want) {
			t.Errorf("got %v", o.docs)
		}
	}
	for row, cause := range map[string]string{
		"1 2:1 2:1": "indices must ascend", "1 1:nan": "not a finite number", "1 a:1": "not index:value",
	} {
		readString(Reader{}, "p.libsvm", "1 1:1\n"+row).wantError(t, "line 2: ", cause)
	}
}

func TestProseToBeClassifiedIsOneDocument(t *testing.T) {
	for _, c := range [][2]string{
		{"a.txt", "text,label\na,b\n"},
		{"a.txt", `{"text":"a"}`},
		{"-", "Call, text, or write.\nThanks"},
		{"-", "Meet 10:30\nat the gate"},
		{"notes", "Use\nthe __label__x\nprefix"},
		{"empty", ""},
	} {
		readString(Reader{Unlabelled: true}, c[0], c[1]).wantDocs(t, c[0]+"||"+c[1])
	}
	readString(Reader{Unlabelled: true, Whole: true}, "a.csv", "text\na\nb\n").wantDocs(t, "a.csv||text\na\nb\n")
}

func TestCSVEqualsWhatEncodingCSVWrote(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		var b strings.Builder
		w := csv.NewWriter(&b)
		w.Comma, w.UseCRLF = rapid.SampledFrom([]rune("\t,;|")).Draw(t, "comma"), rapid.Bool().Draw(t, "crlf")
		texts := rapid.SliceOfN(rapid.StringOf(rapid.SampledFrom([]rune("aé\"\n,;\t| "))), 1, 8).Draw(t, "texts")
		rows := [][]string{{"note\n\"s\"", "text", "label"}}
		for i, text := range texts {
			rows = append(rows, []string{text, text, strconv.Itoa(i)})
		}
		must(0, w.WriteAll(rows))
		o := readString(Reader{}, "t.csv", b.String())
		if o.err != nil || len(o.docs) != len(texts) {
			t.Fatalf("%q gave %q, error %v", b.String(), o.brief(), o.err)
		}
		for i, d := range o.docs {
			if want := strings.TrimSpace(texts[i]); d.Text != want || d.Fields[0].Text != want || d.Labels[0] != strconv.Itoa(i) {
				t.Fatalf("%q gave %+v", b.String(), d)
			}
		}
	})
}

func TestRealTablesHaveTheirPublishedSizes(t *testing.T) {
	sms := drain(Reader{Schema: &Schema{Text: []string{"v2"}, Labels: []string{"v1"}}}.Open(testenv.Shared(t, "corpora/sms/spam.csv")))
	spam := 0
	for _, d := range sms.docs {
		if d.Labels[0] == "spam" {
			spam++
		}
	}
	if len(sms.docs) != 5572 || spam != 747 || !strings.Contains(sms.docs[5].Text, "£1.50") {
		t.Errorf("sms: %d rows, %d spam, error %v", len(sms.docs), spam, sms.err)
	}
	if heart := drain(Open(testenv.Shared(t, "corpora/heart/heart.libsvm"))); len(heart.docs) != 270 {
		t.Errorf("heart: %d rows, error %v", len(heart.docs), heart.err)
	}
}
