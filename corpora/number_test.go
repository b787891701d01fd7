package corpora_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/doccls/doccls/corpora"
)

// numbersIn returns each document's target and vector, and then the error that ended the stream.
func numbersIn(r corpora.Reader, name, content string) string {
	var got []string
	for d, err := range r.Read(strings.NewReader(content), name) {
		if err != nil {
			got = append(got, err.Error())
			continue
		}
		if d.Target != nil {
			got = append(got, fmt.Sprint(*d.Target))
		}
		if d.Vector != nil {
			got = append(got, fmt.Sprint(d.Vector))
		}
	}
	return strings.Join(got, " ")
}

func TestTargetsAreReadAsSpreadsheetsWriteThem(t *testing.T) {
	for _, c := range []struct{ name, content, want string }{
		{"a.csv", "text,y\na,3.5\nb, -2 \nc,1e-3\nd,+.5\ne,1.234\n", "3.5 -2 0.001 0.5 1.234"},
		{"a.csv", "Text;Y\na;3,125\nb;−0,5\nc;1.234,5\nd;1 234,5\ne;1.234\n", "3.125 -0.5 1234.5 1234.5 1234"},
		{"a.csv", "text,y\na,\"3,5\"\nb,\"3,125\"\n", "3.5 3.125"},
		{"a.csv", "text,y\na,\"1,234.5\"\nb,\"1,234\"\nc,1'234.5\nd,\"12,34,567\"\n", "1234.5 1234 1234.5 1.234567e+06"},
		{"a.csv", "text,y\na,\"1,234\"\n", `a.csv: line 2: the target "1,234" may have a decimal mark or a thousands`},
		{"a.csv", "text;y\na;1.234\nb;2,5\n", "1234 2.5"},
		{"a.csv", "text,y\na,\"249,000\"\nb,7\nc,\"1,250,000\"\n", "249000 7 1.25e+06"},
		{"a.csv", "text\ty\na\t1.200\nb\t1.250.000\n", "1200 1.25e+06"},
		{"a.csv", "text,y\na,\"$249,000\"\nb,$950\n", "249000 950"},
		{"a.csv", "text;y\na;1.200 €\nb;650 €\n", "1200 650"},
		{"a.csv", "text,y\na,3.125\nb,2\n", "3.125 2"},
		{"a.csv", "text;y\na;1.234\nb;650\n", `a.csv: line 2: the target "1.234" may have a decimal mark or a thousands`},
		{"a.csv", "text\ty\na\t1.200\nb\t650\n", `a.csv: line 2: the target "1.200" may have a decimal mark or a thousands`},
		{"a.csv", "text,y\na,1\nb,\n", "1 a.csv:2: the row has no label or target"},
		{"a.csv", "text,y\na,NaN\n", "a.csv:1: the row has no label or target"},
		{"a.csv", "text,y\na,inf\n", `a.csv: line 2: the target "inf" is not a number`},
		{"a.csv", "text,y\na,1e999\n", `a.csv: line 2: the target "1e999" is not a number`},
		{"a.csv", "text,y\na,45%\nb,-0.5 %\n", "45 -0.5"},
		{"a.csv", "text,y\na,\"$3,550.00\"\nb,-$2\nc,$-3\n", "3550 -2 -3"},
		{"a.csv", "text;y\na;1.234,50 €\n", "1234.5"},
		{"a.csv", "text,y\na,45%\nb,0.5\n", `45 a.csv: line 3: the target "0.5" has another unit`},
		{"a.csv", "text,y\na,$1\nb,£1\n", `1 a.csv: line 3: the target "£1" has another unit`},
		{"a.csv", "text,y\na,1.2.2024\n", `a.csv: line 2: the target "1.2.2024" is not a number`},
		{"a.csv", "text,score\na,1\n", `a.csv: no column "y" among "text", "score"; check Schema.Target`},
		{"a.jsonl", `{"text":"a","y":"2,5"}` + "\n" + `{"text":"b","y":1.234}`, "2.5 1.234"},
		{"a.jsonl", `{"text":"a","y":NaN}`, "a.jsonl:1: the row has no label or target"},
		{"a.jsonl", `{"text":"a","y":[1]}`, `a.jsonl: line 1: the target "[1]" is not a number`},
		{"a.libsvm", "-2.5 1:3\n", "-2.5 [{1 3}]"},
	} {
		got := numbersIn(corpora.Reader{Schema: &corpora.Schema{Target: "y"}}, c.name, c.content)
		if !strings.HasPrefix(got, c.want) || !strings.Contains(c.want, c.name) && got != c.want {
			t.Errorf("%q:\n got %s\nwant %s", c.content, got, c.want)
		}
	}
}

func TestVectorsAreListsOfOneLength(t *testing.T) {
	for _, c := range []struct{ name, content, want string }{
		{"a.jsonl", `{"text":"a","V":[0, -1.5e1]}`, "[{1 0} {2 -15}]"},
		{"a.jsonl", `{"v":[1,2]}`, "[{1 1} {2 2}]"},
		{"a.csv", "text,v\na,\"[1, 2]\"\nb,\"[3.\n 4.]\"\nc,\"{5,6}\"\nd,\"0,5;1\"\n", "[{1 1} {2 2}] [{1 3} {2 4}] [{1 5} {2 6}] [{1 0.5} {2 1}]"},
		{"a.jsonl", `{"v":[1]}` + "\n" + `{"v":[1,2]}`, `[{1 1}] a.jsonl:2: line 2: the vector "v" has length 2, and those before it have 1`},
		{"a.jsonl", `{"v":[1,NaN]}`, `a.jsonl:1: line 1: the vector "v" holds "null" at place 2, which is not a number`},
		{"a.jsonl", `{"text":"a","v":null}`, `a.jsonl:1: line 1: the vector "v" is empty`},
		{"a.jsonl", `{"text":"a"}`, `a.jsonl:1: line 1: no column "v" among "text"; check Schema.Vector`},
		{"a.txt", "prose", `a.txt: no vector: that is read from a table's column "v"`},
	} {
		got := numbersIn(corpora.Reader{Schema: &corpora.Schema{Vector: "v"}, Unlabelled: true}, c.name, c.content)
		if got != c.want {
			t.Errorf("%q:\n got %s\nwant %s", c.content, got, c.want)
		}
	}
}
