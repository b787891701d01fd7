package learner

import (
	"testing"

	"github.com/doccls/doccls/internal/model"
)

func TestEveryStoredNumberHasACompleteMethod(t *testing.T) {
	for number, m := range All() {
		if m == nil {
			t.Fatalf("number %d has no method", number)
		}
		if m.Title == "" || m.SolveRows == nil || m.RowState == nil || m.OnShards() && !m.OnWeights() {
			t.Errorf("number %d is incomplete: %+v", number, m)
		}
		if found := Named(m.Learner, m.Loss).Number(); found != model.Learner(number) {
			t.Errorf("the names of number %d lead to %d", number, found)
		}
	}
}

func TestNamesLeadToTheNumbersThatFilesStore(t *testing.T) {
	for _, c := range []struct {
		learner, loss string
		want          model.Learner
	}{
		{"", "", 0}, {"svm", "squared-hinge", 0}, {"", "hinge", 1}, {"perceptron", "", 2}, {"perceptron", "hinge", 2},
	} {
		m, err := Find(c.learner, c.loss)
		if err != nil || m.Number() != c.want {
			t.Errorf("%+v: got %d, %v", c, m.Number(), err)
		}
	}
	for _, names := range [][2]string{{"forest", ""}, {"", "zero-one"}, {"perceptron", "zero-one"}} {
		if _, err := Find(names[0], names[1]); err == nil {
			t.Errorf("%q is accepted", names)
		}
	}
}
