package train

import (
	"bytes"
	"context"
	"fmt"
	"math"
	"slices"
	"testing"

	"pgregory.net/rapid"

	"github.com/doccls/doccls/corpora"
	"github.com/doccls/doccls/internal/dev/testenv"
	"github.com/doccls/doccls/internal/model/modelfile"
	"github.com/doccls/doccls/internal/train/plan"
)

func dataset(t interface{ Fatal(...any) }, texts []string, classes int) *Dataset {
	docs := make([]corpora.Document, len(texts))
	for i, text := range texts {
		docs[i] = corpora.Document{Text: text, Labels: []string{fmt.Sprint(i % classes)}}
	}
	d, err := NewDataset(docs, 2)
	if err != nil {
		t.Fatal(err)
	}
	return d
}

func TestSplitsCoverAllOnceAndKeepCopiesTogether(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		texts := rapid.SliceOfN(rapid.StringMatching("[a-f]{2}"), 3, 60).Draw(t, "texts")
		d, k, seed := dataset(t, texts, 3), rapid.IntRange(2, 5).Draw(t, "k"), rapid.Uint64().Draw(t, "seed")
		s := d.HoldOut(d.All(), 0.3, seed)
		for _, parts := range [][][]int{d.Folds(d.All(), k, seed), d.runs(d.All(), k), {s.Train, s.Test}} {
			if !slices.Equal(slices.Sorted(slices.Values(slices.Concat(parts...))), d.All()) {
				t.Fatalf("%v is no partition", parts)
			}
			side := make(map[string]int)
			for p, part := range parts {
				for _, doc := range part {
					if other, ok := side[texts[doc]]; ok && other != p {
						t.Fatalf("%q is in parts %d and %d", texts[doc], other, p)
					}
					side[texts[doc]] = p
				}
			}
		}
	})
}

func TestFoldsAreStratified(t *testing.T) {
	d := dataset(t, testenv.Texts(1, 200, 4), 4)
	for _, fold := range d.Folds(d.All(), 5, 7) {
		if got := d.Counts(fold); !slices.Equal(got, []int{10, 10, 10, 10}) {
			t.Errorf("a fold has %v of each class", got)
		}
	}
}

func TestFitsSideBySideGiveTheModelOfFitsInTurn(t *testing.T) {
	var want []byte
	for _, threads := range []int{1, 2, 5} {
		d, reached := dataset(t, testenv.Texts(1, mostHeld+100, 10), 10), 0.0
		job := Job{Recipe: plan.Recipe{Kernel: "norm(words(1, idf=1, contrast=1))", Threads: threads}, Progress: func(stage string, done, total int) {
			if share := float64(done) / float64(total); stage == "training" {
				if share < reached {
					t.Errorf("progress falls from %v to %v", reached, share)
				}
				reached = share
			}
		}}
		p, _ := job.Resolve(d.census.Shape())
		if x, err := d.extract(t.Context(), choice{Plan: p}, true); err != nil || x.abreast() != (threads > 1) {
			t.Fatalf("%d threads: the fits do not run as they should: %v", threads, err)
		}
		result, err := job.run(t.Context(), d)
		if err != nil {
			t.Fatal(err)
		}
		got := modelfile.Encode(result.Model)
		if threads > 1 && !bytes.Equal(got, want) || reached != 1 {
			t.Errorf("%d threads: another model, or progress ends at %v", threads, reached)
		}
		want = got
	}
}

// Trials score extracted rows with the solver's weights. Their plain twin makes
// a model, which reads the documents again.
func TestTrialsInPlaceScoreAsTheirModelsDo(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		classes, seed := rapid.IntRange(2, 4).Draw(t, "classes"), rapid.Uint64().Draw(t, "seed")
		d := dataset(t, testenv.Texts(seed, 40, classes), classes)
		p, err := plan.Recipe{Kernel: "norm(words(1..2, tf=log, idf=1, contrast=0.5))", Seed: seed}.Resolve(plan.Shape{})
		if err != nil {
			t.Fatal(err)
		}
		s := d.HoldOut(d.All(), 0.3, seed)
		fast, err := d.tryInPlace(context.Background(), p, s)
		if err != nil {
			t.Fatal(err)
		}
		plain, err := d.tryModels(context.Background(), p, s)
		if err != nil {
			t.Fatal(err)
		}
		answers, err := d.Recognise(context.Background(), p, fast[0], s)
		if err != nil || !slices.Equal(answers.Shares, plain[0].Shares) {
			t.Fatalf("the known shares are %v, want %v: %v", answers.Shares, plain[0].Shares, err)
		}
		for doc, row := range plain[0].Rows {
			if !slices.EqualFunc(row.Scores, fast[0].Rows[doc].Scores, func(a, b float64) bool { return math.Abs(a-b) < 1e-4 }) {
				t.Fatalf("document %d scores %v, want %v", doc, fast[0].Rows[doc].Scores, row.Scores)
			}
		}
	})
}
