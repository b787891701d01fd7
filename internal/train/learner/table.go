package learner

import (
	"fmt"
	"slices"
	"strings"

	"github.com/doccls/doccls/internal/model"
)

// table holds each method under its stored number. The first is the default,
// and a learner's first method has its default loss.
var table = [model.Learners]*Method{
	model.SquaredHinge: &squaredHinge,
	model.Hinge:        &hinge,
	model.Perceptron:   &perceptron,
	model.Ridge:        &ridge,
}

// All returns the methods, in the order of their numbers.
func All() []*Method { return slices.Clone(table[:]) }

// Of returns the method with a stored number.
func Of(number model.Learner) *Method { return table[number] }

// Default returns the method that is used unless another is named.
func Default() *Method { return table[0] }

// Number returns what stands for the method in a model file.
func (m *Method) Number() model.Learner { return model.Learner(slices.Index(table[:], m)) }

// Find returns the method of a learner and a loss. "" is the default of either,
// and a learner that has no loss ignores one. With an error, it returns the
// default method.
func Find(learner, loss string) (*Method, error) {
	if learner == "" {
		learner = Default().Learner
	}
	if !slices.Contains(Names(), learner) {
		return Default(), fmt.Errorf("unknown learner %q: use %s", learner, OneOf(Names()))
	}
	if loss != "" && !slices.Contains(Losses(), loss) {
		return Default(), fmt.Errorf("unknown loss %q: use %s", loss, OneOf(Losses()))
	}
	for _, m := range table {
		if m.Learner == learner && (loss == "" || m.Loss == "" || m.Loss == loss) {
			return m, nil
		}
	}
	return Default(), fmt.Errorf("the learner %s has no %s loss", learner, loss)
}

// Named is [Find] for names that have been checked.
func Named(learner, loss string) *Method {
	m, _ := Find(learner, loss)
	return m
}

// HasDefaultLoss reports whether naming its learner alone chooses the method.
func (m *Method) HasDefaultLoss() bool { return m == Named(m.Learner, "") }

// Names returns the names of the learners, the default first.
func Names() []string { return names(func(m *Method) string { return m.Learner }) }

// Losses returns the names of the losses, the default first.
func Losses() []string { return names(func(m *Method) string { return m.Loss }) }

func names(of func(*Method) string) (distinct []string) {
	for _, m := range table {
		name := of(m)
		if name != "" && !slices.Contains(distinct, name) {
			distinct = append(distinct, name)
		}
	}
	return distinct
}

// OneOf words a choice among two or more names, as in "a, b or c".
func OneOf(names []string) string {
	last := len(names) - 1
	return strings.Join(names[:last], ", ") + " or " + names[last]
}
