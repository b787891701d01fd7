package experiment

import (
	"encoding/json"
	"math"
	"reflect"
	"slices"
	"testing"

	"github.com/doccls/doccls/config"
	"github.com/doccls/doccls/internal/train/metrics"
)

func TestHolmStepsDownAndStaysMonotone(t *testing.T) {
	ps := []float64{0.25, 0.015625, 0.1875, 0.75}
	holm(ps)
	if want := []float64{0.5625, 0.0625, 0.5625, 0.75}; !slices.Equal(ps, want) {
		t.Errorf("got %v, want %v", ps, want)
	}
}

func TestRankPairsDocumentsAndCountsEachOnce(t *testing.T) {
	tried := func(kernel string, share, f1 float64, right string) outcome {
		return outcome{Trial: Trial{Candidate: Candidate{Kernel: kernel}, Share: share, Scores: Scores{MacroF1: f1}}, Right: right, held: []int{1, 2, 3, 4}}
	}
	outcomes := []outcome{
		tried("a", 1, 0.9, "0001"), tried("b", 1, 0.5, "1110"), tried("a", 0.5, 0, "1111"),
		tried("a", 1, 0.7, "0001"), tried("b", 1, 0.5, "1110"), // a second seed
	}
	got := rank(outcomes, 9, accuracy)
	want := Rank{Candidate: Candidate{Kernel: "a"}, Scores: Scores{Accuracy: 0.25, MacroF1: 0.8},
		Interval: metrics.Wilson(0.25, 4), Documents: 4, Better: 1, Worse: 3, P: got[1].P}
	if got[0].Kernel != "b" || !reflect.DeepEqual(got[1], want) || math.Abs(got[1].P-10.0/16) > 1e-12 {
		t.Errorf("got %+v", got)
	}
	if winner := rank(outcomes, 9, macroF1)[0]; winner.Kernel != "a" {
		t.Errorf("by macro-F1 the winner is %s", winner.Kernel)
	}
}

func TestSpreadIsThatOfEachSeedsOwnFigure(t *testing.T) {
	tried := func(seed uint64, right string) outcome { return outcome{Trial: Trial{Seed: seed}, Right: right} }
	// The seeds get 1, 2 and 3 of 4 right.
	outcomes := []outcome{tried(1, "100"), tried(1, "0"), tried(2, "110"), tried(2, "0"), tried(3, "110"), tried(3, "1")}
	if got := spread(outcomes, accuracy); *got != (Spread{0.25, 0.25, 0.75}) {
		t.Errorf("got %+v", got)
	}
	if got := spread(outcomes[:2], accuracy); got != nil {
		t.Errorf("one seed has the spread %+v", got)
	}
}

func TestTheSchemaOffersJustTheMetricsThatRank(t *testing.T) {
	var schema struct {
		Properties struct{ Metric struct{ Enum []string } }
	}
	if err := json.Unmarshal([]byte(config.Schema()), &schema); err != nil {
		t.Fatal(err)
	}
	if got := schema.Properties.Metric.Enum; !slices.EqualFunc(got, allMetrics, func(key string, m Metric) bool { return key == m.Key }) {
		t.Errorf("the schema has %q", got)
	}
}
