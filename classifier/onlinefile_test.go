package classifier_test

import (
	"bytes"
	"errors"
	"os"
	"path/filepath"
	"testing"

	"pgregory.net/rapid"

	"github.com/doccls/doccls/classifier"
	"github.com/doccls/doccls/sparsekernel"
)

func TestAResumedOnlineGoesOnAsOneThatNeverStopped(t *testing.T) {
	kernel := sparsekernel.Gaussian(sparsekernel.Linear(), 1)
	rapid.Check(t, func(t *rapid.T) {
		budget := rapid.IntRange(0, 5).Draw(t, "budget")
		steady, _ := classifier.NewOnline(kernel, budget)
		resumed, _ := classifier.NewOnline(kernel, budget)
		for range rapid.IntRange(1, 20).Draw(t, "steps") {
			var file bytes.Buffer
			_, err := resumed.WriteTo(&file)
			if err == nil {
				resumed, err = classifier.ResumeOnline(kernel, &file)
			}
			x, label := []float64{rapid.Float64Range(-3, 3).Draw(t, "x")}, rapid.SampledFrom([]string{"a", "b", "c"}).Draw(t, "label")
			if err != nil || failure(steady.Learn(x, label)) != nil || failure(resumed.Learn(x, label)) != nil {
				t.Fatal("a step failed:", err)
			}
			want, wantScore, _ := steady.Predict([]float64{0.5})
			if got, score, _ := resumed.Predict([]float64{0.5}); got != want || score != wantScore {
				t.Fatalf("got %s by %v, want %s by %v", got, score, want, wantScore)
			}
		}
	})
}

// The file holds a linear perceptron that learned 2 as "up" and then -1 as "down".
func TestASavedOnlineOfVersion1OpensOrIsRefusedByName(t *testing.T) {
	file, err := os.ReadFile("testdata/online-1")
	if err != nil {
		t.Fatal(err)
	}
	online, err := classifier.ResumeOnline(sparsekernel.Linear(), bytes.NewReader(file))
	if err != nil {
		t.Fatal(err)
	}
	// "up" has the weights 2x + 1 after both steps.
	if label, score, _ := online.Predict([]float64{3}); label != "up" || score != 7 {
		t.Errorf("got %s by %v", label, score)
	}
	for i, c := range []struct{ got, want error }{
		{failure(classifier.ResumeOnline(sparsekernel.Gaussian(sparsekernel.Linear(), 1), bytes.NewReader(file))), classifier.ErrOtherKernel},
		{failure(classifier.ResumeOnline(sparsekernel.Linear(), bytes.NewReader(file[:len(file)-1]))), classifier.ErrDamaged},
		{failure(classifier.ResumeOnline(sparsekernel.Linear(), bytes.NewReader(file[1:]))), classifier.ErrNotModel},
	} {
		if !errors.Is(c.got, c.want) {
			t.Errorf("case %d: got %v, want %v", i, c.got, c.want)
		}
	}
}

func TestAZeroOnlineGivesErrorsAndLeavesASavedOneWhole(t *testing.T) {
	path := filepath.Join(t.TempDir(), "online")
	good, _ := classifier.NewOnline(sparsekernel.Linear(), 0)
	if err := good.Save(path); err != nil {
		t.Fatal(err)
	}
	var online classifier.Online[string]
	if failure(online.Learn("a", "b")) == nil || online.Save(path) == nil {
		t.Error("no error")
	}
	file, _ := os.ReadFile(path)
	if _, err := classifier.ResumeOnline(sparsekernel.Linear(), bytes.NewReader(file)); err != nil {
		t.Error(err)
	}
}
