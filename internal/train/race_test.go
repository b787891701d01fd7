package train

import (
	"fmt"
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

func TestTheRaceTellsRepeatsFromPresence(t *testing.T) {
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
