package audit

import (
	"cmp"
	"context"
	"slices"

	"github.com/doccls/doccls/corpora"
	"github.com/doccls/doccls/internal/model"
	"github.com/doccls/doccls/internal/train"
)

// DefaultFolds is how many models judge the labels, unless asked otherwise.
const DefaultFolds = 3

// A Suspect is a document that more likely than not belongs to a class that it
// was not given, in the view of a model that never saw it.
type Suspect struct {
	Doc       int // its position
	Suggested string
	// Confidence is the probability of Suggested, and Given that of the least
	// likely label that the document has.
	Confidence, Given float64
}

// Labels is what cross-validation makes of the labels.
type Labels struct {
	// Suspects come most doubtful first.
	Suspects []Suspect
	// Unjudged are the classes that have nothing to learn from once a document
	// and its exact copies are held out. Their documents are never suspects.
	Unjudged  []string
	Converged bool
}

// CheckLabels scores each document with a model trained on the other folds, of
// which there are at least two. Progress is told how many are done.
func CheckLabels(ctx context.Context, docs []corpora.Document, folds int, recipe train.Recipe, progress func(done, total int)) (Labels, error) {
	data, err := train.NewDataset(docs, recipe.Threads)
	if err != nil {
		return Labels{}, err
	}
	all := data.All()
	// Every fold gets the default of the whole, so that their scores compare.
	plan, err := recipe.Resolve(data.Shape(all))
	if err != nil {
		return Labels{}, err
	}
	recipe.Kernel, recipe.Cs = plan.Kernel.String(), plan.Cs[:1]

	result := Labels{Converged: true}
	var judged []int
	var scores [][]float64
	folds = min(folds, len(docs))
	for done, fold := range data.Folds(all, folds, recipe.Seed) {
		progress(done, folds)
		train := slices.DeleteFunc(slices.Clone(all), func(doc int) bool {
			_, held := slices.BinarySearch(fold, doc)
			return held
		})
		counts := data.Counts(train)
		test := slices.DeleteFunc(fold, func(doc int) (unjudged bool) {
			for _, c := range data.Targets.Of[doc] {
				if counts[c] == 0 {
					result.Unjudged, unjudged = append(result.Unjudged, data.Labels[c]), true
				}
			}
			return unjudged
		})
		if len(test) == 0 {
			continue
		}
		trials, err := data.Try(ctx, train, test, recipe)
		if err != nil {
			return Labels{}, err
		}
		result.Converged = result.Converged && trials[0].Converged
		for i, doc := range test {
			if trials[0].Known[i] {
				judged, scores = append(judged, doc), append(scores, trials[0].Scores[i])
			}
		}
	}
	slices.Sort(result.Unjudged)
	result.Unjudged = slices.Compact(result.Unjudged)
	result.Suspects = suspects(data, judged, scores)
	return result, nil
}

func suspects(data *train.Dataset, judged []int, scores [][]float64) (found []Suspect) {
	calibration := train.Calibrate(scores, data.Targets.Subset(judged))
	p := make([]float64, len(data.Labels))
	for i, doc := range judged {
		calibration.Probabilities(scores[i], p)
		given := 0.0
		for j, c := range data.Targets.Of[doc] {
			if j == 0 || p[c] < given {
				given = p[c]
			}
			p[c] = 0
		}
		if best := model.Best(p); p[best] > 0.5 {
			found = append(found, Suspect{Doc: doc, Suggested: data.Labels[best], Confidence: p[best], Given: given})
		}
	}
	slices.SortFunc(found, func(a, b Suspect) int {
		return cmp.Or(cmp.Compare(a.Given, b.Given), cmp.Compare(b.Confidence, a.Confidence), cmp.Compare(a.Doc, b.Doc))
	})
	return found
}
