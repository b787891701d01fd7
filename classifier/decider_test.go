package classifier_test

import (
	"encoding/json"
	"errors"
	"io"
	"math"
	"os"
	"path/filepath"
	"reflect"
	"slices"
	"testing"

	"pgregory.net/rapid"

	"github.com/doccls/doccls/classifier"
	"github.com/doccls/doccls/corpora"
)

func TestAPolicyKeepsExactlyTheLabelsThatReachTheirThreshold(t *testing.T) {
	for _, multi := range []bool{false, true} {
		m, docs := mustTrain(t, synthetic(1, 60, 3, multi), classifier.Options{}), synthetic(2, 200, 3, multi)
		labels, share := m.Info().Labels, rapid.SampledFrom([]float64{0, 0.3, 0.6, 0.9, 0.99, 1})
		all, _ := m.Decider(classifier.Policy{Top: len(labels)})
		rapid.Check(t, func(t *rapid.T) {
			policy := classifier.Policy{
				MinConfidence:   share.Draw(t, "plain"),
				LabelConfidence: rapid.MapOfN(rapid.SampledFrom(labels), share, 0, 2).Draw(t, "own"),
				Scores:          labels[1:2],
			}
			doc := rapid.SampledFrom(docs).Draw(t, "document")
			decider, err := m.Decider(policy)
			if err != nil {
				t.Fatal(err)
			}
			free := all.Decide(doc)
			want := free.Labels
			if !multi {
				want = []string{free.Label}
			}
			want = slices.DeleteFunc(want, func(label string) bool {
				least, own := policy.LabelConfidence[label]
				if !own {
					least = policy.MinConfidence
				}
				return free.Top[slices.IndexFunc(free.Top, func(c classifier.Candidate) bool { return c.Label == label })].Confidence < least
			})

			got := decider.Decide(doc)
			if len(want) == 0 && got.Reason != classifier.LowConfidence || len(want) > 0 && got.Label != want[0] ||
				multi && !slices.Equal(got.Labels, want) {
				t.Fatalf("got %+v, want the labels %q", got.Answer, want)
			}
			if len(got.Scores) != 1 || got.Scores[0].Label != labels[1] || !slices.Contains(free.Top, got.Scores[0]) {
				t.Fatalf("the scores are %v, and the ranking %v", got.Scores, free.Top)
			}
		})
	}
}

func TestAnUnansweredDecisionHasEveryListInItsJSON(t *testing.T) {
	m := mustTrain(t, synthetic(1, 40, 2, true), classifier.Options{})
	decider, _ := m.Decider(classifier.Policy{Top: 1, Scores: []string{"urgent", "urgent"}})
	got, err := json.Marshal(decider.Decide(corpora.Document{ID: "a"}))
	const want = `{"id":"a","label":null,"confidence":0,"labels":[],"reason":"empty","top":[],"score_urgent":null}`
	if err != nil || string(got) != want {
		t.Errorf("got %s, %v", got, err)
	}
}

func TestADecisionMarshalsItsError(t *testing.T) {
	got, err := json.Marshal(classifier.Decision{ID: "a", Answer: classifier.Answer{Reason: classifier.Unreadable}, Err: errors.New("it is locked")})
	if err != nil || string(got) != `{"id":"a","label":null,"confidence":0,"reason":"unreadable","error":"it is locked"}` {
		t.Errorf("got %s, %v", got, err)
	}
}

func TestInfoMarshalsThoughTheSpaceIsInfinite(t *testing.T) {
	info := mustTrain(t, synthetic(1, 20, 2, false), classifier.Options{Kernel: "gaussian(norm(words(1)), sigma=1)"}).Info()
	b, err := json.Marshal(info)
	var back classifier.Info
	err = errors.Join(err, json.Unmarshal(b, &back))
	if err != nil || !math.IsInf(info.Dimensions, 1) || back.Documents != 20 {
		t.Errorf("got %s, %v", b, err)
	}
}

func TestErrorsCanBeToldApart(t *testing.T) {
	m := mustTrain(t, synthetic(1, 20, 2, false), classifier.Options{})
	file := bytesOf(t, m)
	changed := func(at int) []byte { return slices.Concat(file[:at], []byte{file[at] + 1}, file[at+1:]) }
	load := func(b []byte) error { return failure(classifier.Load(b)) }
	train := func(docs []corpora.Document) error {
		return failure(classifier.Train(t.Context(), corpora.Slice(docs), classifier.Options{}))
	}
	for i, c := range []struct{ got, want error }{
		{load([]byte("text,label\n")), classifier.ErrNotModel},
		{load(file[:len(file)/2]), classifier.ErrDamaged},
		{load(changed(len(file) / 2)), classifier.ErrDamaged},
		{load(changed(8)), classifier.ErrNewerRelease},
		{train(nil), classifier.ErrNoDocuments},
		{train(synthetic(1, 1, 2, false)), classifier.ErrOneClass},
		{failure(explain(m, corpora.Document{}, "")), classifier.ErrNoAnswer},
	} {
		if !errors.Is(c.got, c.want) {
			t.Errorf("case %d: got %v, want %v", i, c.got, c.want)
		}
	}
	for _, err := range []error{
		failure(explain(m, corpora.Document{}, "x")),
		failure(m.Decider(classifier.Policy{Scores: []string{"x"}})),
		failure(m.Decider(classifier.Policy{LabelConfidence: map[string]float64{"x": 1}})),
	} {
		if unknown, ok := errors.AsType[*classifier.UnknownLabelError](err); !ok || unknown.Label != "x" {
			t.Errorf("got %v for an unknown label", err)
		}
	}
}

func failure[T any](_ T, err error) error { return err }

func TestAZeroModelGivesErrors(t *testing.T) {
	doc := corpora.Document{Text: "a", Labels: []string{"a"}}
	docs := corpora.Slice([]corpora.Document{doc})
	for _, m := range []*classifier.Model{nil, {}} {
		for i, err := range []error{
			failure(explain(m, doc, "")), failure(explain(m, doc, "a")), failure(m.Vector(doc)),
			failure(m.Threshold(0.9)), failure(m.Decider(classifier.Policy{})), failure(m.Evaluate(t.Context(), docs, classifier.EvaluateOptions{Threads: 1})),
			failure(m.WriteTo(io.Discard)), m.Save(filepath.Join(t.TempDir(), "m")), new(classifier.Decider).Decide(doc).Err,
		} {
			if !errors.Is(err, classifier.ErrEmptyModel) {
				t.Errorf("call %d: got %v", i, err)
			}
		}
		if m.Classify("a").Reason != classifier.Unreadable || m.Info().Labels != nil {
			t.Error("it has an answer or labels")
		}
	}
}

func TestALoadedModelOutlivesItsFile(t *testing.T) {
	trained, path := mustTrain(t, synthetic(1, 30, 3, false), classifier.Options{}), filepath.Join(t.TempDir(), "m")
	if err := trained.Save(path); err != nil {
		t.Fatal(err)
	}
	loaded, err := classifier.LoadFile(path)
	if err = errors.Join(err, os.WriteFile(path, make([]byte, trained.Info().Size), 0o600)); err != nil {
		t.Fatal(err)
	}
	text := synthetic(2, 1, 3, false)[0].Text
	if got, want := loaded.Classify(text), trained.Classify(text); !reflect.DeepEqual(got, want) {
		t.Errorf("got %+v, want %+v", got, want)
	}
}
