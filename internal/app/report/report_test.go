package report

import (
	"math"
	"slices"
	"strings"
	"testing"

	"gonum.org/v1/gonum/mat"
	"gonum.org/v1/gonum/stat"

	"github.com/doccls/doccls/classifier"
	"github.com/doccls/doccls/corpora"
	"github.com/doccls/doccls/internal/base/output"
	"github.com/doccls/doccls/internal/train/metrics"
)

func TestKernelPCAOfTheLinearKernelIsPCA(t *testing.T) {
	x := mat.NewDense(6, 3, []float64{2, 0, 1, 4, 1, 0, 9, 3, 1, 1, 5, 2, 0, 2, 7, 3, 3, 3})
	var pc stat.PC
	var directions, projected mat.Dense
	if !pc.PrincipalComponents(x, nil) {
		t.Fatal("no components")
	}
	pc.VectorsTo(&directions)
	projected.Mul(x, &directions)
	variances := pc.VarsTo(nil)

	var gram mat.SymDense
	gram.SymOuterK(1, x)
	got, shares, err := kernelPCA(&gram)
	if err != nil {
		t.Fatal(err)
	}
	for k := range got {
		if want := variances[k] / (variances[0] + variances[1] + variances[2]); math.Abs(shares[k]-want) > 1e-9 {
			t.Errorf("component %d has %v of the variance, want %v", k, shares[k], want)
		}
		want := mat.Col(nil, k, &projected)
		mean := stat.Mean(want, nil)
		sign := math.Copysign(1, (want[0]-mean)*got[k][0])
		for i := range want {
			if math.Abs(sign*got[k][i]-(want[i]-mean)) > 1e-9 {
				t.Errorf("document %d, component %d: got %v, want %v", i, k, sign*got[k][i], want[i]-mean)
			}
		}
	}
}

var fourAnswers = []Answer{{Confidence: 0.5}, {Confidence: 1, Right: true}, {Confidence: 0.5, Right: true}, {}}

func TestCutsNeverPartEqualConfidences(t *testing.T) {
	want := []cut{{1, 0.25, 1}, {0.5, 0.75, 2.0 / 3}, {0, 1, 0.5}}
	if got := cuts(fourAnswers); !slices.Equal(got, want) {
		t.Errorf("got %v, want %v", got, want)
	}
}

func TestThresholdsCountTheAnswersThatReachThem(t *testing.T) {
	rows := (&Study{Answers: fourAnswers}).Thresholds()
	want := []Threshold{{0, 3, 1, 0.75, 2.0 / 3}, {0.3, 3, 1, 0.75, 2.0 / 3}, {0.5, 3, 1, 0.75, 2.0 / 3}, {0.6, 1, 0, 0.25, 1}}
	if !slices.Equal(rows[:4], want) {
		t.Errorf("got %v, want %v", rows, want)
	}
}

func TestLongNamesKeepTheEndsThatTellThemApart(t *testing.T) {
	a, b := shorten("balance_not_updated_after_bank_transfer", 30), shorten("balance_not_updated_after_cheque_or_cash_deposit", 30)
	if a == b || output.Width(b) > 30 || shorten("short", 30) != "short" {
		t.Errorf("got %q and %q", a, b)
	}
}

func TestReliabilityBinsHoldEveryAnswerGiven(t *testing.T) {
	want := []bin{{2, 0.5, 0.5}, {1, 1, 1}}
	if got := reliabilityBins(fourAnswers); !slices.Equal(got, want) {
		t.Errorf("got %v, want %v", got, want)
	}
}

func TestSampleKeepsSmallClassesAndSpreadsOverLargeOnes(t *testing.T) {
	docs := slices.Repeat([]corpora.Document{{Labels: []string{"large"}}}, 90)
	docs = append(docs, corpora.Document{Labels: []string{"small"}})
	if got, want := sample(docs, 4), []int{0, 30, 60, 90}; !slices.Equal(got, want) {
		t.Errorf("got %v, want %v", got, want)
	}
}

func TestWorstConfusionsReadTruthFromRows(t *testing.T) {
	pairs := []metrics.Confusion{{Count: 3}, {Answer: 1, Count: 1}, {Truth: 1, Count: 5}, {Truth: 1, Answer: 1, Count: 5}}
	got := heatMaps(classifier.Metrics{Classes: []metrics.ClassMetrics{{Label: "a", Support: 4}, {Label: "b", Support: 10}}, Confusions: pairs}).Worst
	if want := []mixUp{{"b", "a", 5, 0.5}, {"a", "b", 1, 0.25}}; !slices.Equal(got, want) {
		t.Errorf("got %v, want %v", got, want)
	}
}

func TestAClassThatNoDocumentHasGetsAColumnAndNoRow(t *testing.T) {
	classes := []metrics.ClassMetrics{{Label: "absent"}, {Label: "present", Support: 4}}
	chart := string(heatMaps(classifier.Metrics{Classes: classes, Confusions: []metrics.Confusion{{Truth: 1, Count: 1}, {Truth: 1, Answer: 1, Count: 3}}}).Wide.Chart)
	if strings.Count(chart, ">absent<") != 1 || strings.Count(chart, ">present<") != 2 || !strings.Contains(chart, "present → absent: 1") {
		t.Errorf("got %s", chart)
	}
}
