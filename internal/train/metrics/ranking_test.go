package metrics

import (
	"math"
	"testing"
)

// tied has ties in every class, among documents with it and without.
func tied(maxScores int) *Ranking {
	r := NewRanking(6, maxScores)
	truth := []int32{0, 1, 1, 0, 2, 3, 3, 5, 0, 4}
	for i, p := range [][]float64{
		{.5, .2, .15, .1, .04, .01}, {.5, .3, .1, .05, .04, .01}, {.2, .5, .15, .1, .04, .01}, {.2, .3, .4, .05, .04, .01},
		{.1, .2, .4, .25, .03, .02}, {.5, .2, .15, .1, .03, .02}, {.1, .3, .15, .4, .04, .01}, {.2, .1, .4, .25, .03, .02},
		{.01, .5, .1, .25, .04, .1001}, {.2, .3, .1, .05, .34, .01},
	} {
		r.Add(truth[i:i+1], 0, p)
	}
	return r
}

// The values are scikit-learn 1.2.1's: roc_auc_score, average_precision_score,
// and precision_score and recall_score of the k best with average="micro".
func TestRankingEqualsScikitLearnOnTies(t *testing.T) {
	r := tied(60)
	each, overall := r.Separations()
	got := append(each, overall)
	for i, want := range []Separation{
		{0.4523809523809524, 0.30634920634920637}, {0.8125, 0.41666666666666663}, {0.888888888888889, 0.3333333333333333},
		{0.75, 0.6428571428571428}, {1, 1}, {0.7777777777777779, 0.25}, {0.7802579365079366, 0.49153439153439155},
	} {
		if math.Abs(got[i].ROCAUC-want.ROCAUC) > 1e-12 || math.Abs(got[i].AveragePrecision-want.AveragePrecision) > 1e-12 {
			t.Errorf("%d: got %v, want %v", i, *got[i], want)
		}
	}
	if want := [3]AtK{{1, 0.5, 0.5}, {3, 0.23333333333333334, 0.7}, {5, 0.16, 0.8}}; r.At() != want {
		t.Errorf("got %v, want %v", r.At(), want)
	}
}

func TestPastItsLimitARankingKeepsOnlyTheBestLabels(t *testing.T) {
	r := tied(59)
	each, overall := r.Separations()
	if !r.Overflowed() || each[0] != nil || overall != nil || cap(r.classes[0].without) > 0 || r.At() != tied(60).At() {
		t.Errorf("got %+v", r)
	}
}

func TestUnansweredDocumentsAndUnknownLabelsAreMisses(t *testing.T) {
	r := NewRanking(2, 100)
	r.Add([]int32{0, 1}, 1, []float64{0.9, 0.8})
	r.Add([]int32{1}, 0, nil)
	r.Add(nil, 0, []float64{0.1, 0.5})
	if _, got := r.Separations(); got.ROCAUC != 0.5 {
		t.Errorf("got %v, want the second class's 0.5", got)
	}
	if want := (AtK{3, 2. / 9, 2. / 4}); r.At()[1] != want {
		t.Errorf("got %v, want %v", r.At()[1], want)
	}
}
