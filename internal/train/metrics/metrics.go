package metrics

import (
	"maps"
	"math"
	"slices"
)

// bins is the number of equal ranges of confidence in the calibration error.
const bins = 15

// Metrics are the scores of a set of answers. All rates are fractions.
type Metrics struct {
	Documents int
	// Accuracy is the share of documents whose answer is exactly their labels.
	Accuracy float64
	// MacroF1 is the mean over Classes, and MicroF1 pools their counts.
	MacroF1, MicroF1 float64
	// ECE is the expected calibration error of the best label's confidence,
	// over 15 equal bins.
	ECE float64
	// Classes are the labels that are true of, or were given to, any document,
	// in byte order.
	Classes []ClassMetrics
	// Confusions are those that occur, by true label and then by answer.
	Confusions []Confusion

	// Unseen lists the true labels that the model does not know.
	Unseen []string
	// At scores each document's 1, 3 and 5 most probable labels.
	At [len(Cutoffs)]AtK
	// Separation is the second label's if the model has two, and otherwise the mean
	// over Classes. TooManyScores says that it and theirs were too costly to take.
	Separation    *Separation
	TooManyScores bool

	// Values are nil but for a regression.
	Values *Values

	// TrainedOn is the share of the documents that the model has learned from, as far as
	// it can tell. Fresh is nil unless some were, and has the scores on those that were not.
	TrainedOn float64
	Fresh     *Metrics
}

// Labels returns those of the Classes.
func (m Metrics) Labels() []string {
	labels := make([]string, len(m.Classes))
	for i, c := range m.Classes {
		labels[i] = c.Label
	}
	return labels
}

// Ranked returns m with the scores of a ranking, whose classes are the labels in byte order.
func (m Metrics) Ranked(r *Ranking, labels []string) Metrics {
	var each []*Separation
	each, m.Separation = r.Separations()
	m.At, m.TooManyScores = r.At(), r.Overflowed()
	for i, c := range m.Classes {
		if class, known := slices.BinarySearch(labels, c.Label); known {
			m.Classes[i].Separation = each[class]
		} else {
			m.Unseen = append(m.Unseen, c.Label)
		}
	}
	return m
}

// ClassMetrics are the scores of one label.
type ClassMetrics struct {
	Label                 string
	Precision, Recall, F1 float64
	// Support is the number of documents that truly have the label.
	Support int
	// Separation is nil for a label that is unseen, or that all documents or none have.
	Separation *Separation
}

// A Confusion counts the documents of one true label that got one answer. Both
// are positions in Classes. A document with no answer is in none. With several
// labels, each one that was found counts as its own answer, and each one missed
// counts against the best label.
type Confusion struct{ Truth, Answer, Count int }

// A Tally collects answers. The zero Tally is empty.
type Tally struct {
	documents, exact int
	classes          map[string]*class
	// By bin: the sum of confidences less the number of right answers.
	excess [bins]float64
}

type class struct {
	support, answers, right int
	confused                map[string]int
}

func (t *Tally) class(label string) *class {
	if t.classes == nil {
		t.classes = make(map[string]*class)
	}
	if t.classes[label] == nil {
		t.classes[label] = &class{confused: make(map[string]int)}
	}
	return t.classes[label]
}

// Add counts one document. answer has the best label first, whose confidence is
// given, and is empty if there was no answer.
func (t *Tally) Add(truth, answer []string, confidence float64) {
	t.documents++
	for i, label := range truth {
		if slices.Contains(truth[:i], label) {
			continue
		}
		c := t.class(label)
		c.support++
		if slices.Contains(answer, label) {
			c.right++
			c.confused[label]++
		} else if len(answer) > 0 {
			c.confused[answer[0]]++
		}
	}
	if Exact(truth, answer) {
		t.exact++
	}
	for _, label := range answer {
		t.class(label).answers++
	}
	if len(answer) > 0 {
		bin := &t.excess[min(max(int(confidence*bins), 0), bins-1)]
		if *bin += confidence; slices.Contains(truth, answer[0]) {
			*bin--
		}
	}
}

// Exact reports whether an answer is just the true labels, as Accuracy asks.
func Exact(truth, answer []string) bool {
	within := func(some, all []string) bool {
		return !slices.ContainsFunc(some, func(label string) bool { return !slices.Contains(all, label) })
	}
	return within(truth, answer) && within(answer, truth)
}

// Result returns the scores so far.
func (t *Tally) Result() Metrics {
	labels := slices.Sorted(maps.Keys(t.classes))
	m := Metrics{Documents: t.documents, Accuracy: ratio(t.exact, t.documents)}
	var all class
	for truth, label := range labels {
		c := t.classes[label]
		f1 := ratio(2*c.right, c.answers+c.support)
		m.Classes = append(m.Classes, ClassMetrics{label, ratio(c.right, c.answers), ratio(c.right, c.support), f1, c.support, nil})
		m.MacroF1 += f1
		all.right, all.answers, all.support = all.right+c.right, all.answers+c.answers, all.support+c.support
		for _, name := range slices.Sorted(maps.Keys(c.confused)) {
			answer, _ := slices.BinarySearch(labels, name)
			m.Confusions = append(m.Confusions, Confusion{truth, answer, c.confused[name]})
		}
	}
	m.MacroF1 /= float64(max(1, len(labels)))
	m.MicroF1 = ratio(2*all.right, all.answers+all.support)
	for _, excess := range t.excess {
		m.ECE += math.Abs(excess) / float64(max(1, t.documents))
	}
	return m
}

func ratio(part, whole int) float64 { return float64(part) / float64(max(1, whole)) }
