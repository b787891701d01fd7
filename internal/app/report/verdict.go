package report

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/doccls/doccls/classifier"
	"github.com/doccls/doccls/internal/app/evaluate"
	"github.com/doccls/doccls/internal/base/output"
	"github.com/doccls/doccls/internal/train/metrics"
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

// Asked returns the row of the threshold that eval was given, or nil.
func (s *Study) Asked() *Threshold {
	a := s.Answered
	if a == nil {
		return nil
	}
	return &Threshold{a.MinConfidence, a.Documents, int(math.Round(float64(a.Documents) * (1 - a.Precision))), a.Coverage, a.Precision}
}

// Thresholds returns the rows of the table of thresholds, from the lowest.
func (s *Study) Thresholds() []Threshold {
	var rows []Threshold
	for _, least := range []float64{0, 0.3, 0.5, 0.6, 0.7, 0.8, 0.9, 0.95, 0.99} {
		row := Threshold{Confidence: least}
		for _, a := range s.Answers {
			if a.Confidence == 0 || a.standing() < least {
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
	unfamiliar := 0
	for _, a := range s.Answers {
		if a.Given.Familiarity < 0 {
			unfamiliar++
		}
	}
	return said(s.overall(), s.outlook(), s.comparison(), s.withholding(), strangers(unfamiliar, s.Metrics.Documents, s.Info), s.weakClasses(), s.honesty())
}

func said(sentences ...string) []string {
	return slices.DeleteFunc(sentences, func(sentence string) bool { return sentence == "" })
}

// Rivals returns the candidates that cannot be told from the winner.
func (s Section) Rivals() []Rank {
	return slices.DeleteFunc(slices.Clone(s.Ranking[1:]), func(r Rank) bool { return r.P < evaluate.Significance })
}

// TrainedOn reports whether the model has learned from some of the test documents.
func (s Section) TrainedOn() bool {
	return s.Study != nil && s.Study.Metrics.TrainedOn > 0 || s.Values != nil && s.Values.all.TrainedOn > 0
}

// trainedOn says that the model has learned from a share of the test documents, and how it does on the others.
func trainedOn(m classifier.Metrics, result func(fresh *classifier.Metrics) string) string {
	if m.Fresh == nil || m.Fresh.Documents == 0 {
		return "The model was trained on these documents, so the figures say nothing about new ones."
	}
	return fmt.Sprintf("The model was trained on %s of these documents, which flatters it. On the other %s, %s.",
		output.Share(m.TrainedOn), output.Thousands(m.Fresh.Documents), result(m.Fresh))
}

// strangers says how many of the documents are unfamiliar.
func strangers(unfamiliar, documents int, info classifier.Info) string {
	if unfamiliar == 0 {
		return ""
	}
	return fmt.Sprintf("It finds %s (%s) unlike what it learned from, where about %s is usual. Any threshold withholds those answers.",
		output.Count(unfamiliar, "document"), output.Share(float64(unfamiliar)/float64(documents)), output.Share(info.ExpectedUnfamiliar))
}

func (s *Study) outlook() string {
	expect := func(m *classifier.Metrics) string {
		likely := metrics.Wilson(m.Accuracy, m.Documents)
		return fmt.Sprintf("expect %s to %s", output.Share(likely.Low), output.Share(likely.High))
	}
	if s.Metrics.TrainedOn == 0 {
		return "On more documents like these, " + expect(&s.Metrics) + "."
	}
	return trainedOn(s.Metrics, func(m *classifier.Metrics) string {
		return fmt.Sprintf("it is right on %s, so on new ones %s", output.Share(m.Accuracy), expect(m))
	})
}

func (s *Study) comparison() string {
	a := s.Against
	if a == nil {
		return ""
	}
	return fmt.Sprintf("The old model is right on %s, with macro-F1 %.3f. The new one mends %s and breaks %s. %s",
		output.Share(a.Accuracy), a.MacroF1, output.Count(a.Fixed, "answer"), output.Thousands(a.Broken), a.Verdict())
}

func (s *Study) overall() string {
	m := s.Metrics
	share, documents := output.Share(m.Accuracy), output.Count(m.Documents, "test document")
	if s.Info.MultiLabel {
		return fmt.Sprintf("The model's best label is a true one for %s of %s, and all its labels are right for %s.",
			output.Share(m.At[0].Precision), documents, share)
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
	return fmt.Sprintf("The model is right on %s of %s, which is %s always answering their largest class (%s).",
		share, documents, judgement, output.Share(baseline))
}

func (s *Study) withholding() string {
	if t := s.Asked(); t != nil && t.Answered == 0 {
		return "With the threshold that you gave, it answers no document."
	} else if t != nil {
		return fmt.Sprintf("With the threshold that you gave, it answers %s of the documents and is right on %s of those.", output.Share(t.Coverage), output.Share(t.Precision))
	}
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
	var missed, weakest, sentences []string
	// The mean is that of the classes that it finds at all, so that one that it misses hides no other.
	found := slices.DeleteFunc(slices.Clone(s.Metrics.Classes), func(c metrics.ClassMetrics) bool { return c.Recall == 0 })
	mean, _ := evaluate.OwnMacroF1(found)
	for _, c := range s.Classes {
		switch {
		case c.Unseen:
		case c.Recall == 0:
			missed = append(missed, output.Excerpt(c.Label, 60))
		case c.F1 < mean && len(weakest) < 3:
			weakest = append(weakest, fmt.Sprintf("%q (it finds %s, and is right on %s)",
				output.Excerpt(c.Label, 60), output.Share(c.Recall), output.Share(c.Precision)))
		}
	}
	if len(missed) > 0 {
		sentences = append(sentences, fmt.Sprintf("It finds no document of %s: %s.", output.Count(len(missed), "class"), output.Some(missed)))
	}
	if len(weakest) > 0 {
		sentences = append(sentences, "It is weakest on "+strings.Join(weakest, ", ")+".")
	}
	return strings.Join(sentences, " ")
}

// honesty compares the mean confidence with the share right, where the gap is
// both noticeable and more than chance.
func (s *Study) honesty() string {
	all, claimed := s.Thresholds()[0], 0.0
	for _, a := range s.Answers {
		claimed += a.Confidence / float64(max(1, all.Answered))
	}
	likely := metrics.Wilson(all.Precision, all.Answered)
	if math.Abs(claimed-all.Precision) < noticeableGap || likely.Low <= claimed && claimed <= likely.High {
		return ""
	}
	way := "low"
	if claimed > all.Precision {
		way = "high"
	}
	return fmt.Sprintf("Its confidence is too %s: %s on average, where %s of its answers are right.", way, output.Share(claimed), output.Share(all.Precision))
}
