package classifier_test

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"log"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/doccls/doccls/classifier"
	"github.com/doccls/doccls/corpora"
	"github.com/doccls/doccls/internal/train/semi"
)

// topics returns documents of ten words from their class's hundred, and five
// from those of all. A few labelled ones show only some of the words.
func topics(seed uint64, n, classes int) (docs []corpora.Document) {
	random := rand.New(rand.NewPCG(seed, 0))
	word := func(class int) string {
		return fmt.Sprintf(" %x", rand.NewPCG(uint64(class), random.Uint64N(100)).Uint64()>>40)
	}
	for i := range n {
		doc := corpora.Document{Labels: []string{fmt.Sprint("class", i%classes)}}
		for range 5 {
			doc.Text += word(i%classes) + word(i%classes) + word(classes)
		}
		docs = append(docs, doc)
	}
	return docs
}

func ExampleTrain_unlabelled() {
	pile := corpora.Reader{Unlabelled: true}.Open("inbox/")
	model, err := classifier.Train(context.Background(), corpora.Open("few.csv"), classifier.Options{Unlabelled: pile})
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println("learned from", model.Info().Guessed, "guesses", model.Warnings())
}

func TestUnlabelledDocumentsTeachWhateverTheirLabelsOrderAndThreads(t *testing.T) {
	few, pile, test := topics(1, 18, 6), topics(2, 300, 6), topics(3, 300, 6)
	m := mustTrain(t, few, classifier.Options{Unlabelled: corpora.Slice(pile), Threads: 1})
	before, after := evaluate(t, mustTrain(t, few, classifier.Options{}), test), evaluate(t, m, test)
	if after.Accuracy < before.Accuracy+0.05 {
		t.Error("want a gain of 5 points")
	}
	if info := m.Info(); info.HeldOut.Documents != len(few) || !slices.Equal(info.Counts, []int{3, 3, 3, 3, 3, 3}) {
		t.Errorf("%d held out and the counts %v, want only true labels", info.HeldOut.Documents, info.Counts)
	}
	slices.Reverse(pile)
	for i := range pile {
		pile[i].Labels = []string{"wrong"}
	}
	again := mustTrain(t, few, classifier.Options{Unlabelled: corpora.Slice(slices.Concat(pile, few)), Threads: 3})
	if !bytes.Equal(bytesOf(t, m), bytesOf(t, again)) {
		t.Error("the models differ")
	}
}

func TestUnlabelledDocumentsThatCannotHelpLeaveThePlainModel(t *testing.T) {
	pile, arbitrary := topics(2, 100, 4), topics(1, 24, 4)
	for i := range arbitrary {
		arbitrary[i].Labels = []string{fmt.Sprint(i / 4 % 2)}
	}
	for name, c := range map[string]struct{ few, pile []corpora.Document }{
		"labels that follow no topic": {arbitrary, pile},
		"one label a class":           {topics(1, 4, 4), pile},
		"several labels":              {synthetic(1, 24, 3, true), pile},
		"nothing new":                 {pile, append(pile[:5:5], corpora.Document{Text: " "})},
		"nothing in common":           {[]corpora.Document{{Text: "a", Labels: []string{"a"}}, {Text: "b", Labels: []string{"b"}}}, []corpora.Document{{Text: "c"}}},
	} {
		m := mustTrain(t, c.few, classifier.Options{Unlabelled: corpora.Slice(c.pile)})
		same := bytes.Equal(bytesOf(t, m), bytesOf(t, mustTrain(t, c.few, classifier.Options{})))
		if !same || !errors.Is(errors.Join(m.Warnings()...), semi.ErrUnused) {
			t.Errorf("%s: the plain model %v, warnings %v", name, same, m.Warnings())
		}
	}
}

func TestUnlabelledDocumentsGoWithOtherOptions(t *testing.T) {
	for name, opts := range map[string]classifier.Options{
		"kernel rows": {Kernel: "gaussian(norm(words(1)), sigma=1)"},
		"validation":  {Validate: corpora.Slice(topics(3, 40, 6))},
		"auto":        {Auto: true, MaxSize: 30_000},
	} {
		opts.Unlabelled = corpora.Slice(topics(2, 200, 6))
		if m := mustTrain(t, topics(1, 24, 6), opts); m.Info().Guessed == 0 || opts.Validate != nil && m.Info().HeldOut.Documents != 40 {
			t.Errorf("%s: %v, warnings %v", name, m.Info().HeldOut, m.Warnings())
		}
	}
}
