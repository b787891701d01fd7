package calibrate

import (
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/doccls/doccls/internal/model"
	"github.com/doccls/doccls/internal/train/problem"
)

// crowded returns answers in which the wrong classes together hold much of the
// probability, with all scores or as digests.
func crowded(t *testing.T, multi, all bool) Answers {
	const documents, classes = 300, problem.ManyClasses
	a := Answers{Known: slices.Repeat([]bool{true}, documents), Targets: problem.Targets{Classes: classes, Multi: multi}}
	for doc := range documents {
		a.Targets.Of = append(a.Targets.Of, []int32{int32(doc * doc % classes)})
	}
	var err error
	a.Rows, err = Rows(t.Context(), documents, a.Targets, all, 2, func(doc int, scores []float64) error {
		random := rand.New(rand.NewPCG(uint64(doc), 1))
		for c := range scores {
			scores[c] = -1 + 0.1*random.NormFloat64()
		}
		scores[a.Targets.Of[doc][0]] += 0.3 + 0.15*random.NormFloat64()
		return nil
	})
	if err != nil {
		t.Fatal(err)
	}
	return a
}

func TestDigestsCalibrateAsAllScoresDo(t *testing.T) {
	for _, multi := range []bool{false, true} {
		whole, digests := crowded(t, multi, true), crowded(t, multi, false)
		if n := len(digests.Rows[0].Scores); n > digestBest+digestSample+2 || len(whole.Rows[0].Scores) != problem.ManyClasses {
			t.Fatalf("a digest has %d scores", n)
		}
		if got, want := Brier(digests), Brier(whole); math.Abs(got/want-1) > 0.01 {
			t.Errorf("multi %v: the Brier score is %v, want %v", multi, got, want)
		}
		for _, balanced := range []bool{false, true} {
			var confidence, f1 [2]float64
			for i, a := range []Answers{whole, digests} {
				m := &model.Classes{Labels: make([]string, problem.ManyClasses), Counts: make([]int, problem.ManyClasses), Multi: multi}
				for c, members := range a.Targets.Members() {
					m.Counts[c] = 1 + len(members)
				}
				f1[i] = Assess(m, a, Goal{Balanced: balanced}).MacroF1
				p := make([]float64, problem.ManyClasses)
				for _, row := range whole.Rows {
					m.Calibration.Probabilities(row.Scores, p)
					confidence[i] += slices.Max(p) / float64(len(whole.Rows))
				}
			}
			if math.Abs(confidence[1]-confidence[0]) > 0.02 || math.Abs(f1[1]-f1[0]) > 0.02 {
				t.Errorf("multi %v, balanced %v: all scores and digests give the mean confidences %v and the macro-F1 %v", multi, balanced, confidence, f1)
			}
		}
	}
}
