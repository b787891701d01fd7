package corpora_test

import (
	"bytes"
	"fmt"
	"io"
	"slices"
	"strings"
	"testing"
	"testing/iotest"

	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/charmap"
	"golang.org/x/text/encoding/japanese"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/encoding/unicode/utf32"
	"pgregory.net/rapid"

	"github.com/doccls/doccls/corpora"
)

func TestARecordLocatesItsRowInTheCopy(t *testing.T) {
	type charset struct {
		encoding       encoding.Encoding
		name, mark, of string // of is a letter that it has
	}
	charsets := []charset{
		{unicode.UTF8, "", "", "é"},
		{charmap.Windows1252, "", "", "é"},
		{japanese.ShiftJIS, "shift_jis", "", "語"},
		{unicode.UTF16(unicode.LittleEndian, unicode.IgnoreBOM), "", "\ufeff", "😀"},
		{unicode.UTF16(unicode.BigEndian, unicode.IgnoreBOM), "", "\ufeff", "Ċ"},
		{utf32.UTF32(utf32.LittleEndian, utf32.IgnoreBOM), "", "\ufeff", "語"},
	}
	type table struct {
		name, header string
		rows, filler []string
	}
	tables := []table{
		{"a.csv", "Title\n\nid,text\n", []string{"1,a§\n", "2,\"b\n\n§\"\n", "3,c,too many\n"}, []string{"\n", ",\n", "id,text\n"}},
		{"a.jsonl", "", []string{`{"text":"a§"}` + "\n", `  {"text":""} ` + "\n", "{broken\n"}, []string{"\n", "  \n"}},
		{"a.fa", "", []string{">a §\nAC\n\ngt\n", ">b\n", ">c\nA>d\nC\n"}, nil},
		{"lines", "", []string{"a§\n", "bb\n", strings.Repeat("long ", 30) + "\n"}, nil},
	}
	rapid.Check(t, func(t *rapid.T) {
		table, set := rapid.SampledFrom(tables).Draw(t, "table"), rapid.SampledFrom(charsets).Draw(t, "charset")
		end := rapid.SampledFrom([]string{"\n", "\r\n", "\r"}).Draw(t, "line end")
		stored := func(text string) string {
			b, _ := set.encoding.NewEncoder().String(strings.NewReplacer("\n", end, "§", set.of).Replace(text))
			return b
		}
		header := stored(set.mark + table.header)
		file, rows := header, []string{}
		for i, last := 0, rapid.IntRange(0, 6).Draw(t, "last"); i <= last; i++ {
			if i > 0 && table.filler != nil && rapid.Bool().Draw(t, "gap") {
				file += stored(rapid.SampledFrom(table.filler).Draw(t, "filler"))
			}
			row := rapid.SampledFrom(table.rows).Draw(t, "row")
			if i == last && rapid.Bool().Draw(t, "unended") {
				row = strings.TrimSuffix(row, "\n")
			}
			file, rows = file+stored(row), append(rows, stored(row))
		}

		var copied bytes.Buffer
		reader := corpora.Reader{Unlabelled: true, Lines: table.name == "lines", Encoding: set.name, MaxText: 100, Copy: &copied}
		// After its head, the file arrives byte by byte.
		head := min(len(file), 16)
		content := io.MultiReader(strings.NewReader(file[:head]), iotest.OneByteReader(strings.NewReader(file[head:])))
		var got []string
		for d, err := range reader.Read(content, table.name) {
			if d.Record == nil || copied.String()[:d.Record.Header] != header {
				t.Fatalf("got %+v, %v; want a header of %d bytes", d.Record, err, len(header))
			}
			got = append(got, copied.String()[d.Record.Start:d.Record.End])
		}
		if !slices.Equal(got, rows) || copied.String() != file {
			t.Fatalf("got the rows %q of %q, want %q of %q", got, &copied, rows, file)
		}
	})
}

func ExampleRecord() {
	table := strings.NewReader(`{"text": "Where is my parcel?", "user": {"stars": 4}}`)
	for doc, err := range (corpora.Reader{Unlabelled: true, Cells: true}).Read(table, "a.jsonl") {
		if err != nil {
			fmt.Println(err)
			return
		}
		cell, _ := doc.Record.Cell("user.stars")
		fmt.Println(cell.Text())
	}
	// Output: 4
}
