package dual

import (
	"context"
	"strconv"

	"github.com/doccls/doccls/internal/base/output"
	"github.com/doccls/doccls/internal/document"
	"github.com/doccls/doccls/internal/kernel/expr"
	"github.com/doccls/doccls/internal/kernel/fitted"
	"github.com/doccls/doccls/internal/model"
	"github.com/doccls/doccls/internal/model/support"
	"github.com/doccls/doccls/internal/train/problem"
)

// Fit trains the machines for the targets. The index and the cached rows
// together stay within s.Memory, and a request that cannot is refused first.
func Fit(ctx context.Context, kernel expr.Node, docs []document.Document, t problem.Targets, s problem.Settings) (*support.Model, []model.Outcome, error) {
	return FitEach(ctx, kernel, docs, t, s, []float64{s.C})
}

// FitEach is Fit with each of cs in place of s.C. The model has their machines one after another.
func FitEach(ctx context.Context, kernel expr.Node, docs []document.Document, t problem.Targets, s problem.Settings, cs []float64) (*support.Model, []model.Outcome, error) {
	limits := fitted.Limits{Threads: s.Threads, Memory: s.Memory, Steps: s.MaxSteps}.Resolved()
	gram, err := index(ctx, kernel, docs, t, s.Learner, limits)
	if err != nil {
		return nil, nil, err
	}
	s.Threads, s.Memory = limits.Threads, limits.Memory-gram.Size()-int64(Size(len(docs), t.Machines(), s.Learner))
	collection := gram.Collection
	machines, err := Train(ctx, gram, t, s, cs...)
	if err != nil {
		return nil, nil, err
	}

	kept := Gather(machines, len(docs))
	vectors := collection.Subset(kept, s.Budget > 0)
	var keys []string
	for _, i := range kept {
		key := docs[i].Key
		if key == "" {
			key = strconv.Itoa(i + 1)
		}
		keys = append(keys, key)
	}
	outcomes := make([]model.Outcome, len(machines))
	for i := range machines {
		outcomes[i] = machines[i].Outcome
	}
	return support.NewModel(machines, vectors, keys), outcomes, nil
}

// Check returns the error with which Fit would refuse the request, without
// starting on it.
func Check(ctx context.Context, kernel expr.Node, docs []document.Document, t problem.Targets, s problem.Settings) error {
	_, err := plan(ctx, kernel, docs, t, s.Learner, fitted.Limits{Threads: s.Threads, Memory: s.Memory, Steps: s.MaxSteps})
	return err
}

func plan(ctx context.Context, kernel expr.Node, docs []document.Document, t problem.Targets, learner model.Learner, limits fitted.Limits) (*fitted.Unfit, error) {
	unfit, err := fitted.Plan(ctx, kernel, docs, limits)
	if err != nil {
		return nil, err
	}
	e := unfit.Estimate()
	return unfit, limits.Afford("training on kernel rows of "+output.Count(len(docs), "document"),
		e.Bytes+Size(len(docs), t.Machines(), learner), e.Within(),
		"use fewer documents, or a sum of words(...) and chars(...) with the default loss, which trains in linear time, "+
			"as gapped(..., samples=50) does")
}

func index(ctx context.Context, kernel expr.Node, docs []document.Document, t problem.Targets, learner model.Learner, limits fitted.Limits) (*fitted.Gram, error) {
	unfit, err := plan(ctx, kernel, docs, t, learner, limits)
	if err != nil {
		return nil, err
	}
	k, finish, err := unfit.Fit(ctx, t.Of)
	if err != nil {
		return nil, err
	}
	points, err := finish()
	if err != nil {
		return nil, err
	}
	return k.Gram(ctx, points, limits.Threads)
}
