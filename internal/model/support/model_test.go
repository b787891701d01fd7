package support_test

import (
	"errors"
	"math"
	"reflect"
	"slices"
	"testing"

	"github.com/doccls/doccls/corpora"
	"github.com/doccls/doccls/internal/kernel/expr"
	"github.com/doccls/doccls/internal/kernel/fitted"
	"github.com/doccls/doccls/internal/model"
	"github.com/doccls/doccls/internal/model/support"
)

func must[T any](v T, err error) T {
	if err != nil {
		panic(err)
	}
	return v
}

var (
	squared  = must(expr.Parse("words(1)^2"))
	machines = []support.Machine{
		{Support: []int32{0, 1, 2}, Coefficients: []float64{2, -1, 7}, Bias: 0.5},
		{Support: []int32{1}, Coefficients: []float64{3}, Bias: -1},
	}
	// Its kernel values with the support vectors are 3², 2² and 0.
	query = corpora.Document{Text: "cat cat sat"}
)

func newModel(t *testing.T, machines []support.Machine) *support.Model {
	k := must(fitted.New(squared, fitted.Limits{}))
	points := must(k.Points(t.Context(), []corpora.Document{{Text: "cat sat"}, {Text: "cat ran"}, {Text: "dog"}}, 1))
	return support.NewModel(machines, must(k.Collect(t.Context(), points, 1)), []string{"a", "b", "c"})
}

func TestScoresAreTheBiasPlusWeightedKernelValues(t *testing.T) {
	built := newModel(t, machines)
	for _, m := range []*support.Model{built, must(support.Decode(built.Bytes(), squared, 2))} {
		scores := make([]float64, 2)
		must(m.Score(t.Context(), query, scores))
		if want := []float64{0.5 + 2*9 - 4, -1 + 3*4}; !slices.Equal(scores, want) {
			t.Errorf("got %v, want %v", scores, want)
		}
		_, explain, err := m.Explain(t.Context(), query, scores)
		e := must(must(explain, err)(0, math.MaxInt))
		want := []model.Contribution{{Text: "a", SupportVector: true, Value: 18}, {Text: "b", SupportVector: true, Value: -4}}
		if e.Bias != 0.5 || !reflect.DeepEqual(e.Contributions, want) {
			t.Errorf("the explanation is %+v", e)
		}
	}
}

func TestEvidenceSaysWhetherAnyFeatureIsShared(t *testing.T) {
	m := newModel(t, machines)
	for text, want := range map[string]model.Evidence{"a dog": model.Known, "a bird": model.Unknown, " ": model.Empty} {
		if got := must(m.Score(t.Context(), corpora.Document{Text: text}, make([]float64, 2))).Evidence; got != want {
			t.Errorf("%q: got %v, want %v", text, got, want)
		}
	}
}

func TestAScoreThatOverflowsIsAnError(t *testing.T) {
	m := newModel(t, []support.Machine{{Support: []int32{0}, Coefficients: []float64{math.MaxFloat64}}})
	_, err := m.Score(t.Context(), query, make([]float64, 1))
	if !errors.Is(err, fitted.ErrNotFinite) {
		t.Errorf("got %v", err)
	}
}

func TestDamagedBytesAreRefused(t *testing.T) {
	whole := newModel(t, machines).Bytes()
	damaged := [][]byte{
		append(slices.Clone(whole), make([]byte, 8)...),
		newModel(t, []support.Machine{machines[0], {Support: []int32{3}, Coefficients: []float64{1}}}).Bytes(),
		newModel(t, []support.Machine{machines[0], {Support: []int32{0}}}).Bytes(),
	}
	for n := range whole {
		damaged = append(damaged, whole[:n])
	}
	for i, b := range damaged {
		if _, err := support.Decode(b, squared, 2); err == nil {
			t.Errorf("case %d was accepted", i)
		}
	}
}
