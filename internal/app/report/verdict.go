package report

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/doccls/doccls/internal/base/output"
)

const (
	// wantedPrecision is the precision at which the verdict says how much is answered.
	wantedPrecision = 0.95
	// fewDocuments are too few to judge a class or a threshold by.
	fewDocuments = 20
	// noticeableGap between confidence and accuracy is worth a sentence.
	noticeableGap = 0.05
)

// A Threshold is what is left when answers below a confidence are withheld.
type Threshold struct {
	Confidence      float64
	Answered, Wrong int
	// Coverage is of all documents, and Precision of those Answered.
	Coverage, Precision float64
}

// Thresholds returns the rows of the table of thresholds, from the lowest.
func (s *Study) Thresholds() []Threshold {
	var rows []Threshold
	for _, least := range []float64{0, 0.3, 0.5, 0.6, 0.7, 0.8, 0.9, 0.95, 0.99} {
		row := Threshold{Confidence: least}
		for _, a := range s.Answers {
			if a.Confidence == 0 || a.Confidence < least {
				continue
			}
			row.Answered++
			if !a.Right {
				row.Wrong++
			}
		}
		row.Coverage = float64(row.Answered) / float64(len(s.Answers))
		row.Precision = float64(row.Answered-row.Wrong) / float64(max(1, row.Answered))
		rows = append(rows, row)
	}
	return rows
}

// Verdict says in plain sentences how good the model is. The first stands alone.
func (s *Study) Verdict() []string {
	sentences := slices.Concat(s.overall(), []string{s.withholding(), s.weakClasses(), s.honesty()})
	return slices.DeleteFunc(sentences, func(sentence string) bool { return sentence == "" })
}

func (s *Study) overall() []string {
	m := s.Metrics
	share, documents := output.Share(m.Accuracy), output.Count(m.Documents, "test document")
	expect := fmt.Sprintf("On more documents like these, expect %s to %s.", output.Share(s.Interval.Low), output.Share(s.Interval.High))
	if s.Info.MultiLabel {
		return []string{fmt.Sprintf("The model's best label is a true one for %s of %s, and all its labels are right for %s.",
			output.Share(m.At[0].Precision), documents, share), expect}
	}
	largest := slices.MaxFunc(s.Classes, func(a, b Class) int { return cmp.Compare(a.Support, b.Support) })
	baseline := float64(largest.Support) / float64(m.Documents)
	judgement := "clearly better than"
	switch {
	case m.Accuracy <= baseline:
		judgement = "no better than"
	case s.Interval.Low <= baseline:
		judgement = "not clearly better than"
	}
	return []string{fmt.Sprintf("The model is right on %s of %s, which is %s always answering the largest class (%s).",
		share, documents, judgement, output.Share(baseline)), expect}
}

func (s *Study) withholding() string {
	rows := slices.DeleteFunc(s.Thresholds(), func(t Threshold) bool { return t.Answered < fewDocuments })
	i := slices.IndexFunc(rows, func(t Threshold) bool { return t.Precision >= wantedPrecision })
	switch {
	case len(rows) == 0:
		return "There are too few answers to choose a threshold by."
	case i < 0:
		return fmt.Sprintf("No threshold in the table makes it right %.0f%% of the time on %d answers or more.", 100*wantedPrecision, fewDocuments)
	case rows[i].Confidence == 0:
		return ""
	}
	return fmt.Sprintf("If it answers only at confidence %g or more, it answers %s of the documents and is right on %s of those.",
		rows[i].Confidence, output.Share(rows[i].Coverage), output.Share(rows[i].Precision))
}

func (s *Study) weakClasses() string {
	var missed, weakest []string
	for _, c := range s.Classes {
		switch {
		case c.Support == 0:
		case c.Recall == 0:
			missed = append(missed, output.Excerpt(c.Label, 60))
		case c.F1 < s.Metrics.MacroF1 && len(weakest) < 3:
			weakest = append(weakest, fmt.Sprintf("%q (it finds %s, and is right on %s)",
				output.Excerpt(c.Label, 60), output.Share(c.Recall), output.Share(c.Precision)))
		}
	}
	switch {
	case len(missed) > 0:
		return fmt.Sprintf("It finds no document of %s: %s.", output.Count(len(missed), "class"), output.Some(missed))
	case len(weakest) > 0:
		return "It is weakest on " + strings.Join(weakest, ", ") + "."
	}
	return ""
}

// honesty compares the mean confidence with the share right, where the gap is
// both noticeable and more than chance.
func (s *Study) honesty() string {
	all, claimed := s.Thresholds()[0], 0.0
	for _, a := range s.Answers {
		claimed += a.Confidence / float64(max(1, all.Answered))
	}
	likely := Wilson(all.Precision, all.Answered)
	if math.Abs(claimed-all.Precision) < noticeableGap || likely.Low <= claimed && claimed <= likely.High {
		return ""
	}
	way := "low"
	if claimed > all.Precision {
		way = "high"
	}
	return fmt.Sprintf("Its confidence is too %s: %s on average, where %s of its answers are right.", way, output.Share(claimed), output.Share(all.Precision))
}
