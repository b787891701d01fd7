package train

import (
	"fmt"
	"math"
	"math/rand/v2"
	"reflect"
	"slices"
	"strings"
	"testing"

	"github.com/doccls/doccls/internal/dev/testenv"
	"github.com/doccls/doccls/internal/train/calibrate"
	"github.com/doccls/doccls/internal/train/plan"
)

// longTexts makes texts of two classes. Each holds both classes' words, and repeats
// its own; or, without subjects, holds its own once and repeats others at random.
func longTexts(subjects bool) (texts []string) {
	random := rand.New(rand.NewPCG(1, 2))
	for i := range 200 {
		var words []string
		for range 50 {
			words = append(words, fmt.Sprint("word", random.IntN(3000)))
		}
		for _, mark := range random.Perm(40)[:8] {
			own, other := fmt.Sprint("mark", i%2*40+mark), fmt.Sprint("mark", (1-i%2)*40+mark)
			words = append(words, own)
			if subjects {
				words = append(words, other, own, own, own)
			}
		}
		for !subjects && len(words) < 130 {
			words = append(words, slices.Repeat([]string{fmt.Sprint("mark", 100+random.IntN(200))}, 9)...)
		}
		random.Shuffle(len(words), func(a, b int) { words[a], words[b] = words[b], words[a] })
		texts = append(texts, strings.Join(words, " "))
	}
	return texts
}

func TestTheChoiceTellsRepeatsFromPresence(t *testing.T) {
	for _, subjects := range []bool{true, false} {
		d := dataset(t, longTexts(subjects), 2)
		p, err := d.Choose(t.Context(), plan.Recipe{}, d.All())
		if err != nil {
			t.Fatal(err)
		}
		if strings.Contains(p.Kernel.String(), "tf=binary") == subjects {
			t.Errorf("subjects %v: chose %s", subjects, p.Kernel)
		}
	}
}

func TestASampleEndsASearchOnlyForTheUsualRecipe(t *testing.T) {
	for _, subjects := range []bool{true, false} {
		d, shape := dataset(t, longTexts(subjects), 2), plan.Shape{Documents: 10_000, Classes: 2, Bytes: 10 << 20}
		search := plan.Recipe{}.Search(shape)
		search.Screen = 100
		kernels, err := d.screen(t.Context(), search, d.All(), func(c plan.Candidate) (plan.Plan, error) { return plan.Recipe{}.Plan(c, shape) })
		if err != nil || (kernels == 0) != subjects {
			t.Errorf("subjects %v: %d kernels settled it, %v", subjects, kernels, err)
		}
	}
}

func TestPresenceDerivedFromCountsEqualsItsOwnExtraction(t *testing.T) {
	var scores [2][]calibrate.Row
	for i, kernels := range [][]string{{"norm(words(1..2, tf=binary))"}, {"norm(words(1..2, tf=log))", "norm(words(1..2, tf=binary))"}} {
		d := dataset(t, testenv.Texts(1, 60, 3), 3)
		for _, kernel := range kernels {
			p, err := plan.Recipe{Kernel: kernel}.Resolve(plan.Shape{})
			if err != nil {
				t.Fatal(err)
			}
			trials, err := d.Try(t.Context(), p, d.HoldOut(d.All(), 0.3, 1))
			if err != nil {
				t.Fatal(err)
			}
			scores[i] = trials[0].Rows
		}
	}
	if !reflect.DeepEqual(scores[0], scores[1]) {
		t.Errorf("got %v, want %v", scores[1], scores[0])
	}
}

func TestARoundTakesTheFirstRivalWithinItsMargin(t *testing.T) {
	for _, c := range []struct {
		losses [3]float64
		noise  float64
		winner int
	}{
		{[3]float64{1, 0.99, 0.985}, 0, 0},
		{[3]float64{1, 0.91, 0.9}, 0, 1},
		{[3]float64{1, 0.95, 0.9}, 0, 2},
		{[3]float64{1, 0.95, 0.9}, 0.1, 0},
		{[3]float64{math.Inf(1), math.Inf(1), math.Inf(1)}, 0, 0},
		{[3]float64{1, math.NaN(), 0.5}, 0, 1},
	} {
		rivals, entries := []plan.Candidate{{C: 1}, {C: 2}, {C: 3}}, map[plan.Candidate]entry{}
		for i, rival := range rivals {
			entries[rival] = entry{loss: c.losses[i], noise: c.noise}
		}
		held := contest{data: dataset(t, []string{"a", "b"}, 2), entries: entries, planOf: func(plan.Candidate) (plan.Plan, error) { return plan.Plan{}, nil }}
		round := plan.Round{Margin: 0.02, Rivals: func(plan.Candidate) []plan.Candidate { return rivals }}
		if got, err := held.hold(t.Context(), round, rivals[1]); err != nil || got != rivals[c.winner] {
			t.Errorf("%+v: got %v, %v", c, got, err)
		}
	}
}
