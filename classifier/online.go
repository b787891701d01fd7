package classifier

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"sync"

	"github.com/doccls/doccls/internal/kernel/fitted"
	"github.com/doccls/doccls/internal/train/learner"
	"github.com/doccls/doccls/sparsekernel"
)

// An Online is an averaged kernel perceptron that learns one input at a time,
// each class against the rest, over K + 1. Classes may appear at any time. It
// stores the inputs on which it erred, and each call compares with all of them.
// It is safe for concurrent use.
type Online[T any] struct {
	kernel fitted.Over[T]
	budget int
	made   bool // by NewOnline

	mu      sync.RWMutex
	steps   float64
	edge    float64  // the step after the last input forgotten, or 0
	labels  []string // in order of appearance
	classes []onlineClass
	stored  []storedInput[T] // oldest first
}

type onlineClass struct {
	// start is the step at which it appeared.
	start float64
	// bias is what forgotten inputs added to the constant feature.
	bias float64
	// Forgetting shifts all of the mean's scores by the lost inputs' general
	// likeness to any input. offset makes up for it, learning from the mean's
	// own mistakes in steps of offsetRate × K(x,x).
	offset float64
}

const offsetRate = 0.05

type storedInput[T any] struct {
	x       T
	point   *fitted.Point
	step    float64
	updates []onlineUpdate
}

// An onlineUpdate is an input's coefficient in one class's weights.
type onlineUpdate struct {
	class int
	learner.Averaged
}

// NewOnline returns a perceptron that knows nothing yet. It stores at most
// budget inputs, or any number if that is 0. To make room it forgets the oldest,
// so it follows data that drifts.
//
// For documents, take k from [sparsekernel.Expression.Kernel], which refuses an
// expression that would first have to be fitted to them.
func NewOnline[T any](k sparsekernel.Kernel[T], budget int) (*Online[T], error) {
	switch {
	case k == nil:
		return nil, fitted.ErrNoKernel
	case budget < 0:
		return nil, fmt.Errorf("the budget is %d; it cannot be negative", budget)
	}
	return &Online[T]{kernel: fitted.Compile(k), budget: budget, made: true}, nil
}

var errEmptyOnline = errors.New("the perceptron has no kernel; make one with NewOnline")

func (o *Online[T]) point(x T) (*fitted.Point, error) {
	if !o.made {
		return nil, errEmptyOnline
	}
	return o.kernel.Point(context.Background(), x)
}

// Learn takes one step, and reports whether it was a mistake: whether any
// class's current score for x had the wrong sign or was 0. After an error
// nothing has changed. A stored x must not be changed later.
func (o *Online[T]) Learn(x T, label string) (mistake bool, err error) {
	point, err := o.point(x)
	if err != nil {
		return false, err
	}
	o.mu.Lock()
	defer o.mu.Unlock()
	now, mean, self, err := o.scores(point)
	if err != nil {
		return false, err
	}
	if !slices.Contains(o.labels, label) {
		o.labels, o.classes = append(o.labels, label), append(o.classes, onlineClass{start: o.steps})
		now, mean = append(now, 0), append(mean, 0)
	}
	var updates []onlineUpdate
	for class, score := range now {
		sign := -1.0
		if o.labels[class] == label {
			sign = 1
		}
		if learner.Mistaken(sign, score) {
			u := onlineUpdate{class: class}
			u.Update(sign, o.steps)
			updates = append(updates, u)
		}
		if o.edge > 0 && learner.Mistaken(sign, mean[class]) {
			o.classes[class].offset += float64(sign * offsetRate * self)
		}
	}
	if updates != nil {
		if o.budget > 0 && len(o.stored) == o.budget {
			o.forgetOldest()
		}
		o.stored = append(o.stored, storedInput[T]{x, point, o.steps, updates})
	}
	o.steps++
	return updates != nil, nil
}

// forgetOldest drops an input, and the steps up to it from the mean. Its share
// of the bias stays: that costs no room, and the later updates balance it.
func (o *Online[T]) forgetOldest() {
	oldest := o.stored[0]
	for _, u := range oldest.updates {
		o.classes[u.class].bias += u.Now
	}
	o.edge = oldest.step + 1
	o.stored = slices.Delete(o.stored, 0, 1)
}

// Predict returns the class with the greatest score under the mean of the
// weights after each step, and that score. It fails until something is learned.
func (o *Online[T]) Predict(x T) (label string, score float64, err error) {
	point, err := o.point(x)
	if err != nil {
		return "", 0, err
	}
	o.mu.RLock()
	defer o.mu.RUnlock()
	if len(o.labels) == 0 {
		return "", 0, errors.New("the perceptron has learned nothing yet")
	}
	_, scores, _, err := o.scores(point)
	if err != nil {
		return "", 0, err
	}
	return greatest(o.labels, scores)
}

// scores returns each class's score under its current weights and under their
// mean, and K(x,x).
func (o *Online[T]) scores(point *fitted.Point) (now, mean []float64, self float64, err error) {
	// An input that cannot be compared must fail here, not spoil every later call.
	self, err = o.kernel.Kernel().Pair(context.Background(), point, point)
	if err != nil {
		return nil, nil, 0, err
	}
	for _, class := range o.classes {
		now, mean = append(now, class.bias), append(mean, class.bias+class.offset)
	}
	for _, s := range o.stored {
		k, err := o.kernel.Kernel().Pair(context.Background(), s.point, point)
		if err != nil {
			return nil, nil, 0, err
		}
		for _, u := range s.updates {
			from := max(o.edge, o.classes[u.class].start)
			now[u.class] += float64(u.Now * (k + 1))
			mean[u.class] += float64(u.Mean(from, o.steps) * (k + 1))
		}
	}
	return now, mean, self, nil
}
