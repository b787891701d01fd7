package audit

import (
	"cmp"
	"context"
	"slices"

	"github.com/doccls/doccls/corpora"
	"github.com/doccls/doccls/internal/model"
	"github.com/doccls/doccls/internal/train"
	"github.com/doccls/doccls/internal/train/calibrate"
	"github.com/doccls/doccls/internal/train/plan"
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
// which there are at least two. Progress is told how much is done.
func CheckLabels(ctx context.Context, docs []corpora.Document, folds int, recipe plan.Recipe, progress func(done, total int)) (Labels, error) {
	data, err := train.NewDataset(docs, recipe.Threads)
	if err != nil {
		return Labels{}, err
	}
	p, err := recipe.Resolve(data.Census().Shape())
	if err != nil {
		return Labels{}, err
	}
	p.Settings.Progress = progress
	splits, unjudged := judgeable(data, min(folds, len(docs)), recipe.Seed)
	trials, err := data.Try(ctx, p, splits...)
	if err != nil {
		return Labels{}, err
	}
	return Labels{Suspects: suspects(data, trials[0]), Unjudged: unjudged, Converged: trials[0].Converged}, nil
}

// judgeable returns a split for each fold, and the classes whose documents it
// cannot test because they all lie in one.
func judgeable(data *train.Dataset, folds int, seed uint64) (splits []train.Split, unjudged []string) {
	all := data.All()
	for _, fold := range data.Folds(all, folds, seed) {
		s := data.Leaving(all, fold)
		counts := data.Counts(s.Train)
		for c, n := range counts {
			if n == 0 {
				unjudged = append(unjudged, data.Labels[c])
			}
		}
		s.Test = slices.DeleteFunc(s.Test, func(doc int) bool {
			return slices.ContainsFunc(data.Targets.Of[doc], func(c int32) bool { return counts[c] == 0 })
		})
		if s.Usable() {
			splits = append(splits, s)
		}
	}
	slices.Sort(unjudged)
	return splits, unjudged
}

func suspects(data *train.Dataset, trial train.Trial) (found []Suspect) {
	answered, scores := trial.Answered()
	calibration := calibrate.Fit(scores, trial.Targets.Subset(answered))
	room := make([]float64, len(data.Labels))
	for i, at := range answered {
		doc := trial.Docs[at]
		row := &scores[i]
		p := row.Probabilities(calibration, room)
		given := 0.0
		for j, c := range data.Targets.Of[doc] {
			place := row.Place(c)
			if j == 0 || p[place] < given {
				given = p[place]
			}
			p[place] = 0
		}
		if best := model.Best(p); p[best] > 0.5 {
			found = append(found, Suspect{Doc: doc, Suggested: data.Labels[row.Class(best)], Confidence: p[best], Given: given})
		}
	}
	slices.SortFunc(found, func(a, b Suspect) int {
		return cmp.Or(cmp.Compare(a.Given, b.Given), cmp.Compare(b.Confidence, a.Confidence), cmp.Compare(a.Doc, b.Doc))
	})
	return found
}
