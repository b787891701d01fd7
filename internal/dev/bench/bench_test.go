package bench

import (
	"bytes"
	"io"
	"math"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"testing"

	"github.com/doccls/doccls/corpora"
)

func synthetic(t *testing.T, s Synthetic) []byte {
	t.Helper()
	var b bytes.Buffer
	if err := s.Write(&b); err != nil {
		t.Fatal(err)
	}
	return b.Bytes()
}

func TestSyntheticTextFollowsItsSeed(t *testing.T) {
	s := Synthetic{Bytes: 10000, Classes: 3, Words: 10}
	first := synthetic(t, s)
	if !bytes.Equal(first, synthetic(t, s)) {
		t.Error("one seed gave two texts")
	}
	if s.Seed++; bytes.Equal(first, synthetic(t, s)) {
		t.Error("two seeds gave one text")
	}
}

func TestSyntheticVocabularyGrowsByHeapsLaw(t *testing.T) {
	vocabulary := func(size int64) float64 {
		text := synthetic(t, Synthetic{Bytes: size, Classes: 7, Words: 100})
		words, classes, docs, total := map[string]bool{}, map[string]bool{}, 0, 0
		for d, err := range (corpora.Reader{}).Read(bytes.NewReader(text), "-") {
			if err != nil {
				t.Fatal(err)
			}
			docs, classes[d.Labels[0]] = docs+1, true
			for word := range strings.FieldsSeq(d.Text) {
				total, words[word] = total+1, true
			}
		}
		if over := int64(len(text)) - size; over < 0 || over > 2000 || len(classes) != 7 || total/docs < 95 || total/docs > 105 {
			t.Errorf("%d bytes, %d classes, %d words a document", len(text), len(classes), total/docs)
		}
		return float64(len(words))
	}
	if exponent := math.Log10(vocabulary(3e6) / vocabulary(3e5)); exponent < 0.5 || exponent > 0.7 {
		t.Errorf("the vocabulary grows with exponent %.2f, want about 0.6", exponent)
	}
}

// standIns returns a corpus, and a setup whose doccls and peer are shell
// scripts that write their arguments to the file calls.
func standIns(t *testing.T) (s Setup, corpus string, calls func() []string) {
	if runtime.GOOS == "windows" {
		t.Skip("needs a POSIX shell")
	}
	dir := t.TempDir()
	const start = "#!/bin/sh\ncd \"$(dirname \"$0\")\"\necho \"$@\" >> calls\n"
	for name, content := range map[string]string{
		"train.csv": "text,label\nIt's late,b c\n",
		"test.csv":  "text,label\n\"Late, again\",b c\n",
		"doccls":    start + `case $1 in train) printf 12345 > "$4";; eval) echo '{"accuracy": 0.875}';; esac`,
		// Its times are 1, 4 and 9 seconds, whose median is not their mean.
		"peer": start + `[ $1 = broken ] && { echo no such peer >&2; exit 1; }; n=$(grep -c '^slow' calls)
echo "{\"peer\": \"$1\", \"accuracy\": 80, \"train_s\": $((n*n)), \"predict_s\": 2, \"peak_mb\": 100, \"model_mb\": null}"`,
	} {
		if err := os.WriteFile(filepath.Join(dir, name), []byte(content), 0o777); err != nil {
			t.Fatal(err)
		}
	}
	s = Setup{Doccls: dir + "/doccls", Script: dir + "/peer", Repeats: 3, PeerRepeats: 3, Scratch: dir, Log: io.Discard}
	return s, dir, func() []string {
		text, _ := os.ReadFile(dir + "/calls")
		return strings.Split(strings.ReplaceAll(string(text), dir+"/", ""), "\n")
	}
}

func TestCompareTakesMediansOfWholeProcesses(t *testing.T) {
	s, corpus, calls := standIns(t)
	s.Peers, s.TrainFlags = []string{"slow"}, []string{"--auto"}
	c, err := s.Compare(t.Context(), corpus)
	if err != nil {
		t.Fatal(err)
	}
	if want := (Result{Name: "slow", Accuracy: 80, Train: 4, Classify: 2, TrainMiB: 100}); c.Peers[0] != want {
		t.Errorf("peer %+v, want %+v", c.Peers[0], want)
	}
	if d := c.Doccls; d.Accuracy != 87.5 || d.ModelMB != 5e-6 || d.Train <= 0 || d.ClassifyMiB <= 0 {
		t.Errorf("doccls %+v", d)
	}
	for _, want := range []string{"train train.csv -o doccls.model --auto", "classify doccls.model test.csv --format json --threads 1"} {
		if !slices.Contains(calls(), want) {
			t.Errorf("no call %q among %q", want, calls())
		}
	}
	s.Peers = []string{"broken"}
	if _, err := s.Compare(t.Context(), corpus); err == nil || !strings.Contains(err.Error(), "no such peer") {
		t.Errorf("a failing peer gave error %v", err)
	}
}

