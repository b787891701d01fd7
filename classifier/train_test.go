package classifier_test

import (
	"bytes"
	"context"
	"errors"
	"math"
	"reflect"
	"runtime"
	"strings"
	"testing"
	"time"

	"github.com/doccls/doccls/classifier"
	"github.com/doccls/doccls/corpora"
)

func TestModelIsTheSameAtAnyThreadCountAndAfterLoading(t *testing.T) {
	for _, k := range kinds {
		t.Run(k.name, func(t *testing.T) {
			docs, opts := synthetic(1, 150, k.classes, k.multi), k.opts
			opts.Threads = 1
			trained := mustTrain(t, docs, opts)
			opts.Threads = 4
			file := bytesOf(t, mustTrain(t, docs, opts))
			if !bytes.Equal(file, bytesOf(t, trained)) {
				t.Fatal("four threads give other bytes than one")
			}
			// An odd address, as go:embed may give, makes the arrays unusable in place.
			loaded, err := classifier.Load(append([]byte{0}, file...)[1:])
			if err != nil {
				t.Fatal(err)
			}
			unseen := synthetic(2, 60, k.classes, k.multi)
			for _, doc := range unseen {
				want := decide(t, trained, doc).Top
				if got := decide(t, loaded, doc).Top; !reflect.DeepEqual(got, want) {
					t.Fatalf("loaded: %v; trained: %v", got, want)
				}
				if a := loaded.Classify(doc.Text); a.Label != want[0].Label || a.Confidence != want[0].Confidence || want[0].Confidence < want[1].Confidence {
					t.Fatalf("the answer %+v is not the most probable of %v", a, want)
				}
			}
			if m, err := loaded.Evaluate(t.Context(), corpora.Slice(unseen), classifier.EvaluateOptions{}); err != nil || m.Accuracy < 0.7 {
				t.Errorf("accuracy %v, %v", m.Accuracy, err)
			}
		})
	}
}

func TestSearchIsRepeatableAndItsChoiceCanBeGivenAsOptions(t *testing.T) {
	docs := synthetic(1, 90, 3, false)
	found := mustTrain(t, docs, classifier.Options{Auto: true, Threads: 1})
	if !bytes.Equal(bytesOf(t, found), bytesOf(t, mustTrain(t, docs, classifier.Options{Auto: true, Threads: 4}))) {
		t.Error("four threads give other bytes than one")
	}
	again := mustTrain(t, docs, classifier.Options{Kernel: found.Info().Kernel, C: found.Info().C})
	if got, want := again.Info().Machines[0].Objective, found.Info().Machines[0].Objective; math.Abs(got/want-1) > 0.02 {
		t.Errorf("the printed choice has the objective %v, and the search's model %v", got, want)
	}
}

func TestTheDefaultKernelMayBeNamed(t *testing.T) {
	docs := synthetic(1, 30, 3, false)
	if !bytes.Equal(bytesOf(t, mustTrain(t, docs, classifier.Options{Kernel: "default"})), bytesOf(t, mustTrain(t, docs, classifier.Options{}))) {
		t.Error("the name changes the model")
	}
}

func TestBadDataAndOptionsAreRefusedWithTheirCause(t *testing.T) {
	two := synthetic(1, 8, 2, false)
	for want, c := range map[string]struct {
		docs []corpora.Document
		opts classifier.Options
	}{
		"no documents":                   {},
		`only one class, "class0"`:       {docs: synthetic(1, 5, 1, false)},
		"document 3 has no label":        {docs: append(two[:2:2], corpora.Document{Text: "x"})},
		"Options.MaxClasses":             {synthetic(1, 8, 4, false), classifier.Options{MaxClasses: 3}},
		"Options.MaxSize":                {two, classifier.Options{MaxSize: 100}},
		"support vectors":                {two, classifier.Options{MaxSize: 1e6, Loss: classifier.Hinge}},
		"positive number, not NaN":       {two, classifier.Options{C: math.NaN()}},
		`unknown learner "forest"`:       {two, classifier.Options{Learner: "forest"}},
		`no document has the field "to"`: {two, classifier.Options{Kernel: `field("to", words(1))`}},
		"nothing to learn from":          {two, classifier.Options{Kernel: "words(60)"}},
		"norm(...)":                      {two, classifier.Options{Kernel: "words(1, idf=200)"}},
		"no validation document":         {two, classifier.Options{Validate: corpora.Slice([]corpora.Document{{Text: "x", Labels: []string{"other"}}})}},
	} {
		if _, err := classifier.Train(t.Context(), corpora.Slice(c.docs), c.opts); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want an error with %q", err, want)
		}
	}
}

