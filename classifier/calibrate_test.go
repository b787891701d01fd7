package classifier_test

import (
	"bytes"
	"context"
	"fmt"
	"log"
	"math"
	"math/rand/v2"
	"path/filepath"
	"slices"
	"testing"

	"github.com/doccls/doccls/classifier"
	"github.com/doccls/doccls/corpora"
)

// lopsided returns documents of which one in 25 is rare. Its words are only a little different.
func lopsided(seed uint64, n int) (docs []corpora.Document) {
	random := rand.New(rand.NewPCG(seed, 3))
	for i := range n {
		doc := corpora.Document{Labels: []string{"usual"}}
		for range 20 {
			word := random.IntN(400)
			if i%25 == 0 && random.IntN(4) == 0 {
				word = random.IntN(40)
			}
			doc.Text += fmt.Sprint(" w", word)
		}
		if i%25 == 0 {
			doc.Labels[0] = "rare"
		}
		docs = append(docs, doc)
	}
	return docs
}

func TestBalancingFindsARareClassAndIsSuggestedForIt(t *testing.T) {
	docs, test, opts := lopsided(1, 1500), lopsided(2, 2500), classifier.Options{Kernel: "norm(words(1))", C: 0.3}
	plain := mustTrain(t, docs, opts)
	opts.Balanced = true
	balanced := mustTrain(t, docs, opts)
	recalibrated, err := plain.Calibrate(t.Context(), corpora.Slice(lopsided(3, 1500)), classifier.Options{Balanced: true})
	if err != nil {
		t.Fatal(err)
	}
	before := evaluate(t, plain, test).MacroF1
	if o := plain.Info().HeldOut; o.Baseline != 0.96 || o.Largest != "usual" || o.BalancedF1 < before+0.1 {
		t.Errorf("macro-F1 is %v, and the outlook %+v", before, o)
	}
	for _, m := range []*classifier.Model{balanced, recalibrated} {
		got, o := evaluate(t, m, test).MacroF1, m.Info().HeldOut
		if got < before+0.1 || math.Abs(o.MacroF1-got) > 0.07 || o.BalancedF1 != 0 || !m.Info().Balanced {
			t.Errorf("macro-F1 went from %v to %v, with the outlook %+v", before, got, o)
		}
	}
	opts.Threads = 3
	if !bytes.Equal(bytesOf(t, mustTrain(t, docs, opts)), bytesOf(t, balanced)) {
		t.Error("the threads changed a balanced model")
	}
}

func TestEqualTextsWithOtherLabelsGetNoConfidence(t *testing.T) {
	const text = "please look into this matter today"
	for _, others := range []int{0, 300} {
		for _, copies := range []int{6, 100} {
			for seed, kernel := range []string{"", "", "norm(words(1..2))"} {
				docs := synthetic(1, others, 2, false)
				for i := range copies {
					docs = append(docs, corpora.Document{Text: text, Labels: []string{fmt.Sprint("class", i%2)}})
				}
				got := mustTrain(t, docs, classifier.Options{Kernel: kernel, Seed: uint64(seed)}).Classify(text)
				if got.Confidence < 0.5 || got.Confidence > 0.6 {
					t.Errorf("%d copies among %d others, kernel %q: got %+v", copies, others, kernel, got)
				}
			}
		}
	}
}

func TestCalibrationFollowsRecentDocumentsAndKeepsTheScores(t *testing.T) {
	for _, k := range kinds {
		old, recent := mustTrain(t, synthetic(1, 10*k.classes, k.classes, k.multi), k.opts), synthetic(2, 30*k.classes, k.classes, k.multi)
		for i := 0; i+1 < len(recent); i += 5 { // two labels in five are wrong
			recent[i].Labels, recent[i+1].Labels = recent[i+1].Labels, recent[i].Labels
		}
		m, err := old.Calibrate(t.Context(), corpora.Slice(recent), classifier.Options{})
		if err != nil {
			t.Fatal(k.name, err)
		}
		before := decide(t, old, recent[0]).Top
		after := decide(t, m, recent[0]).Top
		for _, c := range before {
			if !slices.ContainsFunc(after, func(a classifier.Candidate) bool { return a.Label == c.Label && a.Score == c.Score }) {
				t.Errorf("%s: the scores went from %v to %v", k.name, before, after)
			}
		}
		was, is := evaluate(t, old, recent), evaluate(t, m, recent)
		if is.ECE >= was.ECE || math.Abs(m.Info().HeldOut.Accuracy-is.Accuracy) > 1e-9 {
			t.Errorf("%s: ECE went from %v to %v; %+v for an accuracy of %v", k.name, was.ECE, is.ECE, m.Info().HeldOut, is.Accuracy)
		}
	}
}

// The answers are those that the release which wrote the file gave.
func TestAStoredBalancedModelKeepsItsOffsets(t *testing.T) {
	m, err := classifier.LoadFile(filepath.Join("testdata", "balanced1", "offsets.model"))
	if err != nil {
		t.Fatal(err)
	}
	for text, want := range map[string]classifier.Answer{
		"parcel late":           {Label: "rare", Confidence: 0.999996221164424},
		"parcel was late again": {Label: "usual", Confidence: 0.998429591742923},
	} {
		if got := m.Classify(text); got.Label != want.Label || math.Abs(got.Confidence-want.Confidence) > 1e-6 {
			t.Errorf("%q: got %+v, want %+v", text, got, want)
		}
	}
}

func ExampleModel_Calibrate() {
	train, recent := corpora.Demo()
	model, err := classifier.Train(context.Background(), train, classifier.Options{})
	if err != nil {
		log.Fatal(err)
	}
	model, err = model.Calibrate(context.Background(), recent, classifier.Options{})
	if err != nil {
		log.Fatal(err)
	}
	outlook := model.Info().HeldOut
	fmt.Println("beats the largest class:", outlook.Accuracy > outlook.Baseline)
	// Output: beats the largest class: true
}
