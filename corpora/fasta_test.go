package corpora_test

import (
	"bytes"
	"compress/gzip"
	"fmt"
	"io"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/doccls/doccls/corpora"
)

// records describes what a reader makes of one of the files, a line a result.
func records(r corpora.Reader, files map[string]string, name string) string {
	fsys := fstest.MapFS{}
	for name, content := range files {
		fsys[name] = &fstest.MapFile{Data: []byte(content)}
	}
	var out strings.Builder
	for d, err := range r.OpenFS(fsys, name) {
		if err != nil {
			fmt.Fprintln(&out, err)
		} else {
			fmt.Fprintln(&out, d.ID, d.Labels, d.Text, d.Fields)
		}
	}
	return out.String()
}

const twoRecords = ">s1 first one\nACGTAC\nGT\n>s2\nacgn\n"

func TestFASTAReadsAlikeHoweverItIsSaved(t *testing.T) {
	var packed bytes.Buffer
	z := gzip.NewWriter(&packed)
	if _, err := io.WriteString(z, twoRecords); err != nil || z.Close() != nil {
		t.Fatal(err)
	}
	const want = "s1 [pos] ACGTACGT [{description first one}]\ns2 [pos] acgn []\n"
	for name, content := range map[string]string{
		"pos.fa":           twoRecords,
		"unnamed/pos.txt":  twoRecords,
		"pos.fasta.gz":     packed.String(),
		"windows/pos.FNA":  "\ufeff" + strings.ReplaceAll(twoRecords, "\n", "\r\n"),
		"mac/pos.faa":      strings.ReplaceAll(twoRecords, "\n", "\r"),
		"untidy/pos.fa":    "\n; a comment\n> s1\tfirst one \n\nACGTAC \n;another\nGT\n\n>s2\nacgn",
		"numbered/pos.fas": ">s1 first one\n  1 ACG TAC\n  7 GT\n>s2\nacgn 4\n",
	} {
		if got := records(corpora.Reader{}, map[string]string{name: content}, name); got != want {
			t.Errorf("%s gives\n%swant\n%s", name, got, want)
		}
	}
}

func TestFASTALabelsAndFaults(t *testing.T) {
	header, unlabelled := corpora.Reader{Schema: &corpora.Schema{Labels: []string{"Header"}}}, corpora.Reader{Unlabelled: true}
	for _, c := range []struct {
		reader              corpora.Reader
		name, content, want string
	}{
		{header, "a.fa", twoRecords, "s1 [s1 first one] ACGTACGT []\ns2 [s2] acgn []\n"},
		{header, "a.fa", ">1\nAC\n>\nGT\n", "1 [1] AC []\na.fa:2: the row has no label or target"},
		{corpora.Reader{Schema: &corpora.Schema{Labels: []string{"description"}}}, "a.fa", ">s1 big cat\nAC\n", "s1 [big cat] AC []\n"},
		{corpora.Reader{Schema: &corpora.Schema{Labels: []string{"kind"}}}, "a.fa", twoRecords, `a.fa: no column "kind" among "header", "description"`},
		{corpora.Reader{}, "a.fa", "\n", "a.fa: no documents"},
		{corpora.Reader{}, "a.fa", "ACGT\n>s\nAC\n", "a.fa: line 1: no FASTA header"},
		{unlabelled, "a.fa", ">empty\n>\nAC\n>last", "empty []  []\na.fa:2 [] AC []\nlast []  []\n"},
		{unlabelled, "a.fa", ">a\nAC>b\nGT\n>c\nTT\n", "a: line 2: a header starts inside the line, as if files were joined without a line break\nc [] TT []\n"},
		{corpora.Reader{Unlabelled: true, MaxText: 12}, "a.fa", ">a\nACGTACGT\nACGTACGT\nAC\n>b\nAC\n", "a: line 3: "},
		{unlabelled, "reply", "> Lunch?\nAbsolutely\n", "reply [] > Lunch?\nAbsolutely\n []\n"},
	} {
		if got := records(c.reader, map[string]string{c.name: c.content}, c.name); !strings.HasPrefix(got, c.want) {
			t.Errorf("%q gives\n%swant\n%s", c.content, got, c.want)
		}
	}
}

func TestFASTAInAClassFolderGivesItsRecordsThatClass(t *testing.T) {
	files := map[string]string{"data/bound/x.fa": ">a\nAC\n>b\nGT\n", "data/free/y.fa": ">c\nTT\n"}
	const want = "a [bound] AC []\nb [bound] GT []\nc [free] TT []\n"
	if got := records(corpora.Reader{}, files, "data"); got != want {
		t.Errorf("got\n%swant\n%s", got, want)
	}
}
