package metrics

import (
	"math"
	"reflect"
	"testing"
)

func TestScoresOfASmallCaseWorkedOutOnPaper(t *testing.T) {
	var tally Tally
	a, b, c := []string{"a"}, []string{"b"}, []string{"c"}
	tally.Add(a, a, 0.95)
	tally.Add(a, b, 0.95)
	tally.Add(b, b, 0.5)
	tally.Add(c, b, 0.7)
	tally.Add(a, nil, 0)
	m := tally.Result()
	// a: 1 right of 1 answer and 3 true. b: 1 of 3 and 1. c: none.
	// The three bins in use are off by 0.9, 0.5 and 0.7.
	for name, pair := range map[string][2]float64{
		"accuracy": {m.Accuracy, 2. / 5}, "macro-F1": {m.MacroF1, (0.5 + 0.5 + 0) / 3}, "micro-F1": {m.MicroF1, 4. / 9}, "ECE": {m.ECE, 2.1 / 5},
		"precision of b": {m.Classes[1].Precision, 1. / 3}, "recall of a": {m.Classes[0].Recall, 1. / 3},
	} {
		if math.Abs(pair[0]-pair[1]) > 1e-12 {
			t.Errorf("%s: got %v, want %v", name, pair[0], pair[1])
		}
	}
	if want := []Confusion{{0, 0, 1}, {0, 1, 1}, {1, 1, 1}, {2, 1, 1}}; !reflect.DeepEqual(m.Confusions, want) {
		t.Errorf("got %v, want %v", m.Confusions, want)
	}
}

func TestSeveralLabelsAreRightOnlyAsAWholeSet(t *testing.T) {
	var tally Tally
	tally.Add([]string{"a", "b"}, []string{"b", "a"}, 1)
	tally.Add([]string{"a", "b"}, []string{"a"}, 1)
	tally.Add([]string{"a"}, []string{"a", "b"}, 1)
	if m := tally.Result(); m.Accuracy != 1./3 || m.MicroF1 != 0.8 || m.ECE != 0 {
		t.Errorf("got %+v", m)
	}
}
