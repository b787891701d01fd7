package train

import (
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/doccls/doccls/internal/base/output"
	"github.com/doccls/doccls/internal/base/setting"
	"github.com/doccls/doccls/internal/base/simd"
	"github.com/doccls/doccls/internal/document"
	"github.com/doccls/doccls/internal/model"
	"github.com/doccls/doccls/internal/train/calibrate"
	"github.com/doccls/doccls/internal/train/metrics"
	"github.com/doccls/doccls/internal/train/plan"
	"github.com/doccls/doccls/internal/train/problem"
	"github.com/doccls/doccls/tokenize"
)

// classes is the task of giving labels.
type classes struct{ *model.Classes }

// targets leaves out the labels that are not the task's.
func (m classes) targets(docs []document.Document) problem.Targets {
	t := problem.Targets{Classes: len(m.Labels), Of: make([][]int32, len(docs)), Multi: m.Multi}
	for i, doc := range docs {
		for _, label := range doc.Labels {
			if c, ok := slices.BinarySearch(m.Labels, label); ok {
				t.Of[i] = append(t.Of[i], int32(c))
			}
		}
		slices.Sort(t.Of[i])
		t.Of[i] = slices.Compact(t.Of[i])
	}
	return t
}

// testable leaves out a document whose class would otherwise have nothing to train on.
func (classes) testable(d *Dataset, docs, fold []int) []int {
	all, inside := d.Counts(docs), d.Counts(fold)
	return slices.DeleteFunc(slices.Clone(fold), func(doc int) bool {
		return slices.ContainsFunc(d.Targets.Of[doc], func(c int32) bool { return inside[c] == all[c] })
	})
}

func (m classes) wanted(d *Dataset, p plan.Plan, docs []int) int {
	answers := plan.UsualAnswers
	switch {
	case p.Form == nil: // the cost of kernel rows is quadratic, so settle for less
		answers = plan.RowAnswers
	case m.Multi: // each class needs a threshold of its own
		answers = mostHeld
	case len(docs) <= mostHeld && d.census.Bytes <= smallText:
		answers = len(docs)
	}
	if p.Balanced { // the small classes decide, and few of the answers are theirs
		return min(10*answers, mostAnswers)
	}
	return answers
}

// loss is the Brier score or, for two classes of sequences, the share of pairs that
// are ranked wrongly. There the Brier score goes to the kernel that is surest of close
// relatives, and not to the one that finds distant ones. noise is then what one
// document of the smaller class adds if it is ranked at random.
func (classes) loss(d *Dataset, t Trial, splits []Split) (loss, noise float64) {
	if d.census.Shape().Polymer == plan.NoPolymer || d.Targets.Machines() > 1 {
		return calibrate.Brier(t.Answers), 0
	}
	// Each split is ranked alone, since each fit has a bias of its own.
	first, smaller := 0, 0.0
	for _, s := range splits {
		ranking := metrics.NewRanking(d.Targets.Classes, math.MaxInt)
		for i := first; i < first+len(s.Test); i++ {
			ranking.Add(t.Targets.Of[i], 0, t.Rows[i].Scores)
		}
		first += len(s.Test)
		if _, separation := ranking.Separations(); separation != nil {
			weight := float64(slices.Min(d.Counts(s.Test)))
			loss, smaller = loss+float64(weight*(1-separation.ROCAUC)), smaller+weight
		}
	}
	smaller = max(1, smaller)
	return loss / smaller, 0.5 / smaller
}

// misses are 1 where the best label is wrong, or there is none.
func (classes) misses(a calibrate.Answers) []float64 {
	misses := make([]float64, len(a.Rows))
	for i, row := range a.Rows {
		misses[i] = simd.One[float64](!a.Known[i] || !slices.Contains(a.Targets.Of[i], row.Class(model.Best(row.Scores))))
	}
	return misses
}

func (classes) inUnits(mean float64) float64 { return mean }

// calibrated keeps a head balanced that was so.
func (m classes) calibrated(a calibrate.Answers, goal calibrate.Goal) (model.Head, calibrate.Outlook) {
	head := *m.Classes
	goal.Balanced = goal.Balanced || m.Calibration.Balanced
	return &head, calibrate.Assess(&head, a, goal)
}

func (m classes) largest(p plan.Plan) model.Head {
	head := *m.Classes
	head.HeldOut.Answers, head.Calibration.Balanced = make([]float32, p.Answers), p.Balanced
	if m.Multi {
		head.Calibration.Curves = make([]model.Curve, len(m.Labels))
	} else if p.Balanced {
		head.Calibration.Offsets = make([]float64, len(m.Labels))
	}
	return &head
}

func (m classes) doubts(named bool) (all []error) {
	spelling := make(map[string]string)
	var lone []string
	for c, label := range m.Labels {
		folded := strings.TrimSuffix(tokenize.Fold(label), ".")
		if other, ok := spelling[folded]; ok {
			all = append(all, fmt.Errorf("the labels %q and %q differ only in case or form, and are kept apart", other, label))
		}
		spelling[folded] = label
		if m.Counts[c] == 1 && !named {
			lone = append(lone, label)
		}
	}
	switch least, most := slices.Min(m.Counts), slices.Max(m.Counts); {
	case len(lone) > 0 && !m.Multi && looksMeasured(m.Labels):
		all = append(all, setting.Errorf("the labels are %d different numbers, each learned as a class; to predict a number, name their column with %v", len(m.Labels), setting.TargetColumn))
	case len(lone) > 0:
		all = append(all, fmt.Errorf("only one document to learn from for %s; add more", output.Some(lone)))
	case most >= imbalance*least && !m.Multi:
		all = append(all, fmt.Errorf("%q has %d documents and %q only %d, so answers will lean to the larger class",
			m.Labels[slices.Index(m.Counts, most)], most, m.Labels[slices.Index(m.Counts, least)], least))
	}
	return all
}

// imbalance is the ratio of class sizes that earns a warning.
const imbalance = 50

// looksMeasured reports whether labels are many numbers, and not all of them whole.
func looksMeasured(labels []string) bool {
	fraction := false
	for _, label := range labels {
		x, err := strconv.ParseFloat(strings.Replace(label, ",", ".", 1), 64)
		if err != nil {
			return false
		}
		fraction = fraction || x != math.Trunc(x)
	}
	return fraction && len(labels) > 10
}
