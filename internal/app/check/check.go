package check

import (
	"cmp"
	"context"
	"errors"
	"iter"
	"math"
	"math/rand/v2"
	"slices"
	"strings"

	"github.com/doccls/doccls/classifier"
	"github.com/doccls/doccls/corpora"
	"github.com/doccls/doccls/internal/base/output"
	"github.com/doccls/doccls/internal/train/metrics"
)

// ErrCannotTell is a model that does not know what is familiar.
var ErrCannotTell = errors.New("the model cannot tell what is familiar, as it is from an earlier release or had under ten held-out documents")

// Groups are looked for among so many random documents, by so many bytes of each.
const sampleSize, headSize = 2000, 4096

// A Result is what check says. Shares are fractions of Documents.
type Result struct {
	Stale bool `json:"stale"`
	// Documents counts those that were not empty or unreadable.
	Documents int `json:"documents"`
	// Unfamiliar includes the documents in which the model knows nothing.
	Unfamiliar float64 `json:"unfamiliar"`
	Expected   float64 `json:"expected_unfamiliar"`
	// Classes are those that grew or shrank, the greatest change first.
	Classes []Class `json:"classes"`
	// Values are there for a regression.
	Values *Values `json:"values,omitempty"`
	// Groups come in falling order of the evidence that they are new.
	Groups []Group `json:"groups"`
	// Causes say why the model is stale.
	Causes []string `json:"causes"`
}

// A Class has a label's mean probability, and its share of the training documents. The
// share that is given the label would not compare: a rare one is given too seldom.
type Class struct {
	Label    string  `json:"label"`
	Share    float64 `json:"share"`
	Expected float64 `json:"expected"`
}

// Values has the mean of a regression's answers, and that of its training targets.
type Values struct {
	Mean      float64 `json:"mean"`
	Expected  float64 `json:"expected"`
	deviation float64
}

// Options say how to check.
type Options struct {
	Threads int
	// Skipped is told why a document could not be read.
	Skipped func(error)
}

// Run checks a model on recent documents, in one pass and in bounded memory.
func Run(ctx context.Context, model *classifier.Model, docs iter.Seq2[corpora.Document, error], opts Options) (Result, error) {
	info := model.Info()
	if info.ExpectedUnfamiliar == 0 {
		return Result{}, ErrCannotTell
	}
	decider, err := model.Decider(classifier.Policy{})
	if err != nil {
		return Result{}, err
	}
	t := tally{classes: make([]float64, len(info.Labels)), random: rand.New(rand.NewPCG(0, 0))}
	if t.everyScore, err = model.Decider(classifier.Policy{Scores: info.Labels}); err != nil {
		return Result{}, err
	}
	for d, err := range decider.DecideAll(ctx, docs, opts.Threads) {
		switch {
		case err != nil:
			return Result{}, err
		case d.Err != nil:
			opts.Skipped(d.Err)
		case d.Reason != classifier.Empty:
			t.add(ctx, &d)
		}
	}
	if t.documents == 0 {
		return Result{}, errors.New("there is no document to check")
	}
	r := Result{
		Documents: t.documents, Unfamiliar: float64(t.unfamiliar) / float64(t.documents), Expected: info.ExpectedUnfamiliar,
		Classes: t.changedClasses(info),
	}
	if g := info.Regression; g != nil && t.scored > 0 {
		r.Values = &Values{t.values / float64(t.scored), g.Mean, g.Deviation}
	}
	if r.Groups, err = findGroups(ctx, t.sample, t.documents, opts.Threads); err != nil {
		return Result{}, err
	}
	r.Causes = r.causes(t.familiarity / float64(t.documents))
	r.Stale = len(r.Causes) > 0
	return r, nil
}

func (r Result) causes(meanFamiliarity float64) []string {
	// Held-out documents have a mean familiarity of 2.15 or a little more, and a standard deviation of 1.
	const leastMean, leastDocuments = 1.3, 10
	causes := []string{}
	if r.Documents < leastDocuments {
		return causes
	}
	mostUnfamiliar := r.Expected + min(max(2*r.Expected, 0.05), 0.2)
	if metrics.Wilson(r.Unfamiliar, r.Documents).Low > mostUnfamiliar {
		causes = append(causes, "far more documents are unfamiliar than expected")
	} else if meanFamiliarity+3/math.Sqrt(float64(r.Documents)) < leastMean {
		causes = append(causes, "the documents are on the whole much less familiar than usual")
	}
	if slices.ContainsFunc(r.Groups, func(g Group) bool { return g.New }) {
		causes = append(causes, "there is a new kind of document")
	}
	return causes
}

// A tally counts all documents, and keeps a sample of them.
type tally struct {
	documents, scored, unfamiliar int
	familiarity, values           float64 // sums
	// classes sums each one's probability, over the documents that enter the sample.
	// weight is how many documents those stand for.
	classes    []float64
	weight     float64
	everyScore *classifier.Decider
	sample     []member
	random     *rand.Rand
}

// A member of the sample has the start of a document, and the model's answer.
type member struct {
	corpora.Document
	classifier.Answer
}

func (t *tally) add(ctx context.Context, d *classifier.Decision) {
	const strangest = -1 // It keeps a few oddities from dragging the mean down.
	t.documents++
	if d.Scored() {
		t.scored++
	} else {
		d.Familiarity = strangest
	}
	if t.familiarity += max(d.Familiarity, strangest); d.Familiarity < 0 {
		t.unfamiliar++
	}
	if d.Estimate != nil {
		t.values += d.Estimate.Value
	}
	// Reservoir sampling: the nth document replaces a random one with probability size/n.
	at := len(t.sample)
	if at < sampleSize {
		t.sample = append(t.sample, member{})
	} else if at = t.random.IntN(t.documents); at >= sampleSize {
		return
	}
	weight := max(1, float64(t.documents)/sampleSize)
	t.weight += weight
	for c, score := range t.everyScore.DecideContext(ctx, d.Document).Scores {
		t.classes[c] += weight * score.Confidence
	}
	head := corpora.Document{ID: strings.Clone(d.ID), Text: strings.Clone(output.Head(d.Document.Text, headSize))}
	if head.Text == "" {
		head.Vector = slices.Clone(d.Document.Vector)
	}
	t.sample[at] = member{head, d.Answer}
}

// changedClasses returns those whose share has surely changed by a factor of 1.3.
func (t *tally) changedClasses(info classifier.Info) []Class {
	const factor = 1.3
	changed := []Class{}
	for c, label := range info.Labels {
		class := Class{label, t.classes[c] / t.weight, float64(info.Counts[c]) / float64(max(1, info.Documents))}
		now, then := metrics.Wilson(class.Share, len(t.sample)), metrics.Wilson(class.Expected, info.Documents)
		if now.Low > max(factor*class.Expected, then.High) || now.High < min(class.Expected/factor, then.Low) {
			changed = append(changed, class)
		}
	}
	slices.SortStableFunc(changed, func(a, b Class) int { return cmp.Compare(math.Abs(b.Share-b.Expected), math.Abs(a.Share-a.Expected)) })
	return changed
}