func TestARaceGivesAllProgramsTheSameFiles(t *testing.T) {
	s, corpus, calls := standIns(t)
	r, err := s.Race(t.Context(), corpus, 2, Rivals{FastText: s.Script, Other: s.Doccls})
	if err != nil || len(r.runners) != 3 || r.runners[2].used[classifying].peakMiB <= 0 {
		t.Fatalf("%+v, error %v", r, err)
	}
	for _, want := range []string{
		"train fasttext-train.txt -o other.model", "classify other.model fasttext-test.txt", "classify doccls.model one.txt",
		"predict fasttext.bin fasttext-test.txt", "predict fasttext.bin one.txt",
	} {
		if !slices.Contains(calls(), want) {
			t.Errorf("no call %q among %q", want, calls())
		}
	}
	for name, want := range map[string]string{
		"fasttext-train.txt": "__label__b_c it ' s late\n",
		"fasttext-test.txt":  "__label__b_c late , again\n__label__b_c late , again\n",
		"one.txt":            "late , again\n",
	} {
		if text, _ := os.ReadFile(filepath.Join(corpus, name)); string(text) != want {
			t.Errorf("%s holds %q", name, text)
		}
	}
}

func TestRacesAreInMultiplesOfFastText(t *testing.T) {
	r := Race{corpus: "c", cores: 2, runners: []runner{
		{name: "fasttext", used: [jobs]usage{{8, 16, 0}, {3, 3, 0}, {1, 1, 0}}},
		{name: "doccls", used: [jobs]usage{{2.5, 4, 0}, {1, 2, 0}, {0.25, 1, 0}}},
	}}
	// One second on one core and three on two take two and a half.
	got := strings.Join(strings.Fields(Races{r}.String()+r.String()), " ")
	for _, want := range []string{"train, wall time 3.20x", "classify, wall time 3.00x", "classify, CPU time 1.50x", "2.500 4.000 25%"} {
		if !strings.Contains(got, want) {
			t.Errorf("no %q in %s", want, got)
		}
	}
}

func TestALongDocumentIsClassifiedAndExplainedInEachFormat(t *testing.T) {
	s, corpus, calls := standIns(t)
	document, err := s.Join(corpus, 20)
	if text, _ := os.ReadFile(document); err != nil || string(text) != "Late, again\n" {
		t.Fatalf("the document is %q, error %v", text, err)
	}
	l, err := s.Long(t.Context(), corpus, document)
	if err != nil || len(l.Seconds) != 4 || !strings.Contains(l.String(), "(1.0x)") {
		t.Fatalf("%+v, error %v", l, err)
	}
	if want := "explain --format csv doccls.model long.txt"; !slices.Contains(calls(), want) {
		t.Errorf("no call %q among %q", want, calls())
	}
}

func TestRatiosAreMultiplesOfDoccls(t *testing.T) {
	table := Comparison{
		Doccls:    Result{Accuracy: 90, Train: 2, Classify: 0.5, TrainMiB: 100, ClassifyMiB: 20, ModelMB: 1},
		OneThread: Result{Classify: 1},
		Peers:     []Result{{Name: "p", Accuracy: 88.5, Train: 50, Classify: 3, TrainMiB: 450}},
	}.String()
	if got, want := strings.Join(strings.Fields(table), " "), "p -1.50 25.00x 6.00x 3.00x 4.50x -"; !strings.HasSuffix(got, want) {
		t.Errorf("the table does not end in %q:\n%s", want, table)
	}
}

func TestScalingRunsTakeTurns(t *testing.T) {
	s, corpus, calls := standIns(t)
	s.Repeats = 2
	if _, err := s.Speedup(t.Context(), corpus); err != nil {
		t.Fatal(err)
	}
	var threads string
	for _, call := range calls() {
		_, n, _ := strings.Cut(call, "--threads ")
		threads += n
	}
	if threads != "12111211" {
		t.Errorf("calls %q", calls())
	}
	g, err := s.Growth(t.Context(), []string{corpus, corpus})
	if err != nil || len(g.Seconds) != 2 || len(calls()) != 8+4+1 {
		t.Errorf("%+v, error %v, calls %q", g, err, calls())
	}
}

func TestEveryClassGetsItsDocuments(t *testing.T) {
	s, _, calls := standIns(t)
	s.Repeats = 1
	g, err := s.Classes(t.Context(), []int{3, 30}, 4, 5)
	if err != nil || g.ModelMB[1] != 5e-6 || calls()[1] != "train 30 classes/train.jsonl -o doccls.model" {
		t.Fatalf("%+v, error %v, calls %q", g, err, calls())
	}
	text, err := os.ReadFile(filepath.Join(s.Scratch, "30 classes", "train.jsonl"))
	if err != nil || bytes.Count(text, []byte("\n")) != 120 || bytes.Count(text, []byte(`"c29"`)) != 4 {
		t.Errorf("error %v, text:\n%s", err, text)
	}
}

func TestSeveralLabelsAreComparedByPrecisionAtOne(t *testing.T) {
	s, corpus, _ := standIns(t)
	script := "#!/bin/sh\n" + `case $1 in train) : > "$4";; eval) echo '{"accuracy": 0.125, "precision_at": {"1": 0.75, "3": 0.5}}';; esac`
	if err := os.WriteFile(s.Doccls, []byte(script), 0o777); err != nil {
		t.Fatal(err)
	}
	c, err := s.Compare(t.Context(), corpus)
	if err != nil || c.Doccls.Accuracy != 75 || !strings.Contains(c.String(), "precision at 1") {
		t.Errorf("error %v, table:\n%v", err, c)
	}
}

func TestScalingRatios(t *testing.T) {
	got := Speedup{One: 3, Two: 2, Pair: 4}.String() + Growth{[]string{"a", "b"}, []float64{2, 22}, []float64{10, 70}, []float64{1, 9}}.String()
	for _, want := range []string{"2.000 s, 1.50x", "4.000 s, 1.50x", "11.0x the time and 7.0x the memory"} {
		if !strings.Contains(got, want) {
			t.Errorf("no %q in %s", want, got)
		}
	}
}
