package corpora

import (
	"encoding/csv"
	"reflect"
	"slices"
	"strings"
	"testing"
)

func (h *heard) want(t *testing.T, parts ...string) {
	t.Helper()
	if !slices.EqualFunc(*h, parts, strings.Contains) {
		t.Errorf("warnings %q, want %q", *h, parts)
	}
	*h = nil
}

// labelTable has a row with the text "x" for each cell.
func labelTable(column string, cells ...string) string {
	var b strings.Builder
	rows := [][]string{{"text", column}}
	for _, cell := range cells {
		rows = append(rows, []string{"x", cell})
	}
	_ = csv.NewWriter(&b).WriteAll(rows) // A Builder does not fail.
	return b.String()
}

func TestACellsLabelsAreReadAsItsToolMeantThem(t *testing.T) {
	for cell, want := range map[string]string{
		`['a' 'b']`:                       "a+b",
		"['a'\n 'b']":                     "a+b",
		`['a, b', "c's", 'd\'\xe9\\']`:    `a, b+c's+d'é\`,
		`[np.str_('a'), np.int64(7)]`:     "a+7",
		`array(['a', 'b'], dtype=object)`: "a+b",
		`[ 3 12]`:                         "3+12",
		`[3. 4.]`:                         "3+4",
		`('a',)`:                          "a",
		`{'a', 'b'}`:                      "a+b",
		`c("a", "b")`:                     "a+b",
		`[a, b]`:                          "a+b",
		`[]`:                              "",
		`set()`:                           "",
		`{"choices": ["a", "b"]}`:         "a+b",
		`[{"taxonomy": [["a", "b"]]}]`:    "a/b",
		`{"a": 1.0, "b": 0.0}`:            "a",
		`[0, 1, 0, 1]`:                    "1+3",
		`[False  True False]`:             "1",
		"\u200b a\u00ad\u2060":            "a",
		"-2.00":                           "-2",
		"1.200000000000000000e+01":        "12",
		"3,0":                             "3",
		"１":                               "1",
		"1,000":                           "1,000",
		"1E5":                             "1E5",
		"TRUE":                            "true",
		"1.10":                            "1.10",
		"007":                             "007",
		"[spam]":                          "[spam]",
		"(1)":                             "(1)",
		"Fees (other)":                    "Fees (other)",
		"a, b":                            "a, b",
	} {
		t.Run(cell, func(t *testing.T) {
			readString(Reader{Schema: &Schema{Labels: []string{"tags"}}}, "t.csv", labelTable("tags", cell)).wantDocs(t, "1|"+want+"|x")
		})
	}
}

func TestALabelWithTwoReadingsIsNamed(t *testing.T) {
	var h heard
	r := Reader{Listener: &h}
	joined := labelTable("label", "a", "C#", "a#b")
	readString(r, "t.csv", joined).wantDocs(t, "1|a|x", "2|C#|x", "3|a#b|x")
	h.want(t, `t.csv: "a#b" is taken as one label, though it joins others; Schema.LabelSeparator = '#'`)
	readString(Reader{Schema: &Schema{LabelSeparator: "#"}}, "t.csv", labelTable("label", "a#b")).wantDocs(t, "1|a+b|x")

	readString(r, "t.csv", labelTable("label", "None")).wantDocs(t, "1|None|x")
	h.want(t, `"None" is taken as a class`)

	readString(r, "t.csv", labelTable("labels", "[0, 1]", "[1]")).wantDocs(t, "1|0+1|x", "2|1|x")
	readString(r, "t.csv", labelTable("labels", "[0, 1]", "[1, 0]")).wantError(t, "pair of 0s and 1s")

	const commas = "__label__a, __label__b , __label__c,__label__d x\n__label__a,y z\n__label__a,_b , x\n"
	readString(r, "t.ft", commas).wantDocs(t, "1|a+b+c+d|x", "2|a|y z", "3|a,_b|, x")
	h.want(t, "a comma in a label")
}

func TestEachOfSeveralLabelColumnsIsALabel(t *testing.T) {
	r := Reader{Schema: &Schema{Labels: []string{"a", "b"}}}
	readString(r, "t.csv", "text,b,a\nx,1.0,True\ny,0,\nz,1,0\n").wantDocs(t, "1|a+b|x", "2||y", "3|b|z")
	readString(r, "t.jsonl", `{"text":"x","a":true}`+"\n"+`{"text":"y","a":0,"b":1}`).wantDocs(t, "1|a|x", "2|b|y")
	readString(r, "t.csv", "text,a,b\nx,1,3\n").wantError(t, "line 2", `"b" holds "3"`)
	readString(r, "t.jsonl", `{"text":"x","a":1}`).wantError(t, `no column "b"`)
}

func TestLabelsAreSpelledAsTheModelSpellsThem(t *testing.T) {
	r := Reader{Expected: &Expected{Classes: []string{"1.0", "True"}}}
	readString(r, "t.csv", labelTable("label", "1", "1.0", "true", "2.0")).wantDocs(t, "1|1.0|x", "2|1.0|x", "3|True|x", "4|2|x")
}

func TestSeveralTextColumnsAreFields(t *testing.T) {
	schema := Schema{Text: []string{"title", "m.parts.1"}}
	want := []Field{{Name: "title", Text: "a"}, {Name: "m.parts.1", Text: "b"}}
	for name, content := range map[string]string{
		"t.csv":   "M.parts.1,Title,label\nb,a,c\n",
		"t.jsonl": `{"m":{"parts":["no","b"]},"title":"a","label":"c"}`,
	} {
		o := readString(Reader{Schema: &schema}, name, content).wantDocs(t, "1|c|a\nb")
		if len(o.docs) != 1 || !reflect.DeepEqual(o.docs[0].Fields[:2], want) {
			t.Errorf("%s: got %v, want the fields %v", name, o.docs, want)
		}
	}
	readString(Reader{Schema: &schema}, "t.jsonl", `{"title":"a","label":"c"}`).wantError(t, `no column "m.parts.1"`)
}

func TestAModelsColumnsAreReadOrNamed(t *testing.T) {
	var h heard
	r := Reader{Unlabelled: true, Listener: &h, Expected: &Expected{Schema: Schema{Text: []string{"a", "b"}}}}
	wantFields := func(o outcome, a, b string) {
		t.Helper()
		if len(o.docs) != 1 {
			t.Fatalf("got %+v", o)
		}
		gotA, _ := o.docs[0].Field("a")
		gotB, _ := o.docs[0].Field("b")
		if gotA != a || gotB != b {
			t.Errorf("got %q and %q, want %q and %q", gotA, gotB, a, b)
		}
	}
	wantFields(readString(r, "t.csv", "text,b,a\n0,2,1\n"), "1", "2")
	wantFields(readString(r, "letter", "plain, text"), "plain, text", "plain, text")
	h.want(t)
	wantFields(readString(r, "t.csv", "text,b\n0,2\n"), "0", "2")
	h.want(t, `no column "a", which the model was trained on; reading "text"`)
	readString(r, "t.csv", "c,b\n1,2\n").wantError(t, `no column "a", which the model was trained on`)

	r.Schema = &Schema{Text: []string{"b", "c"}}
	wantFields(readString(r, "t.csv", "c,b\n1,2\n"), "1", "2")
	h.want(t)
}

func TestTablesAsToolsWriteThemEqualTheCleanOne(t *testing.T) {
	const x, y = `"say \"NaN\", ok"`, `"b\\"`
	fill := strings.NewReplacer("X", x, "Y", y).Replace
	for name, content := range map[string]string{
		"columns.json": `{"text":{"7":X,"3":Y},"n":{"7":NaN},"label":{"3":2.0,"7":1.0}}`,
		"indent.json":  "{\n \"text\":{\n  \"0\":X,\n  \"1\":Y\n },\n \"label\":{\n  \"0\":1,\n  \"1\":2\n }\n}\n",
		"lists.json":   `{"text":[X,Y],"label":[1,2]}`,
		"index.json":   `{"0":{"text":X,"label":1},"1":{"text":Y,"label":2}}`,
		"split.json":   `{"columns":["text","label"],"index":[0,1],"data":[[X,1],[Y,2]]}`,
		"table.json":   `{"schema":{"fields":[{"name":"text"}]},"data":[{"text":X,"label":1},{"text":Y,"label":2}]}`,
		"records.json": `[{"text":X,"label":1,"n":NaN},{"text":Y,"label":2,"n":[-Infinity]}]`,
		"lines.jsonl":  `{"text":X,"label":1,"n":NaN}` + "\n" + `{"n":{"m":Infinity},"text":Y,"label":2}`,
		"spark.csv":    "text,label\nX,1\nY,2\n",
		"prodigy.jsonl": `{"text":X,"label":"1","answer":"accept"}` + "\n" +
			`{"text":Y,"label":"Which?","options":[{"id":2}],"accept":[2],"answer":"accept"}`,
		"studio.json": `[{"data":{"text":X,"label":"old"},"annotations":[` + annotation("9", `"was_cancelled":false`) + `,` +
			annotation("1", `"id":1`) + `,` + annotation("8", `"was_cancelled":true`) + `]},` +
			`{"data":{"text":Y},"annotations":[` + annotation("2", `"ground_truth":true`) + `,` + annotation("9", `"id":1`) + `]}]`,
	} {
		t.Run(name, func(t *testing.T) {
			readString(Reader{}, name, fill(content)).wantDocs(t, `1|1|say "NaN", ok`, `2|2|b\`)
		})
	}
}

func annotation(choice, member string) string {
	return `{` + member + `,"result":[{"from_name":"topic","type":"choices","value":{"choices":["` + choice + `"]}}]}`
}

func TestRowsThatWereNotAnnotatedTeachNothing(t *testing.T) {
	const prodigy = `{"text":"x","label":"a","answer":"accept"}
{"text":"y","label":"a","answer":"reject"}
{"text":"z","label":"a","answer":"ignore"}`
	readString(Reader{SkipBadRows: true}, "t.jsonl", prodigy).wantDocs(t, "1|a|x").wantSkips(t, "reject", "no label")
	readString(Reader{SkipBadRows: true, Schema: &Schema{Labels: []string{"answer"}}}, "t.jsonl", prodigy).wantDocs(t, "1|accept|x", "2|reject|y")
	readString(Reader{}, "t.json", `[{"data":{"text":"x"},"annotations":[]}]`).wantError(t, "no row has a label")
}

func TestQuotesJoinLinesOnlyWhereTheyAreMeantTo(t *testing.T) {
	readString(Reader{}, "t.tsv", "label\ttext\na\t\"open\nb\tplain\nc\tis 5\"\n").wantDocs(t, `1|a|"open`, "2|b|plain", `3|c|is 5"`)
	readString(Reader{}, "t.tsv", "label\ttext\na\t\"two\nlines\"\n").wantDocs(t, "1|a|two\nlines")
	readString(Reader{}, "t.csv", "text,label\n\"C:\\\",a\n\"\\\"\"x\\\\\",b\n").wantDocs(t, `1|a|C:\`, `2|b|\"x\\`)
}

func TestBrokenJSONIsNotBlamedOnItsColumns(t *testing.T) {
	r := Reader{Schema: &Schema{Text: []string{"body"}}}
	readString(r, "a.json", "// export\n[{\"body\": \"x\", \"label\": \"a\"}]").wantError(t, "line 1: not a JSON object")
	readString(r, "a.json", "body,label\nx,a").wantDocs(t, "1|a|x")
}
