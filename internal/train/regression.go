package train

import (
	"fmt"
	"math"

	"gonum.org/v1/gonum/stat"

	"github.com/doccls/doccls/internal/document"
	"github.com/doccls/doccls/internal/model"
	"github.com/doccls/doccls/internal/train/calibrate"
	"github.com/doccls/doccls/internal/train/plan"
	"github.com/doccls/doccls/internal/train/problem"
)

// number is the task of a regression.
type number struct{ *model.Regression }

// targets also parts the documents into those above the mean and the others. Splits
// keep the shares of the two, and a kernel's contrast is between them.
func (n number) targets(docs []document.Document) problem.Targets {
	t := problem.Targets{Classes: 2, Of: make([][]int32, len(docs)), Values: make([]float64, len(docs))}
	above, below := []int32{0}, []int32{1}
	for i, doc := range docs {
		t.Values[i], t.Of[i] = n.Standard(*doc.Target), below
		if t.Values[i] > 0 {
			t.Of[i] = above
		}
	}
	return t
}

// testable keeps all: an outlier may be alone on its side of the mean, and its error counts.
func (number) testable(_ *Dataset, _, fold []int) []int { return fold }

// wanted is many, since an interval rests on the few largest errors.
func (number) wanted(_ *Dataset, p plan.Plan, _ []int) int {
	if p.Form == nil {
		return plan.UsualAnswers
	}
	return mostHeld
}

// loss is the mean squared error. It does not change with a C that is far off, so
// two terms lead back from there: fits with too large a C do not converge, and those
// with too small a one give nearly the same answer for every document.
func (n number) loss(_ *Dataset, t Trial, splits []Split) (loss, noise float64) {
	const leastSpread = 0.03 // of the targets' standard deviation
	if !t.Converged {
		return math.Inf(1), 0
	}
	values, squares := make([]float64, len(t.Rows)), 0.0
	for i, row := range t.Rows {
		values[i] = row.Scores[0]
	}
	for _, s := range splits { // Each fit has a bias of its own.
		squares += float64(float64(len(s.Test)) * stat.Moment(2, values[:len(s.Test)], nil))
		values = values[len(s.Test):]
	}
	if squares == 0 { // as where each split tests one document
		return math.NaN(), 0
	}
	flatness := max(0, math.Log(leastSpread/math.Sqrt(squares/float64(len(t.Rows)))))
	return stat.Mean(n.misses(t.Answers), nil) + flatness, 0
}

// misses are the squared errors.
func (number) misses(a calibrate.Answers) []float64 {
	misses := make([]float64, len(a.Rows))
	for i, row := range a.Rows {
		miss := row.Scores[0] - a.Targets.Values[i]
		misses[i] = miss * miss
	}
	return misses
}

func (n number) inUnits(mean float64) float64 { return math.Sqrt(mean) * n.Deviation }

func (n number) calibrated(a calibrate.Answers, _ calibrate.Goal) (model.Head, calibrate.Outlook) {
	head := *n.Regression
	return &head, calibrate.AssessValues(&head, a)
}

func (n number) largest(plan.Plan) model.Head { return n.Regression }

func (n number) doubts(bool) []error {
	if n.HeldOut.Documents < calibrate.LeastForInterval {
		return []error{fmt.Errorf("too few documents to hold out %d, so the interval is a guess", calibrate.LeastForInterval)}
	}
	return nil
}
