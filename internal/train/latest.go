package train

import (
	"context"
	"fmt"
	"math"
	"slices"
	"sort"

	"gonum.org/v1/gonum/stat"

	"github.com/doccls/doccls/internal/document"
	"github.com/doccls/doccls/internal/train/calibrate"
	"github.com/doccls/doccls/internal/train/plan"
)

// A timeline is when a dataset's documents were written, but for the class lines.
type timeline struct {
	column string
	times  []float64
}

// read takes the times from a column, or without one those that it finds. It warns of dates that it cannot use.
func (t *timeline) read(docs []document.Document, column string) (warnings []error, err error) {
	if column != "" {
		t.column = column
		t.times, err = document.Times(docs, column)
		return nil, err
	}
	var doubt error
	if t.times, t.column, doubt = document.FindTimes(docs); doubt != nil {
		warnings = append(warnings, fmt.Errorf("the model was not tested on the latest documents, so it may do worse than expected: %w", doubt))
	}
	return warnings, nil
}

// leastLatest is the fewest latest documents that are worth a fit.
const leastLatest = 10

// latestSplit tests on about the latest fifth of the documents, and trains on those
// before them. A group is as old as its first member, and equal times stay together.
func (d *Dataset) latestSplit(p plan.Plan) Split {
	originals, began := d.originals(), append(slices.Repeat([]float64{math.Inf(-1)}, d.named), d.timeline.times...)
	for doc, first := range originals {
		began[first] = min(began[first], began[doc])
	}
	for doc, first := range originals {
		began[doc] = began[first]
	}
	sorted := slices.Sorted(slices.Values(began))
	at := len(sorted) - max(1, min(len(sorted)/leastFolds, mostHeld))
	// Of the two ends of a run of equal times, the cut goes to the nearer.
	from := sort.SearchFloat64s(sorted, sorted[at])
	to := sort.SearchFloat64s(sorted, math.Nextafter(sorted[at], math.Inf(1)))
	if to < len(sorted) && (to-at < at-from || from == 0) {
		from = to
	}
	all := d.All()
	latest := slices.DeleteFunc(d.All(), func(doc int) bool { return began[doc] < sorted[from] })
	return d.affordable(p, d.Around(all, latest), len(all))
}

// againstLatest returns the answers that the model is to be calibrated on: those on a
// random part or, if they do clearly worse, those on the latest documents.
func (d *Dataset) againstLatest(ctx context.Context, p plan.Plan, random calibrate.Answers) (calibrate.Answers, *calibrate.Latest, error) {
	if d.timeline.times == nil || len(random.Rows) < leastLatest {
		return random, nil, nil
	}
	s := d.latestSplit(p)
	if len(s.Test) < leastLatest || len(s.Train) < len(s.Test) && p.Form != nil || len(s.Train) == 0 {
		return random, nil, nil
	}
	p.Settings.Progress = nil
	trials, err := d.Try(ctx, p, s)
	if err != nil {
		return random, nil, err
	}
	latest := trials[0]
	ours, theirs := d.task.misses(latest.Answers), d.task.misses(random)
	l := &calibrate.Latest{Column: d.timeline.column, Documents: len(ours), Others: len(theirs), Worse: clearlyMore(ours, theirs)}
	l.Error, l.OthersError = d.task.inUnits(stat.Mean(ours, nil)), d.task.inUnits(stat.Mean(theirs, nil))
	if !l.Worse {
		return random, l, nil
	}
	answers, err := d.Recognise(ctx, p, latest, s)
	return answers, l, err
}

// clearlyMore reports whether the mean of a is a tenth above that of b, and more than
// chance explains nineteen times in twenty.
func clearlyMore(a, b []float64) bool {
	meanA, meanB := stat.Mean(a, nil), stat.Mean(b, nil)
	noise := math.Sqrt(stat.Variance(slices.Concat(a, b), nil) * (1/float64(len(a)) + 1/float64(len(b))))
	return meanA-meanB > max(1.645*noise, meanB/10)
}
