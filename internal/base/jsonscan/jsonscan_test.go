package jsonscan

import (
	"bytes"
	"encoding/json"
	"os"
	"slices"
	"strings"
	"testing"
	"unicode/utf8"

	"pgregory.net/rapid"

	"github.com/doccls/doccls/internal/dev/testenv"
)

func TestMain(m *testing.M) {
	testenv.Seed()
	os.Exit(m.Run())
}

// plainMembers is the twin of Object and Text: names and texts in turn.
func plainMembers(object []byte) (out []string, ok bool) {
	d := json.NewDecoder(bytes.NewReader(object))
	if open, _ := d.Token(); !json.Valid(object) || open != json.Delim('{') {
		return nil, false
	}
	for d.More() {
		name, _ := d.Token()
		var value json.RawMessage
		_ = d.Decode(&value) // The object is valid.
		text := string(value)
		if value[0] == '"' {
			_ = json.Unmarshal(value, &text)
		} else if strings.ContainsRune("[{n", rune(value[0])) {
			text = ""
		}
		out = append(out, name.(string), text)
	}
	return out, true
}

func checkScan(t interface{ Fatalf(string, ...any) }, object []byte) {
	members, ok := Object(object, nil)
	var got []string
	for _, m := range members {
		name, _ := Text(m.Name)
		text, _ := Text(m.Value)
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
