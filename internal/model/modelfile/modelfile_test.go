package modelfile

import (
	"bytes"
	"encoding/binary"
	"errors"
	"fmt"
	"math"
	"os"
	"path/filepath"
	"reflect"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/doccls/doccls/corpora"
	"github.com/doccls/doccls/internal/dev/testenv"
	"github.com/doccls/doccls/internal/kernel/copies"
	"github.com/doccls/doccls/internal/kernel/expr"
	"github.com/doccls/doccls/internal/model"
	"github.com/doccls/doccls/internal/model/weights"
)

// released returns the files of format 1, by name.
func released(t *testing.T) map[string][]byte {
	paths, _ := filepath.Glob(filepath.Join(testenv.Root(t), "classifier", "testdata", "format1", "*.model"))
	files := make(map[string][]byte)
	for _, path := range paths {
		b, err := os.ReadFile(path)
		if err != nil {
			t.Fatal(err)
		}
		files[filepath.Base(path)] = b
	}
	if len(files) == 0 {
		t.Fatal("no model of format 1")
	}
	return files
}

func TestReleasedWeightsAreWrittenAgainByteForByte(t *testing.T) {
	for name, b := range released(t) {
		m, err := Decode(b)
		if err != nil || VersionOf(b) != 1 {
			t.Fatalf("%s: version %d, error %v", name, VersionOf(b), err)
		}
		if _, explicit := m.Scorer.(*weights.Model); explicit && !bytes.Equal(Encode(m), b) {
			t.Errorf("%s: other bytes", name)
		}
	}
}

func TestReleasedSupportVectorsScoreTheSameOncePacked(t *testing.T) {
	for _, name := range []string{"gaussian.model", "strings.model"} {
		b := released(t)[name]
		m, err := Decode(b)
		if err != nil {
			t.Fatal(err)
		}
		packed, err := Decode(Encode(m))
		if err != nil || len(Encode(packed)) > len(b)/2 {
			t.Fatalf("%s: error %v, or %d bytes became %d", name, err, len(b), len(Encode(m)))
		}
		for _, text := range testenv.Texts(5, 20, 3) {
			got, want := make([]float64, len(m.Outcomes)), make([]float64, len(m.Outcomes))
			_, err1 := packed.Scorer.Score(t.Context(), corpora.Document{Text: text}, got)
			_, err2 := m.Scorer.Score(t.Context(), corpora.Document{Text: text}, want)
			if err := errors.Join(err1, err2); err != nil || !slices.Equal(got, want) {
				t.Errorf("%s, %q: got %v, want %v (%v)", name, text, got, want, err)
			}
		}
	}
}

// listOf draws nil for an empty list, as a reader gives it.
func listOf[T any](item *rapid.Generator[T]) *rapid.Generator[[]T] {
	return rapid.Map(rapid.SliceOfN(item, 0, 5), func(list []T) []T { return append([]T(nil), list...) })
}

// drawSchema has texts on both sides of the 8 bytes that values are padded to.
func drawSchema(t *rapid.T) corpora.Schema {
	name := rapid.Map(rapid.SampledFrom([]int{0, 0, 1, 7, 8, 9, 256, 1 << 16}), func(n int) string { return strings.Repeat("c", n) })
	return corpora.Schema{
		Text: listOf(name).Draw(t, "text"), Labels: listOf(name).Draw(t, "label columns"), LabelSeparator: name.Draw(t, "separator"),
		Target: name.Draw(t, "target"), Vector: name.Draw(t, "vector"),
		Depth: rapid.IntMin(0).Draw(t, "depth"), Names: rapid.Bool().Draw(t, "names"),
	}
}

