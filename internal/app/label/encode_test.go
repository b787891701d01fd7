package label

import (
	"context"
	"fmt"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/doccls/doccls/classifier"
	"github.com/doccls/doccls/corpora"
	"github.com/doccls/doccls/internal/dev/thesaurus"
	"github.com/doccls/doccls/internal/kernel/embedding"
)

// A gatedEncoder is the thesaurus. It counts its work, and does none before open is closed.
type gatedEncoder struct {
	open  chan struct{}
	mu    sync.Mutex
	times map[string]int
}

func useGatedEncoder(t *testing.T) *gatedEncoder {
	g := &gatedEncoder{open: make(chan struct{}), times: map[string]int{}}
	before := embedding.Use(func(_ context.Context, want embedding.Identity) (*embedding.Encoder, error) {
		id := embedding.Identity{Name: want.Name, Checksum: "sum", Dimensions: len(thesaurus.Vector("a"))}
		return &embedding.Encoder{Identity: id, Encode: g.encode}, nil
	})
	t.Cleanup(func() { embedding.Use(before) })
	return g
}

func (g *gatedEncoder) encode(ctx context.Context, texts []string, _ int, _ func(int)) (vectors [][]float32, _ error) {
	select {
	case <-g.open:
	case <-ctx.Done():
		return nil, ctx.Err()
	}
	g.mu.Lock()
	defer g.mu.Unlock()
	for _, text := range texts {
		g.times[text]++
		vectors = append(vectors, thesaurus.Vector(text))
	}
	return vectors, nil
}

// rhyming returns texts that mean "cat" and "dog" by turns to the thesaurus.
func rhyming(n int) (docs []corpora.Document) {
	for i := range n {
		docs = append(docs, row(fmt.Sprint("t:", i), fmt.Sprintf("w%d%s", i, []string{"at", "og"}[i%2])))
	}
	return docs
}

func rhymingOptions(t *testing.T) Options {
	opts := inTemp(t)
	opts.Training.Embed, opts.Training.Classes = "thesaurus", []string{"cat", "", "dog: a hog"}
	return opts
}

func (d *desk) save() string {
	d.must("save", request{})
	d.errands.Wait()
	return d.must("status", request{}).Status.Errand.Text
}

func TestEachTextIsEncodedOnceFromTheFirstGuessToTheSavedModel(t *testing.T) {
	g, docs := useGatedEncoder(t), rhyming(3*embedding.Batch)
	close(g.open)
	docs[0].Text = "hat" + strings.Repeat(" ", opening) + "mat"
	d := openDesk(t, rhymingOptions(t), docs, nil)
	rep := d.must("start", request{})
	for i := range 2 * leastExamples {
		want, guess := []string{"cat", "dog"}[rep.Card.Number%2], rep.Card.Choices[0]
		if guess.Label != want || guess.Confidence == nil || slices.Contains(guess.Words, "thesaurus") {
			t.Errorf("%s is taken for %+v", rep.Card.ID, guess)
		}
		d.must("answer", request{Number: rep.Card.Number, Verdict: verdict{Label: want}})
		if i%leastExamples == leastExamples-1 {
			d.catchUp()
			d.encodeMore(t.Context(), 1)
		}
		rep = d.must("next", request{})
	}
	d.must("show", request{Number: 0})
	if st := rep.Status; st.Trouble != "" || st.Estimate == nil || st.Estimate.Accuracy != 1 {
		t.Errorf("got %+v", st)
	}
	if said := d.save(); !strings.Contains(said, "40 labelled documents and 2 class names") {
		t.Errorf("saving says %q", said)
	}
	g.mu.Lock()
	defer g.mu.Unlock()
	for text, n := range g.times {
		if n != 1 {
			t.Errorf("%.20q was encoded %d times", text, n)
		}
	}
	if len(g.times) != len(docs)+2 {
		t.Errorf("%d texts were encoded, for %d documents and 2 classes", len(g.times), len(docs))
	}
}

// Were a call to wait for the encoder here, it would never end.
func TestNoKeyWaitsForTheEncoder(t *testing.T) {
	g, docs := useGatedEncoder(t), rhyming(3*embedding.Batch)
	close(g.open)
	d := openDesk(t, rhymingOptions(t), docs, nil)
	g.open = make(chan struct{})
	d.lesson.unencoded[0].doc.Text = "a dog"
	guessesWithoutVector := func(number int) {
		t.Helper()
		if guess := d.must("show", request{Number: number}).Card.Choices[0]; guess.Label != "dog" || guess.Confidence == nil {
			t.Errorf("by its words, it is taken for %+v", guess)
		}
	}
	number := d.lesson.unencoded[0].number
	guessesWithoutVector(number)

	// So does the first lesson, if the encoder is too slow for it.
	d.lesson = lesson{}
	d.must("answer", request{Number: number, Verdict: verdict{Label: "dog"}})
	d.firstLesson(t.Context(), 0)
	d.learn()
	guessesWithoutVector(number)
	if st := d.must("next", request{}).Status; !st.Learning || st.Trouble != "" {
		t.Errorf("got %+v", st)
	}
	close(g.open)
	d.awaitLesson()
	d.mu.Lock()
	defer d.mu.Unlock()
	if len(d.lesson.model.Info().Encoders) != 1 {
		t.Errorf("the model is still %s", d.lesson.model.Info().Kernel)
	}
}

func TestClassesOfAFileAreThereFromTheStartAndFollowRenaming(t *testing.T) {
	opts := inTemp(t)
	opts.Training.Classes = []string{"late_parcel", "billing: an invoice or a refund", "other"}
	docs := texts("my parcel is late", "send the invoice")
	d := openDesk(t, opts, docs, nil)
	wantGuesses := func(want ...string) {
		t.Helper()
		for i, class := range want {
			if rep := d.must("show", request{Number: i}); rep.Card.Choices[0].Label != class || len(rep.Status.Classes) != 3 {
				t.Errorf("%q is taken for %+v, of %+v", docs[i].Text, rep.Card.Choices[0], rep.Status.Classes)
			}
		}
	}
	wantGuesses("late_parcel", "billing")
	if rep := d.post("remove", request{Naming: naming{Class: "other"}}); !strings.Contains(rep.Error, "comes from --classes") {
		t.Errorf("got %+v", rep)
	}
	d.must("class", request{Naming: naming{Class: "money", Was: "billing"}})
	d.store.close()

	d = openDesk(t, opts, docs, nil)
	wantGuesses("late_parcel", "money")
	said := d.save()
	model, err := classifier.LoadFile(opts.Model)
	if err != nil || !slices.Equal(model.Info().Labels, []string{"late_parcel", "money", "other"}) {
		t.Errorf("%s: %v", said, err)
	}
	opts.Training.Classes = []string{"a", ": no name"}
	if err := opts.Check(); err == nil || !strings.Contains(err.Error(), "line 2 of --classes") {
		t.Errorf("got %v", err)
	}
}
