package classifier

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"sync"

	"github.com/doccls/doccls/internal/gram"
	"github.com/doccls/doccls/sparsekernel"
)

// An Online is an averaged kernel perceptron that learns one input at a time,
// each class against the rest, over K + 1. Classes may appear at any time. It
// stores the inputs on which it erred, and each call compares with all of them.
// It is safe for concurrent use.
type Online[T any] struct {
	kernel sparsekernel.Kernel[T]
	budget int

	mu     sync.RWMutex
	labels []string  // in order of appearance
	steps  []float64 // by class: the inputs seen since it appeared
	stored []storedInput[T]
}

type storedInput[T any] struct {
	item    gram.Item[T]
	updates []onlineUpdate
}

// An onlineUpdate added sign × the input to a class's weights, after so many of its steps.
type onlineUpdate struct {
	class       int
	sign, after float64
}

// NewOnline returns a perceptron that knows nothing yet. It stores at most
// budget inputs, and forgets the oldest to make room; 0 is no limit.
//
// For documents, take k from [sparsekernel.Expression.Kernel], which refuses an
// expression that would first have to be fitted to them.
func NewOnline[T any](k sparsekernel.Kernel[T], budget int) (*Online[T], error) {
	switch {
	case k == nil:
		return nil, gram.ErrNoKernel
	case budget < 0:
		return nil, fmt.Errorf("the budget is %d; it cannot be negative", budget)
	}
	return &Online[T]{kernel: k, budget: budget}, nil
}

// Learn takes one step, and reports whether it was a mistake: whether any
// class's current score for x had the wrong sign or was 0. After an error
// nothing has changed. A stored x must not be changed later.
func (o *Online[T]) Learn(x T, label string) (mistake bool, err error) {
	item, err := gram.Prepare(context.Background(), o.kernel, x)
	if err != nil {
		return false, err
	}
	o.mu.Lock()
	defer o.mu.Unlock()
	scores, err := o.scores(item, func(u onlineUpdate) float64 { return u.sign })
	if err != nil {
		return false, err
	}
	if !slices.Contains(o.labels, label) {
		o.labels, o.steps, scores = append(o.labels, label), append(o.steps, 0), append(scores, 0)
	}
	var updates []onlineUpdate
	for class, score := range scores {
		sign := -1.0
		if o.labels[class] == label {
			sign = 1
		}
		if sign*score <= 0 {
			updates = append(updates, onlineUpdate{class, sign, o.steps[class]})
		}
		o.steps[class]++
	}
	if updates == nil {
		return false, nil
	}
	if o.budget > 0 && len(o.stored) == o.budget {
		o.stored = slices.Delete(o.stored, 0, 1)
	}
	o.stored = append(o.stored, storedInput[T]{item, updates})
	return true, nil
}

// Predict returns the class with the greatest score under the mean of the
// weights after each step, and that score. It fails until something is learned.
func (o *Online[T]) Predict(x T) (label string, score float64, err error) {
	item, err := gram.Prepare(context.Background(), o.kernel, x)
	if err != nil {
		return "", 0, err
	}
	o.mu.RLock()
	defer o.mu.RUnlock()
	if len(o.labels) == 0 {
		return "", 0, errors.New("the perceptron has learned nothing yet")
	}
	scores, err := o.scores(item, func(u onlineUpdate) float64 { return u.sign * (1 - u.after/o.steps[u.class]) })
	if err != nil {
		return "", 0, err
	}
	return greatest(o.labels, scores)
}

// Stored returns the number of inputs that it keeps.
func (o *Online[T]) Stored() int {
	o.mu.RLock()
	defer o.mu.RUnlock()
	return len(o.stored)
}

func (o *Online[T]) scores(item gram.Item[T], coefficient func(onlineUpdate) float64) ([]float64, error) {
	// An input that cannot be compared must fail now, not spoil every later call.
	if _, err := gram.Compare(context.Background(), o.kernel, item, item); err != nil {
		return nil, err
	}
	scores := make([]float64, len(o.labels))
	for _, s := range o.stored {
		k, err := gram.Compare(context.Background(), o.kernel, s.item, item)
		if err != nil {
			return nil, err
		}
		for _, u := range s.updates {
			scores[u.class] += float64(coefficient(u) * (k + 1))
		}
	}
	return scores, nil
}
