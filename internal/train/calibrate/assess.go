package calibrate

import (
	"cmp"
	"math"
	"slices"

	"github.com/doccls/doccls/internal/model"
)

// A Goal says what a calibration is for.
type Goal struct {
	// Balanced aims at macro-F1.
	Balanced bool
	// Keep is the most answers that the model's record may hold.
	Keep int
	// Unfamiliar, unless nil, marks the answers that any threshold holds back.
	Unfamiliar []bool
}

// Assess gives m a calibration on the answers, and the record of how they fared.
// Of m it reads the labels and their counts.
func Assess(m *model.Classes, a Answers, goal Goal) Outlook {
	answered, scores := a.Answered()
	targets := a.Targets.Subset(answered)
	if goal.Balanced {
		m.Calibration, scores = balance(scores, targets, m.Counts)
	} else {
		m.Calibration = Fit(scores, targets)
	}
	judged := m.Calibration
	judged.Offsets = nil // the scores have theirs
	t, confidences := judge(m, judged, a, scores)
	for i, unfamiliar := range goal.Unfamiliar {
		if unfamiliar {
			confidences[i] = 0
		}
	}
	m.HeldOut = model.HeldOut{Documents: t.documents, Right: t.right, Answers: evenSample(confidences, goal.Keep)}

	outlook := t.outlook()
	if !goal.Balanced && !m.Multi && slices.Max(m.Counts) >= unevenRatio*slices.Min(m.Counts) {
		f := newSoftF1(scores, targets)
		judged.Offsets = f.offsets(f.tilt(m.Counts))
		t, _ = judge(m, judged, a, scores)
		if f1 := t.outlook().MacroF1; f1 >= outlook.MacroF1+clearGain {
			outlook.BalancedF1 = f1
		}
	}
	return outlook
}

// Balancing is worth a look where one class is unevenRatio times another, and
// worth suggesting where it adds clearGain to macro-F1.
const unevenRatio, clearGain = 2, 0.02

// judge answers the documents of a, given the scores of those that gave evidence.
// It also returns their confidences, signed as in [model.HeldOut].
func judge(m *model.Classes, calibration model.Calibration, a Answers, scores []Row) (*tally, []float32) {
	t, confidences, room := newTally(m), make([]float32, len(a.Known)), make([]float64, a.Targets.Classes)
	for i, known := range a.Known {
		if !known {
			t.add(a.Targets.Of[i], nil)
			continue
		}
		row := scores[0]
		scores = scores[1:]
		p := row.Probabilities(calibration, room)
		best := model.Best(p)
		t.add(a.Targets.Of[i], row.chosen(calibration, p))
		confidences[i] = float32(p[best] * a.Targets.Sign(i, int(row.Class(best))))
	}
	return t, confidences
}

// evenSample sorts confidences, the surest first, and returns at most limit of them.
func evenSample(confidences []float32, limit int) (sample []float32) {
	slices.SortStableFunc(confidences, func(x, y float32) int { return cmp.Compare(math.Abs(float64(y)), math.Abs(float64(x))) })
	kept := min(limit, len(confidences))
	for i := range kept {
		sample = append(sample, confidences[i*len(confidences)/kept])
	}
	return sample
}
