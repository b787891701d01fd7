package classifier_test

import (
	"encoding/binary"
	"encoding/json"
	"errors"
	"flag"
	"hash/crc32"
	"io/fs"
	"math"
	"math/rand/v2"
	"os"
	"path/filepath"
	"reflect"
	"slices"
	"strings"
	"testing"

	"github.com/doccls/doccls/classifier"
	"github.com/doccls/doccls/corpora"
)

var addGolden = flag.Bool("add-golden", false, "write the golden models that testdata/format1 lacks")

// A golden model's answers stand beside it.
type golden struct {
	Kernel  string
	Labels  []string
	Answers []goldenAnswer
}

type goldenAnswer struct {
	Text string
	classifier.Answer
}

func goldenPath(name string) string { return filepath.Join("testdata", "format1", name+".model") }

// These files stand for what users have stored. They are never written again.
func TestFormat1ModelsGiveTheirRecordedAnswers(t *testing.T) {
	for _, k := range kinds {
		path := goldenPath(k.name)
		if _, err := os.Stat(path); *addGolden && errors.Is(err, fs.ErrNotExist) {
			writeGolden(t, path, mustTrain(t, synthetic(1, 2*k.classes+6, k.classes, k.multi), k.opts), synthetic(2, 4, k.classes, k.multi))
		}
		m, err := classifier.LoadFile(path)
		if err != nil {
			t.Fatal(err)
		}
		var want golden
		if b, err := os.ReadFile(path + ".json"); err != nil || json.Unmarshal(b, &want) != nil || len(want.Answers) == 0 {
			t.Fatalf("cannot read the answers of %s: %v", path, err)
		}
		if info := m.Info(); info.FormatVersion != 1 || info.Kernel != want.Kernel || !slices.Equal(info.Labels, want.Labels) {
			t.Errorf("%s: got %+v", path, info)
		}
		for _, w := range want.Answers {
			got := m.Classify(w.Text)
			if math.Abs(got.Confidence-w.Confidence) < 1e-6 {
				got.Confidence = w.Confidence
			}
			if !reflect.DeepEqual(got, w.Answer) {
				t.Errorf("%s, %q: got %+v, want %+v", path, w.Text, got, w.Answer)
			}
		}
	}
}

func writeGolden(t *testing.T, path string, m *classifier.Model, docs []corpora.Document) {
	g := golden{Kernel: m.Info().Kernel, Labels: m.Info().Labels}
	for _, doc := range append(docs, corpora.Document{}, corpora.Document{Text: "ＷＯＲＤ１, Aa0 Straße 中"}) {
		g.Answers = append(g.Answers, goldenAnswer{doc.Text, m.Classify(doc.Text)})
	}
	b, err := json.MarshalIndent(g, "", "  ")
	if err := errors.Join(err, m.Save(path), os.WriteFile(path+".json", append(b, '\n'), 0o644)); err != nil {
		t.Fatal(err)
	}
}

func readGolden(t testing.TB, name string) []byte {
	b, err := os.ReadFile(goldenPath(name))
	if err != nil {
		t.Fatal(err)
	}
	return b
}

func TestEveryTruncationAndSingleByteChangeIsRefused(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	for _, name := range []string{"default-binary", "gaussian"} {
		file := readGolden(t, name)
		for n := 1; n < len(file); n++ {
			if _, err := classifier.Load(file[:n]); err == nil || !strings.Contains(err.Error(), "truncated") {
				t.Fatalf("%s cut to %d bytes: %v", name, n, err)
			}
		}
		for range 1000 {
			changed, at := slices.Clone(file), random.IntN(len(file))
			changed[at] += byte(1 + random.IntN(255))
			if _, err := classifier.Load(changed); err == nil {
				t.Fatalf("%s with byte %d changed was accepted", name, at)
			}
		}
	}
}

// sealed gives a model's bytes, less the checksum, the right length and checksum.
func sealed(body []byte) []byte {
	file := append(slices.Clone(body), make([]byte, max(0, 24-len(body)))...)
	binary.LittleEndian.PutUint64(file[16:], uint64(len(file)+8))
	return binary.LittleEndian.AppendUint64(file, uint64(crc32.Checksum(file, crc32.MakeTable(crc32.Castagnoli))))
}

func TestLaterReleasesMayAddOptionalSections(t *testing.T) {
	file := readGolden(t, "default")
	body := slices.Clip(file[:len(file)-8])
	section := func(flags byte) string {
		return "NEXT" + string(flags) + "\x00\x00\x00\x08\x00\x00\x00\x00\x00\x00\x00contents"
	}
	optional := sealed(append(body, section(0)...))
	if m, err := classifier.Load(optional); err != nil || !slices.Equal(bytesOf(t, m), optional) {
		t.Errorf("an optional section is refused or lost: %v", err)
	}
	newer := slices.Clone(body)
	newer[8] = 2
	for _, b := range [][]byte{append(body, section(1)...), newer} {
		if _, err := classifier.Load(sealed(b)); err == nil || !strings.Contains(err.Error(), "newer doccls") {
			t.Errorf("got %v", err)
		}
	}
}

// use reports whether the bytes load. If they do, nothing may panic, and a
// confidence must be a probability.
func use(t *testing.T, file []byte) bool {
	m, err := classifier.Load(file)
	if err != nil {
		return false
	}
	doc := synthetic(1, 1, 2, false)[0]
	if a := m.Classify(doc.Text); !(a.Confidence >= 0 && a.Confidence <= 1) {
		t.Fatalf("got %+v", a)
	}
	m.Info()
	_, _ = explain(m, doc, "")
	_, _ = m.Vector(doc)
	_, _ = m.Threshold(0.5)
	return true
}

func TestFalseValuesUnderAGoodChecksumDoNoHarm(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	for _, k := range kinds {
		file, refused := readGolden(t, k.name), 0
		for range 300 {
			// Most lengths stand near the start.
			body := slices.Clone(file[:len(file)-8])
			at := 24 + random.IntN(1+random.IntN(len(body)-31))&^7
			binary.LittleEndian.PutUint64(body[at:], []uint64{0, 1, 1 << 31, 1 << 40, math.MaxUint64, random.Uint64()}[random.IntN(6)])
			if !use(t, sealed(body)) {
				refused++
			}
		}
		if refused == 0 {
			t.Errorf("%s: no false value was refused", k.name)
		}
	}
}

func FuzzLoad(f *testing.F) {
	for _, k := range kinds {
		file := readGolden(f, k.name)
		f.Add(file[:len(file)-8])
	}
	f.Fuzz(func(t *testing.T, body []byte) { use(t, sealed(body)) })
}
