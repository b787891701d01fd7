package report

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/doccls/doccls/classifier"
	"github.com/doccls/doccls/corpora"
	"github.com/doccls/doccls/internal/app/evaluate"
	"github.com/doccls/doccls/internal/app/flags"
	"github.com/doccls/doccls/internal/base/output"
	"github.com/doccls/doccls/internal/base/parallel"
	"github.com/doccls/doccls/internal/kernel/embedding"
	"github.com/doccls/doccls/internal/kernel/expr"
	"github.com/doccls/doccls/internal/train/learner"
	"github.com/doccls/doccls/internal/train/metrics"
)

const maxMistakes = 12

// A Study is how one model does on labelled documents.
type Study struct {
	Info     classifier.Info
	Metrics  classifier.Metrics
	Interval metrics.Interval
	Answers  []Answer
	// Classes are those that some document has, in ascending order of F1. Those that
	// the model never saw come last.
	Classes  []Class
	Map      Map
	Mistakes []Mistake
	Notes    []string
	// Answered and Against are what eval found under a threshold and against an old model, or nil.
	Answered *evaluate.Answered
	Against  *evaluate.Against
}

// An Answer is the model's best label for one document. Where it has none, the
// confidence is 0.
type Answer struct {
	Label      string
	Confidence float64
	Right      bool
	// Given is the whole answer, and Exact says that it is just the true labels.
	Given classifier.Answer
	Exact bool
}

// standing returns the confidence that a threshold goes by. Any holds back an unfamiliar document.
func (a Answer) standing() float64 {
	if a.Given.Familiarity < 0 {
		return 0
	}
	return a.Confidence
}

// A Mistake is a wrong answer.
type Mistake struct {
	ID, Truth, Answer, Excerpt string
	Confidence                 float64
}

// Encode gives documents the vectors of a model's encoders, so that no pass over them repeats that work.
func Encode(ctx context.Context, model *classifier.Model, docs []corpora.Document, threads int, progress func(done, total int)) error {
	info := model.Info()
	kernel, err := expr.ParseDepth(info.Kernel, expr.MostDepth)
	if err != nil {
		return err
	}
	return embedding.Of(kernel, info.Encoders...).Attach(ctx, docs, parallel.Threads(threads), progress)
}

// NewStudy tests a model on labelled documents, which it first gives to [Encode].
func NewStudy(ctx context.Context, model *classifier.Model, docs []corpora.Document, opts classifier.EvaluateOptions) (*Study, error) {
	if len(docs) == 0 {
		return nil, errors.New("there is no document to report on")
	}
	threads := parallel.Threads(opts.Threads)
	if err := Encode(ctx, model, docs, threads, nil); err != nil {
		return nil, err
	}
	s := &Study{Info: model.Info()}
	opts.Each = func(r classifier.Decision, exact bool) {
		s.Answers = append(s.Answers, Answer{cmp.Or(r.Label, "nothing"), r.Confidence, slices.Contains(r.Document.Labels, r.Label), r.Answer, exact})
	}
	var err error
	s.Metrics, err = model.Evaluate(ctx, corpora.Slice(docs), opts)
	if err != nil {
		return nil, err
	}
	s.Interval = metrics.Wilson(s.Metrics.Accuracy, s.Metrics.Documents)
	if s.Classes, err = s.classes(ctx, model, docs, threads); err != nil {
		return nil, err
	}
	s.Notes, s.Mistakes = s.caveats(), mistakes(docs, s.Answers)
	if s.Map, err = s.drawMap(ctx, model, docs, threads); ctx.Err() != nil {
		return nil, ctx.Err()
	} else if err != nil {
		s.Notes = append(s.Notes, fmt.Sprintf("There is no map of the documents: %s.", flags.Message(err)))
	}
	return s, nil
}

// Learner names the model's learner with its settings.
func (s *Study) Learner() string {
	method := learner.Named(string(s.Info.Learner), string(s.Info.Loss))
	return method.Learner + method.Particulars(s.Info.C)
}

func (s *Study) caveats() []string {
	var notes []string
	if unseen := s.Metrics.Unseen; len(unseen) > 0 {
		notes = append(notes, "The model never saw these labels, so their documents count as wrong: "+output.Excerpt(strings.Join(unseen, ", "), 300))
	}
	notes = append(notes, evaluate.AbsentClasses(s.Metrics))
	if n := len(slices.DeleteFunc(slices.Clone(s.Answers), func(a Answer) bool { return a.Confidence > 0 })); n > 0 {
		notes = append(notes, fmt.Sprintf("The model had no evidence on %s. No answer counts as a wrong one.", output.Count(n, "document")))
	}
	if s.Info.MultiLabel {
		notes = append(notes, "Documents have several labels. Accuracy asks for exactly the right set; the confidence curves, the map and the mistakes are about the best label.")
	}
	return said(notes...)
}

func joined(labels []string) string {
	return cmp.Or(strings.Join(slices.Compact(slices.Sorted(slices.Values(labels))), ", "), "no label")
}

func mistakes(docs []corpora.Document, answers []Answer) []Mistake {
	var wrong []int
	for i, a := range answers {
		if !a.Right && a.Confidence > 0 {
			wrong = append(wrong, i)
		}
	}
	slices.SortStableFunc(wrong, func(i, j int) int { return cmp.Compare(answers[j].Confidence, answers[i].Confidence) })
	var out []Mistake
	for _, i := range wrong[:min(len(wrong), maxMistakes)] {
		out = append(out, Mistake{docs[i].ID, joined(docs[i].Labels), answers[i].Label, output.Excerpt(docs[i].Text, 280), answers[i].Confidence})
	}
	return out
}

// sample returns the indices of at most n documents. Classes take turns, so
// small ones show too, and each one's documents are spread over its whole range.
func sample(docs []corpora.Document, n int) []int {
	byClass := map[string][]int{}
	var order []string
	for i, doc := range docs {
		class := firstLabel(doc)
		if byClass[class] == nil {
			order = append(order, class)
		}
		byClass[class] = append(byClass[class], i)
	}
	slices.SortStableFunc(order, func(a, b string) int { return cmp.Compare(len(byClass[a]), len(byClass[b])) })
	var picked []int
	for k, class := range order {
		members := byClass[class]
		take := min(len(members), (n-len(picked))/(len(order)-k))
		for i := range take {
			picked = append(picked, members[i*len(members)/take])
		}
	}
	slices.Sort(picked)
	return picked
}

func firstLabel(doc corpora.Document) string { return joined(doc.Labels[:min(len(doc.Labels), 1)]) }
