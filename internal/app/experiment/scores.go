package experiment

import (
	"fmt"
	"math"
	"slices"
	"strings"

	"gonum.org/v1/gonum/stat"

	"github.com/doccls/doccls/classifier"
	"github.com/doccls/doccls/internal/model"
	"github.com/doccls/doccls/internal/train/metrics"
)

// Scores are fractions, as "doccls eval" defines them. ROCAUC and
// AveragePrecision are the second label's of two, and otherwise the mean.
type Scores struct {
	Accuracy float64 `json:"accuracy"`
	MacroF1  float64 `json:"macro_f1"`
	MicroF1  float64 `json:"micro_f1"`
	ECE      float64 `json:"ece"`
	// The rest are nil where they are not defined, or a journal lacks them.
	ROCAUC           *float64        `json:"roc_auc,omitempty"`
	AveragePrecision *float64        `json:"average_precision,omitempty"`
	PrecisionAt      map[int]float64 `json:"precision_at,omitempty"`
	RecallAt         map[int]float64 `json:"recall_at,omitempty"`
	// A regression has these alone.
	RMSE     *float64 `json:"rmse,omitempty"`
	MAE      *float64 `json:"mae,omitempty"`
	Pearson  *float64 `json:"pearson,omitempty"`
	Spearman *float64 `json:"spearman,omitempty"`
}

func scoresOf(m classifier.Metrics) Scores {
	s := Scores{Accuracy: m.Accuracy, MacroF1: m.MacroF1, MicroF1: m.MicroF1, ECE: m.ECE}
	s.setSeparation(m.Separation)
	for _, at := range m.At {
		s.setAt(at)
	}
	return s
}

func (s *Scores) setSeparation(of *metrics.Separation) {
	if of != nil {
		s.ROCAUC, s.AveragePrecision = &of.ROCAUC, &of.AveragePrecision
	}
}

func (s *Scores) setAt(at metrics.AtK) {
	if s.PrecisionAt == nil {
		s.PrecisionAt, s.RecallAt = map[int]float64{}, map[int]float64{}
	}
	s.PrecisionAt[at.K], s.RecallAt[at.K] = at.Precision, at.Recall
}

// summary returns the accuracy over all the trials' answers, and the mean of
// each other score over the trials that have it.
func summary(outcomes []outcome) Scores {
	mean := func(of func(Scores) float64) float64 {
		var values []float64
		for _, o := range outcomes {
			values = append(values, of(o.Scores))
		}
		return stat.Mean(slices.DeleteFunc(values, math.IsNaN), nil)
	}
	if outcomes[0].Misses != nil {
		return valueScores(model.Errors{RMSE: mean(rmse.Of), MAE: mean(mae.Of), Pearson: mean(pearson.Of), Spearman: mean(spearman.Of)})
	}
	right, answers := 0, 0
	for _, o := range outcomes {
		right, answers = right+strings.Count(o.Right, "1"), answers+len(o.Right)
	}
	s := Scores{
		Accuracy: float64(right) / float64(answers), MacroF1: mean(macroF1.Of), MicroF1: mean(microF1.Of),
		ECE: mean(func(s Scores) float64 { return s.ECE }),
	}
	if auc := mean(rocAUC.Of); !math.IsNaN(auc) {
		s.setSeparation(&metrics.Separation{ROCAUC: auc, AveragePrecision: mean(averagePrecision.Of)})
	}
	for _, k := range metrics.Cutoffs {
		if precision := mean(precisionAt(k).Of); !math.IsNaN(precision) {
			s.setAt(metrics.AtK{K: k, Precision: precision, Recall: mean(recallAt(k).Of)})
		}
	}
	return s
}

// A Metric is a score that can pick the winner.
type Metric struct {
	// Key is its name in files, and Name that for a reader.
	Key, Name string
	// Of returns NaN where the score is not defined.
	Of func(Scores) float64
}

var (
	accuracy         = Metric{"accuracy", "accuracy", func(s Scores) float64 { return s.Accuracy }}
	macroF1          = Metric{"macro_f1", "macro-F1", func(s Scores) float64 { return s.MacroF1 }}
	microF1          = Metric{"micro_f1", "micro-F1", func(s Scores) float64 { return s.MicroF1 }}
	rocAUC           = Metric{"roc_auc", "ROC AUC", func(s Scores) float64 { return orNaN(s.ROCAUC) }}
	averagePrecision = Metric{"average_precision", "average precision", func(s Scores) float64 { return orNaN(s.AveragePrecision) }}

	// rankingMetrics judge the order of confidences, and the others the answers.
	rankingMetrics = []Metric{rocAUC, averagePrecision, precisionAt(1), precisionAt(3), precisionAt(5), recallAt(1), recallAt(3), recallAt(5)}
	allMetrics     = slices.Concat([]Metric{accuracy, macroF1, microF1}, rankingMetrics, valueMetrics)
)

func precisionAt(k int) Metric {
	return metricAt("precision", k, func(s Scores) map[int]float64 { return s.PrecisionAt })
}

func recallAt(k int) Metric {
	return metricAt("recall", k, func(s Scores) map[int]float64 { return s.RecallAt })
}

func metricAt(name string, k int, values func(Scores) map[int]float64) Metric {
	return Metric{fmt.Sprint(name, "_at_", k), fmt.Sprint(name, " at ", k), func(s Scores) float64 {
		if value, ok := values(s)[k]; ok {
			return value
		}
		return math.NaN()
	}}
}

func orNaN(x *float64) float64 {
	if x == nil {
		return math.NaN()
	}
	return *x
}

// metricNamed returns the metric of a checked experiment file.
func metricNamed(key string) Metric {
	return allMetrics[slices.IndexFunc(allMetrics, func(m Metric) bool { return m.Key == key })]
}

// alwaysShown reports whether tables have a column for the metric in any case.
func (m Metric) alwaysShown() bool { return m.Key == accuracy.Key || m.Key == macroF1.Key }

// A Spread says how the metric moves from seed to seed.
type Spread struct {
	// SD is the sample standard deviation.
	SD  float64 `json:"sd"`
	Min float64 `json:"min"`
	Max float64 `json:"max"`
}

// spread returns nil for fewer than two seeds.
func spread(outcomes []outcome, metric Metric) *Spread {
	bySeed := map[uint64][]outcome{}
	for _, o := range outcomes {
		bySeed[o.Seed] = append(bySeed[o.Seed], o)
	}
	var values []float64
	for _, trials := range bySeed {
		values = append(values, metric.Of(summary(trials)))
	}
	values = slices.DeleteFunc(values, math.IsNaN)
	if len(values) < 2 {
		return nil
	}
	slices.Sort(values)
	return &Spread{stat.StdDev(values, nil), values[0], values[len(values)-1]}
}
