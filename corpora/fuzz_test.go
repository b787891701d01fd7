package corpora

import (
	"bytes"
	"encoding/json"
	"slices"
	"strings"
	"testing"
	"testing/iotest"
	"unicode/utf8"

	"pgregory.net/rapid"
)

// plainMembers is the twin of scanObject and jsonText: names and texts in turn.
func plainMembers(object []byte) (out []string, ok bool) {
	d := json.NewDecoder(bytes.NewReader(object))
	if open, _ := d.Token(); !json.Valid(object) || open != json.Delim('{') {
		return nil, false
	}
	for d.More() {
		name := must(d.Token()).(string)
		var value json.RawMessage
		must(0, d.Decode(&value))
		text := string(value)
		if value[0] == '"' {
			must(0, json.Unmarshal(value, &text))
		} else if strings.ContainsRune("[{n", rune(value[0])) {
			text = ""
		}
		out = append(out, name, text)
	}
	return out, true
}

func checkScan(t interface{ Fatalf(string, ...any) }, object []byte) {
	members, ok := scanObject(object, nil)
	var got []string
	for _, m := range members {
		name, _ := jsonText(m.name)
		text, _ := jsonText(m.value)
		got = append(got, name, text)
	}
	want, wantOK := plainMembers(object)
	lenient := !wantOK && bytes.ContainsFunc(object, func(r rune) bool { return r < ' ' })
	if utf8.Valid(object) && !lenient && (ok != wantOK || ok && !slices.Equal(got, want)) {
		t.Fatalf("%s gave %q, %v; encoding/json gives %q, %v", object, got, ok, want, wantOK)
	}
}

func TestScanEqualsEncodingJSON(t *testing.T) {
	piece := rapid.SampledFrom([]string{"a", "é", " ", `\"`, `\\`, `\/`, `\n`, `\b`, `\u00e9`, `\ud83d`, `\ude00`, "}", ",", ":"})
	text := rapid.Map(rapid.SliceOfN(piece, 0, 6), func(p []string) string { return `"` + strings.Join(p, "") + `"` })
	value := rapid.OneOf(text, rapid.SampledFrom([]string{"null", "true", "-1.5e3", "[]", `[1, {"a": "]\""}]`}))
	rapid.Check(t, func(t *rapid.T) {
		var members []string
		for range rapid.IntRange(0, 4).Draw(t, "members") {
			members = append(members, text.Draw(t, "name")+": "+value.Draw(t, "value"))
		}
		object := []byte("{" + strings.Join(members, " ,") + "}")
		checkScan(t, object)
		for i := range object {
			checkScan(t, slices.Delete(slices.Clone(object), i, i+1))
		}
	})
}

func FuzzScanEqualsEncodingJSON(f *testing.F) {
	f.Add([]byte(`{"text": "a\"\ud83d\ude00", "n": [1, {"b": null}], "x": -1e3}`))
	f.Fuzz(func(t *testing.T, object []byte) { checkScan(t, object) })
}

// FuzzAnyFile holds that no content breaks a stream's promises, and that a
// table does not depend on the pieces that it arrives in.
func FuzzAnyFile(f *testing.F) {
	names := []string{"a.csv", "a.jsonl", "a.ft", "a.libsvm", "-"}
	for i, seed := range []string{
		"Title\nid,text,labels\r\n1,\"a\n\"\"b\",x|y\n2,\"c,z\n",
		`{"id":1,"text":"a\u00e9","labels":["x",2]}` + "\n",
		"__label__a b __label__c\n",
		"+1,2 1:0.5 qid:3 4:1e3 # c\n",
		tarOf("a/1", "p", "b/2", "-> ../a/1"), "text\tlabel\n\"a\tb\n", `[{"text":"a","label":"b"}]`, "", "",
		zipOf("a/1", "p", "b/2.gz", gzipOf("q")),
	} {
		f.Add(uint8(i), []byte(seed))
	}
	f.Fuzz(func(t *testing.T, mode uint8, content []byte) {
		name := names[int(mode)%len(names)]
		r := Reader{SkipBadRows: true, Unlabelled: mode&64 != 0, Lines: mode&128 != 0, MaxText: 1 << 10, MaxUnpacked: 1 << 20, Threads: 1}
		o := drain(r.Read(bytes.NewReader(content), name))
		for _, d := range o.docs {
			if d.ID == "" || len(d.Text) > 1<<10 || !utf8.ValidString(d.Text+strings.Join(d.Labels, " ")) || slices.Contains(d.Labels, "") {
				t.Fatalf("got %+v", d)
			}
		}
		// Encodings and formats are told from whatever has arrived, so keep to plain ASCII.
		if name != "-" && !bytes.ContainsFunc(content, func(r rune) bool { return r > '~' || isControl[r] }) && o.err == nil && len(o.skips) == 0 {
			drain(r.Read(iotest.OneByteReader(bytes.NewReader(content)), name)).wantDocs(t, o.brief()...)
		}
	})
}