func drawModel(t *rapid.T) *model.Model {
	number, count := rapid.Float64Range(-100, 100), rapid.IntRange(0, 1000)
	x := func() float64 { return number.Draw(t, "number") }
	n := func() int { return count.Draw(t, "count") }
	flag := func() bool { return rapid.Bool().Draw(t, "flag") }
	m := &model.Model{
		Options: model.Options{
			Learner: rapid.SampledFrom([]model.Learner{model.SquaredHinge, model.Hinge, model.Perceptron}).Draw(t, "learner"),
			C:       x(), Tolerance: x(), Seed: rapid.Uint64().Draw(t, "seed"), Epochs: n(), Budget: n(),
		},
		Lossy: flag(), Documents: 1000 + n(), Sizes: expr.Sizes{Words: n(), Chars: n(), Coordinates: n()},
	}
	classes := &model.Classes{
		Multi:       flag(),
		Labels:      rapid.SliceOfNDistinct(rapid.StringN(1, 12, -1), 2, 6, rapid.ID).Draw(t, "labels"),
		Calibration: model.Calibration{Sharpness: x(), Slope: x(), Optional: flag()},
		HeldOut:     model.HeldOut{Documents: 1000 + n(), Right: n(), Answers: listOf(rapid.Float32Range(-1, 1)).Draw(t, "answers")},
	}
	if rapid.IntRange(0, 9).Draw(t, "many") == 0 {
		for i := range rapid.IntRange(250, 256).Draw(t, "more labels") {
			classes.Labels = append(classes.Labels, fmt.Sprintf("past twelve runes %d", i))
		}
	}
	slices.Sort(classes.Labels)
	m.Schema, m.Head, classes.Calibration.Balanced = drawSchema(t), classes, flag()
	if rapid.IntRange(0, 3).Draw(t, "regression") == 0 {
		classes, m.Options.Learner = new(model.Classes), model.Ridge
		m.Head = &model.Regression{
			Target: m.Schema.Target,
			Units:  model.Units{Mean: x(), Deviation: 101 + x()}, Radius: 100 + x(),
			HeldOut: model.Errors{Documents: n(), RMSE: x(), MAE: x(), Pearson: x(), Spearman: x()},
		}
	}
	for range classes.Labels {
		classes.Counts = append(classes.Counts, n())
		if classes.Multi {
			classes.Calibration.Curves = append(classes.Calibration.Curves, model.Curve{A: x(), B: x(), Threshold: x()})
		} else if classes.Calibration.Balanced {
			classes.Calibration.Offsets = append(classes.Calibration.Offsets, x())
		}
	}
	if flag() {
		m.Trained = copies.Sketch{Prints: rapid.SliceOfN(rapid.Uint32(), 1, 9).Draw(t, "prints"), Partial: flag()}
		m.Familiarity = &model.Familiarity{ScoreWeight: x(), KnownWeight: x(), Expected: 0.25, Floors: slices.Repeat([]float64{x()}, max(1, len(classes.Labels)))}
	}
	learned := weights.Learned{Unseen: []float64{1}}
	for range len(m.Head.Machines()) {
		m.Outcomes = append(m.Outcomes, model.Outcome{Objective: x(), Margin: x(), SupportVectors: n(), Mistakes: n(), Converged: flag()})
		learned.Bias = append(learned.Bias, x())
	}
	var err error
	m.Kernel, err = expr.Parse("norm(words(1..2, idf=1))")
	if err != nil {
		t.Fatal(err)
	}
	learned.Form, _ = expr.Explicit(m.Kernel)
	m.Scorer, err = weights.Pack(t.Context(), learned, weights.Compression{}, 1)
	if err != nil {
		t.Fatal(err)
	}
	return m
}

func TestEveryFieldSurvivesTheFile(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		want := drawModel(t)
		got, err := Decode(Encode(want))
		if err != nil || !reflect.DeepEqual(got, want) {
			t.Fatalf("got %+v, %v; want %+v", got, err, want)
		}
	})
}

func TestEveryCutAndEveryChangedByteIsRefused(t *testing.T) {
	whole := released(t)["default-binary.model"]
	for at := range whole {
		_, err := Decode(whole[:at])
		if err == nil || at > 0 && !strings.Contains(err.Error(), "truncated") {
			t.Fatalf("cut to %d of %d bytes: %v", at, len(whole), err)
		}
		damaged := slices.Clone(whole)
		damaged[at] ^= 1
		_, err = Decode(damaged)
		if err == nil || errors.Is(err, ErrNotModel) != (at < len(Magic)) {
			t.Fatalf("byte %d changed: %v", at, err)
		}
	}
}

func TestSectionsThatAreUnknownOrMissing(t *testing.T) {
	whole := released(t)["default.model"]
	sections, err := split(whole)
	if err != nil {
		t.Fatal(err)
	}
	with := func(flags uint32) []byte {
		return join(slices.Insert(slices.Clone(sections), 1, section{"NEWS", flags, make([]byte, 8)}))
	}
	m, err := Decode(with(0))
	if err != nil || !bytes.Equal(Encode(m), whole) {
		t.Errorf("an optional section changes the model: %v", err)
	}
	_, err = Decode(with(required))
	if err == nil || !strings.Contains(err.Error(), `"NEWS"`) || !strings.Contains(err.Error(), "newer") {
		t.Errorf("a required section gives %v", err)
	}
	for i, s := range sections {
		_, err := Decode(join(slices.Delete(slices.Clone(sections), i, i+1)))
		if err == nil || !strings.Contains(err.Error(), "damaged") {
			t.Errorf("without section %s: %v", s.tag, err)
		}
	}
}

func TestDamageUnderARightChecksumIsRefusedOrScoresFinitely(t *testing.T) {
	doc := corpora.Document{Text: testenv.Texts(1, 1, 1)[0]}
	for name, whole := range released(t) {
		t.Run(name, rapid.MakeCheck(func(t *rapid.T) {
			b, end := slices.Clone(whole), len(whole)-trailerSize
			b[rapid.IntRange(headerSize, end-1).Draw(t, "at")] = rapid.Byte().Draw(t, "byte")
			binary.LittleEndian.PutUint64(b[end:], checksum(b[:end]))
			m, err := Decode(b)
			if err != nil {
				return
			}
			scores := make([]float64, len(m.Outcomes))
			_, err = m.Scorer.Score(t.Context(), doc, scores)
			if err == nil && slices.ContainsFunc(scores, func(x float64) bool { return math.IsNaN(x) || math.IsInf(x, 0) }) {
				t.Fatalf("the scores are %v", scores)
			}
		}))
	}
}
