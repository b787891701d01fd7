package train

import (
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/doccls/doccls/corpora"
	"github.com/doccls/doccls/internal/dev/testenv"
	"github.com/doccls/doccls/internal/kernel/expr"
	"github.com/doccls/doccls/internal/model"
	"github.com/doccls/doccls/internal/train/problem"
)

func dataset(t interface{ Fatal(...any) }, texts []string, classes int) *Dataset {
	docs := make([]corpora.Document, len(texts))
	for i, text := range texts {
		docs[i] = corpora.Document{Text: text, Labels: []string{fmt.Sprint(i % classes)}}
	}
	d, err := NewDataset(docs, 2)
	if err != nil {
		t.Fatal(err)
	}
	return d
}

func TestSplitsCoverAllOnceAndKeepCopiesTogether(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		texts := rapid.SliceOfN(rapid.StringMatching("[a-f]{2}"), 3, 60).Draw(t, "texts")
		d, k, seed := dataset(t, texts, 3), rapid.IntRange(2, 5).Draw(t, "k"), rapid.Uint64().Draw(t, "seed")
		train, held := d.HoldOut(d.All(), 0.3, seed)
		for _, parts := range [][][]int{d.Folds(d.All(), k, seed), d.runs(d.All(), k), {train, held}} {
			if !slices.Equal(slices.Sorted(slices.Values(slices.Concat(parts...))), d.All()) {
				t.Fatalf("%v is no partition", parts)
			}
			side := make(map[string]int)
			for p, part := range parts {
				for _, doc := range part {
					if other, ok := side[texts[doc]]; ok && other != p {
						t.Fatalf("%q is in parts %d and %d", texts[doc], other, p)
					}
					side[texts[doc]] = p
				}
			}
		}
	})
}

func TestFoldsAreStratified(t *testing.T) {
	d := dataset(t, testenv.Texts(1, 200, 4), 4)
	for _, fold := range d.Folds(d.All(), 5, 7) {
		if got := d.Counts(fold); !slices.Equal(got, []int{10, 10, 10, 10}) {
			t.Errorf("a fold has %v of each class", got)
		}
	}
}

func TestCalibrationRecoversTheTemperatureThatDrewTheLabels(t *testing.T) {
	for _, classes := range []int{2, 6} {
		random, truth := rand.New(rand.NewPCG(1, 2)), model.Calibration{Sharpness: math.Log(7)}
		scores, targets, p := table(5000, classes), problem.Targets{Classes: classes}, make([]float64, classes)
		for _, row := range scores {
			for c := range row {
				row[c] = random.NormFloat64() / 3
			}
			truth.Probabilities(row, p)
			c, u := 0, random.Float64()
			for ; c < classes-1 && u > p[c]; c++ {
				u -= p[c]
			}
			targets.Of = append(targets.Of, []int32{int32(c)})
		}
		if got := Calibrate(scores, targets); math.Abs(got.Sharpness-truth.Sharpness) > 0.1 || math.Abs(got.Slope) > 0.2 {
			t.Errorf("%d classes: got %+v, want %+v", classes, got, truth)
		}
	}
}

func TestAFewRightAnswersPromiseLittle(t *testing.T) {
	scores, targets := [][]float64{{1, -1}, {-1, 1}, {1, -1}}, problem.Targets{Classes: 2, Of: [][]int32{{0}, {1}, {0}}}
	calibration, held := Assess(scores, []bool{true, true, true}, targets, MostAnswers)
	p := make([]float64, 2)
	calibration.Probabilities(scores[0], p)
	if _, _, ok := held.Threshold(0.9); ok || p[0] > 0.97 || held.Right != 3 {
		t.Errorf("three documents give confidence %v and a threshold: %v", p[0], ok)
	}
}

func TestThresholdStopsWhereErrorsBegin(t *testing.T) {
	var h model.HeldOut
	for i := range 1000 {
		if h.Answers = append(h.Answers, 1-float32(i)/2000); i >= 500 && i%2 == 0 {
			h.Answers[i] *= -1
		}
	}
	// Precision is exactly 0.9 at 625 answers; the margin for chance costs a few.
	if confidence, coverage, ok := h.Threshold(0.9); !ok || coverage < 0.59 || coverage >= 0.625 || math.Abs(confidence-(1-coverage/2)) > 1e-3 {
		t.Errorf("got %v, covering %v, %v", confidence, coverage, ok)
	}
}

func TestDefaultRuleFollowsTheShapeOfTheData(t *testing.T) {
	for _, c := range []struct {
		shape      Shape
		has, lacks string
	}{
		{Shape{Documents: 20_000, Classes: 2, Bytes: 30e6}, "words(1..3", "chars"},
		{Shape{Documents: 10_000, Classes: 20, Bytes: 20e6}, "0.25*words(3", "chars"},
		{Shape{Documents: 500_000, Classes: 20, Bytes: 512 << 20}, "min_df=12", "min_df=3"},
		{Shape{Documents: 500_000, Classes: 5000, Bytes: 512 << 20}, "min_df=3", "min_df=12"},
		{Shape{Documents: 10_000, Classes: 70, Bytes: 1e6}, "chars(2..5", "tf=log"},
		{Shape{Documents: 100, Classes: 20, Bytes: 2e5}, "tf=log", "min_df=2"},
		{dataset(t, []string{"今天天气很好", "股市 GDP 上涨"}, 2).Shape([]int{0, 1}), "words(2", "chars"},
		{Shape{Documents: 100, Classes: 2, Numeric: true}, "linear", "words"},
	} {
		source, _ := Default(c.shape)
		if _, err := expr.Parse(source); err != nil || !strings.Contains(source, c.has) || strings.Contains(source, c.lacks) {
			t.Errorf("%+v: got %s, %v", c.shape, source, err)
		}
	}
}
