package experiment

import (
	"cmp"
	"context"
	"io"
	"math"
	"slices"

	"gonum.org/v1/gonum/stat"

	"github.com/doccls/doccls/classifier"
	"github.com/doccls/doccls/config"
	"github.com/doccls/doccls/corpora"
	"github.com/doccls/doccls/internal/app/report"
	"github.com/doccls/doccls/internal/base/output"
	"github.com/doccls/doccls/internal/model"
	"github.com/doccls/doccls/internal/train"
	"github.com/doccls/doccls/internal/train/learner"
	"github.com/doccls/doccls/internal/train/metrics"
)

var (
	rmse     = Metric{"rmse", "RMSE", func(s Scores) float64 { return orNaN(s.RMSE) }}
	mae      = Metric{"mae", "MAE", func(s Scores) float64 { return orNaN(s.MAE) }}
	pearson  = Metric{"pearson", "Pearson", func(s Scores) float64 { return orNaN(s.Pearson) }}
	spearman = Metric{"spearman", "Spearman", func(s Scores) float64 { return orNaN(s.Spearman) }}

	// valueMetrics are those of a regression.
	valueMetrics = []Metric{rmse, mae, pearson, spearman}
)

// ofValues reports whether the metric is one of a regression.
func (m Metric) ofValues() bool {
	return slices.ContainsFunc(valueMetrics, func(other Metric) bool { return other.Key == m.Key })
}

// merit returns the metric's value, signed so that more is better.
func (m Metric) merit(s Scores) float64 {
	if m.Key == rmse.Key || m.Key == mae.Key {
		return -m.Of(s)
	}
	return m.Of(s)
}

func valueScores(e model.Errors) Scores {
	return Scores{RMSE: &e.RMSE, MAE: &e.MAE, Pearson: &e.Pearson, Spearman: &e.Spearman}
}

// settleKind fills in the learner and the metric, and refuses those of the other
// kind of experiment: one on classes, or one on numbers.
func (p *design) settleKind(f *config.File) error {
	hasTarget := func(d config.Data) bool { return d.TargetColumn != "" }
	regression, remedy := hasTarget(p.Data[0]), `is for numbers; name their "target_column"`
	method, metric := learner.Default().Learner, accuracy.Key
	if regression {
		method, metric, remedy = string(classifier.Ridge), rmse.Key, `is for classes, and "target_column" names numbers`
	}
	p.Learner, p.Metric = orDefault(p.Learner, method), cmp.Or(p.Metric, metric)
	for _, name := range p.Learner {
		if learner.Named(name, "").Regresses != regression {
			return f.Errorf("learner", "%s %s", name, remedy)
		}
	}
	switch {
	case slices.ContainsFunc(p.Data, func(d config.Data) bool { return hasTarget(d) != regression }):
		return f.Errorf("data", `either every data set has a "target_column", or none`)
	case metricNamed(p.Metric).ofValues() != regression:
		return f.Errorf("metric", "%s %s", p.Metric, remedy)
	case regression && p.Balanced:
		return f.Errorf("balanced", "this %s", remedy)
	}
	return nil
}

// judgeValues scores a regression's fit, and returns the size of each error.
func judgeValues(data *train.Dataset, fit train.Trial) (Scores, []float64) {
	truth, values := fit.Values(data.Census().Targets.Units())
	misses := make([]float64, len(truth))
	for i := range misses {
		misses[i] = math.Abs(values[i] - truth[i])
	}
	return valueScores(metrics.ErrorsOf(truth, values)), misses
}

func targetsOf(docs []corpora.Document) []float64 {
	targets := make([]float64, len(docs))
	for i, doc := range docs {
		targets[i] = *doc.Target
	}
	return targets
}

// meanBaseline always answers the mean of the training documents.
func meanBaseline(training, held []corpora.Document) Baseline {
	mean := stat.Mean(targetsOf(training), nil)
	return Baseline{Mean: &mean, Validation: alwaysValue(mean, held)}
}

func alwaysValue(value float64, docs []corpora.Document) BaselineScores {
	e := metrics.ErrorsOf(targetsOf(docs), slices.Repeat([]float64{value}, len(docs)))
	return BaselineScores{RMSE: e.RMSE, MAE: e.MAE}
}

// testValues is [run.testClasses] for a regression.
func (r run) testValues(ctx context.Context, model *classifier.Model, test []corpora.Document, result *DataSet) (report.Section, func(io.Writer) error, error) {
	study, err := report.NewValueStudy(ctx, model, test, r.design.threads)
	if err != nil {
		return report.Section{}, nil, err
	}
	result.Labels, result.Winner.Scores = []string{}, valueScores(study.Metrics.Errors)
	result.Winner.Coverage = &study.Metrics.Coverage
	result.Baseline.Test = alwaysValue(*result.Baseline.Mean, test)
	return report.Section{Values: study}, func(w io.Writer) error { return writeValues(w, test, study.Answers) }, nil
}

// writeValues writes a CSV row for each test document.
func writeValues(w io.Writer, docs []corpora.Document, answers []classifier.Answer) error {
	table := output.NewTable("id", "truth", "value", "low", "high", "reason")
	for i, a := range answers {
		var value, low, high output.Cell
		if e := a.Estimate; e != nil {
			value, low, high = output.Float(e.Value, 0), output.Float(e.Low, 0), output.Float(e.High, 0)
		}
		table.Add(output.Text(docs[i].ID), output.Float(*docs[i].Target, 0), value, low, high, output.Text(string(a.Reason)))
	}
	return table.Write(w, output.FormatCSV)
}