func TestTwoLinesTrainASmallModelWithWarnings(t *testing.T) {
	docs := func(yield func(corpora.Document, error) bool) {
		_ = yield(corpora.Document{Text: "the invoice is overdue", Labels: []string{"Bill"}}, nil) &&
			yield(corpora.Document{}, &corpora.SkipError{ID: "photo.png", Err: errors.New("an image")}) &&
			yield(corpora.Document{Text: "my parcel never came", Labels: []string{"bill"}}, nil)
	}
	m, err := classifier.Train(t.Context(), docs, classifier.Options{})
	if err != nil {
		t.Fatal(err)
	}
	if a := m.Classify("invoices"); a.Label != "Bill" || m.Info().Size > 8000 {
		t.Errorf("got %+v from %d bytes", a, m.Info().Size)
	}
	for _, want := range []string{"photo.png: an image", `"Bill" and "bill" differ only in case`, "only one document"} {
		if got := errors.Join(m.Warnings()...); got == nil || !strings.Contains(got.Error(), want) {
			t.Errorf("no warning says %q: %v", want, got)
		}
	}
	if _, err := m.Threshold(0.9); !errors.Is(err, classifier.ErrTooLittleData) {
		t.Errorf("got %v", err)
	}
	for text, want := range map[string]classifier.Reason{" \n": classifier.Empty, "中文": classifier.NoEvidence} {
		if a := m.Classify(text); a.Label != "" || a.Reason != want {
			t.Errorf("%q: got %+v, want %s", text, a, want)
		}
	}
}

func TestMaxSizeIsKeptAndUsed(t *testing.T) {
	for _, classes := range []int{2, 6} {
		docs := synthetic(1, 600, classes, false)
		limit := mustTrain(t, docs, classifier.Options{}).Info().Size / 5
		m := mustTrain(t, docs, classifier.Options{MaxSize: limit})
		metrics, err := m.Evaluate(t.Context(), corpora.Slice(synthetic(2, 200, classes, false)), classifier.EvaluateOptions{})
		if size := m.Info().Size; size > limit || size < limit*6/10 || err != nil || metrics.Accuracy < 0.9 {
			t.Errorf("%d classes: %d bytes of %d, accuracy %v, %v", classes, size, limit, metrics.Accuracy, err)
		}
	}
}

func TestCancellingStopsTrainingAndLeavesNoGoroutine(t *testing.T) {
	docs := synthetic(1, 3000, 40, false)
	for stage, opts := range map[string]classifier.Options{
		"reading": {}, "searching": {Auto: true}, "training": {},
		"training on rows": {Kernel: "gaussian(norm(words(1..2)))", Loss: classifier.Hinge},
	} {
		before := runtime.NumGoroutine()
		ctx, cancel := context.WithCancel(t.Context())
		late := 0
		opts.Progress = func(p classifier.Progress) {
			if ctx.Err() != nil {
				late++
			} else if strings.HasPrefix(stage, p.Stage) {
				cancel()
			}
		}
		opts.Threads = 4
		// Each thread may finish the step that it is in, and no more.
		if _, err := classifier.Train(ctx, corpora.Slice(docs), opts); !errors.Is(err, context.Canceled) || late > 2*opts.Threads {
			t.Errorf("%s: got %v after %d more steps", stage, err, late)
		}
		cancel()
		waitForGoroutines(t, before)
	}
}

// waitForGoroutines allows those that have finished their work to exit.
func waitForGoroutines(t *testing.T, want int) {
	t.Helper()
	for tries := 0; runtime.NumGoroutine() > want; tries++ {
		if tries == 1000 {
			t.Fatalf("%d goroutines are left, want %d", runtime.NumGoroutine(), want)
		}
		time.Sleep(10 * time.Millisecond)
	}
}
