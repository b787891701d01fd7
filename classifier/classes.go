package classifier

import (
	"slices"
	"sync"

	"github.com/doccls/doccls/corpora"
	"github.com/doccls/doccls/internal/model"
	"github.com/doccls/doccls/internal/train/metrics"
)

// classHead is the head of a model that gives labels.
type classHead struct{ *model.Classes }

// classes returns the model's, or an error if it has none.
func (m *Model) classes() (classHead, error) {
	if m.empty() {
		return classHead{}, ErrEmptyModel
	}
	h, ok := m.head.(classHead)
	if !ok {
		return h, model.ErrNoClasses
	}
	return h, nil
}

func (h classHead) conclude(v *verdict) (class int, probability float64) {
	model.ClassScores(v.scores, model.Machines(len(h.Labels), h.Multi))
	h.Calibration.Probabilities(v.scores, v.probabilities)
	return model.Best(v.scores), v.probabilities[model.Best(v.probabilities)]
}

func (h classHead) answer(v *verdict, least []float64) Answer {
	unsure := func(class int32) bool { return least != nil && v.confidence(int(class)) < least[class] }
	best := int32(model.Best(v.probabilities))
	var labels []string
	if h.Multi {
		chosen := slices.DeleteFunc(h.Calibration.Chosen(v.probabilities), unsure)
		if len(chosen) > 0 {
			best = chosen[0]
		}
		labels = make([]string, len(chosen))
		for i, class := range chosen {
			labels[i] = h.Labels[class]
		}
	}
	if unsure(best) {
		return Answer{Confidence: v.confidence(int(best)), Reason: LowConfidence}
	}
	return Answer{Label: h.Labels[best], Confidence: v.confidence(int(best)), Labels: labels}
}

func (h classHead) blank() (d Decision) {
	if h.Multi {
		d.Labels = []string{}
	}
	return d
}

func (h classHead) score(class int) (label string, machine int, offset, scale float64) {
	if class == len(h.Machines()) { // the second of two classes shares the first's machine
		return h.Labels[class], 0, 0, -1
	}
	return h.Labels[class], class, 0, 1
}

func (h classHead) describe(info *Info) {
	info.Counts, info.MultiLabel, info.Balanced = slices.Clone(h.Counts), h.Multi, h.Calibration.Balanced
	info.HeldOut.Documents, info.HeldOut.Accuracy = h.HeldOut.Documents, float64(h.HeldOut.Right)/float64(max(1, h.HeldOut.Documents))
	if !h.Multi {
		info.Guessed = info.Documents
		for _, count := range h.Counts {
			info.Guessed -= count
		}
		info.Documents -= info.Guessed
	}
}

func (classHead) tally() tally { return new(classTally) }

type classTally struct{ metrics.Tally }

func (t *classTally) add(d *Decision) (right bool, _ error) {
	answer := d.Labels
	if answer == nil && d.Reason == "" {
		answer = []string{d.Label}
	}
	t.Add(d.Document.Labels, answer, d.Confidence)
	return metrics.Exact(d.Document.Labels, answer), nil
}

func (t *classTally) result() Metrics { return t.Result() }

// rankInto lets the workers add their verdicts, so that no result has to carry
// a confidence for every class.
func (h classHead) rankInto(ranking *metrics.Ranking) func(corpora.Document, *verdict) {
	var mu sync.Mutex
	return func(doc corpora.Document, v *verdict) {
		if v.reason == Unreadable && doc.Labels == nil {
			return
		}
		labels := slices.Compact(slices.Sorted(slices.Values(doc.Labels)))
		var truth []int32
		for _, label := range labels {
			if class, known := slices.BinarySearch(h.Labels, label); known {
				truth = append(truth, int32(class))
			}
		}
		var confidence []float64
		if v.reason == "" {
			confidence = v.probabilities
		}
		mu.Lock()
		defer mu.Unlock()
		ranking.Add(truth, len(labels)-len(truth), confidence)
	}
}
