package experiment

import (
	"maps"
	"slices"

	"github.com/doccls/doccls/corpora"
	"github.com/doccls/doccls/internal/train/metrics"
)

// A Baseline is what always answering the largest class of the training
// documents would get.
type Baseline struct {
	Label string `json:"label"`
	// Validation is on the documents that the candidates were asked about.
	Validation BaselineScores `json:"validation"`
	Test       BaselineScores `json:"test"`
}

// BaselineScores are the Scores that need no confidence.
type BaselineScores struct {
	Accuracy float64 `json:"accuracy"`
	MacroF1  float64 `json:"macro_f1"`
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
	return BaselineScores{m.Accuracy, m.MacroF1}
}
