package experiment

import (
	"maps"
	"slices"

	"github.com/doccls/doccls/corpora"
	"github.com/doccls/doccls/internal/train/metrics"
)

// A Baseline is what always answering the largest class of the training
// documents would get, or for a regression their mean.
type Baseline struct {
	Label string   `json:"label"`
	Mean  *float64 `json:"mean,omitempty"`
	// Validation is on the documents that the candidates were asked about.
	Validation BaselineScores `json:"validation"`
	Test       BaselineScores `json:"test"`
}

// BaselineScores are the Scores that need no confidence.
type BaselineScores struct {
	Accuracy float64 `json:"accuracy"`
	MacroF1  float64 `json:"macro_f1"`
	RMSE     float64 `json:"rmse,omitempty"`
	MAE      float64 `json:"mae,omitempty"`
}

// largestClass returns the first in byte order, of equals.
func largestClass(docs []corpora.Document) (largest string) {
	counts := map[string]int{}
	for _, doc := range docs {
		for _, label := range doc.Labels {
			counts[label]++
		}
	}
	for _, label := range slices.Sorted(maps.Keys(counts)) {
		if counts[label] > counts[largest] {
			largest = label
		}
	}
	return largest
}

func always(label string, docs []corpora.Document) BaselineScores {
	var tally metrics.Tally
	for _, doc := range docs {
		tally.Add(doc.Labels, []string{label}, 1)
	}
	m := tally.Result()
	return BaselineScores{Accuracy: m.Accuracy, MacroF1: m.MacroF1}
}
