package output_test

import (
	"bytes"
	"encoding/csv"
	"encoding/json"
	"math"
	"os"
	"strings"
	"testing"
	"time"
	"unicode"
	"unicode/utf8"

	"pgregory.net/rapid"

	"github.com/doccls/doccls/internal/base/output"
	"github.com/doccls/doccls/internal/dev/testenv"
)

func TestMain(m *testing.M) {
	testenv.Seed()
	os.Exit(m.Run())
}

// awkward draws text that is dense in the characters that need care.
var awkward = rapid.Custom(func(t *rapid.T) string {
	pieces := []string{"a", " ", ",", ";", `"`, `\`, "\n", "\t", "\x1b[2J", "\x7f", "\u009b", "\u202e", "é", "語", "😀", "\xff", "<b>", "="}
	return strings.Join(rapid.SliceOf(rapid.SampledFrom(pieces)).Draw(t, "pieces"), "")
})

func actsOnTerminal(s string) bool {
	return !utf8.ValidString(s) || strings.ContainsFunc(s, func(r rune) bool { return unicode.IsControl(r) || r == '\u202e' })
}

func TestLineHoldsNoControlCode(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		if line := output.Line(awkward.Draw(t, "text")); actsOnTerminal(line) {
			t.Fatalf("%q", line)
		}
	})
}

func TestJSONStringsDecodeAsTheStandardEncoderDoes(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		text := awkward.Draw(t, "text")
		var line bytes.Buffer
		if err := output.JSON(&line, text); err != nil {
			t.Fatal(err)
		}
		for _, encoded := range [][]byte{output.AppendJSONString(nil, text), bytes.TrimSuffix(line.Bytes(), []byte("\n"))} {
			var got string
			if err := json.Unmarshal(encoded, &got); err != nil || got != string([]rune(text)) || actsOnTerminal(string(encoded)) {
				t.Fatalf("%q was written as %q, and read as %q, %v", text, encoded, got, err)
			}
		}
	})
}

func TestCSVFieldsReadBack(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		text := "x" + rapid.StringOf(rapid.RuneFrom([]rune("a ,;\"\n\t=é"))).Draw(t, "text")
		record, err := csv.NewReader(bytes.NewReader(append(output.AppendCSV(nil, text), ",end"...))).Read()
		if err != nil || len(record) != 2 || record[0] != text {
			t.Fatalf("%q was read as %q, %v", text, record, err)
		}
	})
}

func TestExcerptFitsItsWidth(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		width := rapid.IntRange(1, 30).Draw(t, "width")
		if got := output.Excerpt(awkward.Draw(t, "text"), width); output.Width(got) > width || actsOnTerminal(got) {
			t.Fatalf("%q in %d columns", got, width)
		}
	})
}

func TestValuesAreWrittenAsDocumented(t *testing.T) {
	field := func(s string) string { return string(output.AppendCSV(nil, s)) }
	for _, c := range []struct{ got, want string }{
		{field("=1+1"), "'=1+1"},
		{field(" @SUM(A1)"), "' @SUM(A1)"},
		{field("-2+3"), "'-2+3"},
		{field("a;=1"), `"a;=1"`},
		{field("-1"), "-1"},
		{field("-:3"), "-:3"},
		{field("\x1b[1m"), `\x1b[1m`},
		{output.Line("a\nb\xff\u202e"), `a\nb\xff\u202e`},
		{output.Lines("a\n\tb\r"), "a\n\tb\\r"},
		{output.Excerpt("one\n two  three", 13), "one two three"},
		{output.Excerpt("one two three four", 13), "one two thre…"},
		{output.ShellWord("mail/a.model"), "mail/a.model"},
		{output.ShellWord("a$(b)c's"), `'a$(b)c'\''s'`},
		{output.Thousands(-123456), "-123,456"},
		{output.Count(1, "class") + ", " + output.Count(1000, "class"), "1 class, 1,000 classes"},
		{output.Size(999), "999 bytes"},
		{output.Size(999_999), "1.0 MB"},
		{output.Duration(1234 * time.Millisecond), "1.2 s"},
	} {
		if c.got != c.want {
			t.Errorf("got %q, want %q", c.got, c.want)
		}
	}
}

func TestTableIsWrittenInEachFormat(t *testing.T) {
	table := output.NewTable("label", "share", "n")
	table.Add(output.Text("体育新闻"), output.Percent(0.12345), output.Int(1200))
	table.Add(output.Text("=a\nb"), output.Float(math.NaN(), 1))
	for format, want := range map[output.Format]string{
		output.FormatTable: "label     share      n\n体育新闻  12.3%  1,200\n=a\\nb       NaN\n",
		output.FormatCSV:   "label,share,n\n体育新闻,0.12345,1200\n\"'=a\nb\",,\n",
		output.FormatJSON:  `{"label":"体育新闻","share":0.12345,"n":1200}` + "\n" + `{"label":"=a\nb","share":null,"n":null}` + "\n",
	} {
		var got strings.Builder
		if err := table.Write(&got, format); err != nil || got.String() != want {
			t.Errorf("%s: got %q, %v; want %q", format, got.String(), err, want)
		}
	}
}
