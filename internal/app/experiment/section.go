package experiment

import (
	"fmt"
	"maps"
	"slices"

	"github.com/doccls/doccls/config"
	"github.com/doccls/doccls/internal/app/report"
	"github.com/doccls/doccls/internal/base/output"
)

// maxCurves is the most learning curves that one chart can tell apart.
const maxCurves = 6

// section puts a data set's results in the report's terms. s has the winner's test.
func (p design) section(data config.Data, d DataSet, s report.Section) report.Section {
	validation := fmt.Sprintf("%d-fold cross-validation", p.Validation.Folds)
	if p.Validation.Folds == 0 {
		validation = fmt.Sprintf("a hold-out of %.4g%%", 100*p.Validation.HoldOut)
	}
	if len(data.Validation) > 0 {
		validation = "a given split of " + output.Count(d.Validation.Documents, "document")
	} else if data.GroupColumn != "" {
		validation += fmt.Sprintf(", grouped by %q", data.GroupColumn)
	}
	if len(p.Seed) > 1 {
		validation += fmt.Sprintf(", under %d seeds", len(p.Seed))
	}
	metric := metricNamed(p.Metric)
	if s.TrainedOn() {
		d.TestInTrain = 0 // The verdict says more of that.
	}
	s.Name, s.Notes, s.Model, s.Command = d.Name, d.Caveats(), d.Winner.Model, d.Winner.Command
	s.Method = fmt.Sprintf("%s ranked by %s in %s, with %s. Only the winner met the test split.",
		output.Count(len(d.Ranking), "candidate"), metric.Name, validation, output.Count(d.Train.Documents, "training document"))
	s.Baseline = report.Baseline{Label: d.Baseline.Label, Accuracy: d.Baseline.Validation.Accuracy, MacroF1: d.Baseline.Validation.MacroF1}
	if !metric.alwaysShown() || len(p.Seed) > 1 {
		s.Metric = metric.Name
	}
	drawn := map[Candidate]bool{}
	for _, r := range d.Ranking {
		s.Ranking = append(s.Ranking, report.Rank{Kernel: r.Kernel, Learner: r.Method(),
			Accuracy: r.Accuracy, MacroF1: r.MacroF1, Interval: r.Interval, P: r.P, Seconds: r.Seconds, Metric: r.shown(metric)})
		if c := curve(d.Trials, r.Candidate); len(c.Points) > 1 && !drawn[r.family()] && len(s.Curves) < maxCurves {
			drawn[r.family()] = true // with its best C
			s.Curves = append(s.Curves, c)
		}
	}
	return s
}

// shown returns the metric's value for a reader, with its spread over the seeds.
func (r Rank) shown(metric Metric) string {
	shown := fmt.Sprintf("%.3f", metric.Of(r.Scores))
	if r.Spread != nil {
		shown += fmt.Sprintf(" ± %.3f", r.Spread.SD)
	}
	return shown
}

// Caveats returns what a reader should know before trusting the figures.
func (d DataSet) Caveats() []string {
	var caveats []string
	if d.TestInTrain > 0 {
		caveats = append(caveats, fmt.Sprintf("The training data holds the text of %s, which flatters the test figures.",
			output.Count(d.TestInTrain, "test document")))
	}
	if d.ValidationInTrain > 0 {
		caveats = append(caveats, fmt.Sprintf("The training data holds the text of %s, which flatters the ranking.",
			output.Count(d.ValidationInTrain, "validation document")))
	}
	finished := func(t Trial) bool { return t.Converged || t.method().CountsMistakes }
	if n := len(slices.DeleteFunc(slices.Clone(d.Trials), finished)); n > 0 {
		caveats = append(caveats, fmt.Sprintf("The solver stopped short of its tolerance in %s; results.csv says which.", output.Count(n, "trial")))
	}
	return caveats
}

// curve averages a candidate's trials by share, over the splits that were tried
// with less than all their documents.
func curve(trials []Trial, c Candidate) report.Curve {
	trials = slices.DeleteFunc(slices.Clone(trials), func(t Trial) bool { return t.Candidate != c })
	byShare := map[float64][]Trial{}
	for _, t := range trials {
		if slices.ContainsFunc(trials, func(u Trial) bool { return u.Share < 1 && u.Seed == t.Seed && u.Fold == t.Fold }) {
			byShare[t.Share] = append(byShare[t.Share], t)
		}
	}
	out := report.Curve{Name: c.String()}
	for _, share := range slices.Sorted(maps.Keys(byShare)) {
		var mean report.CurvePoint
		for _, t := range byShare[share] {
			mean.Documents += float64(t.TrainDocuments) / float64(len(byShare[share]))
			mean.Accuracy += t.Accuracy / float64(len(byShare[share]))
		}
		out.Points = append(out.Points, mean)
	}
	return out
}
