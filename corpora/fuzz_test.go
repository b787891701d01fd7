package corpora

import (
	"bytes"
	"slices"
	"strings"
	"testing"
	"testing/iotest"
	"unicode/utf8"
)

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
		if name != "-" && !bytes.ContainsFunc(content, func(r rune) bool { return r > '~' || r < ' ' && !strings.ContainsRune("\t\n\r", r) }) && o.err == nil && len(o.skips) == 0 {
			drain(r.Read(iotest.OneByteReader(bytes.NewReader(content)), name)).wantDocs(t, o.brief()...)
		}
	})
}
