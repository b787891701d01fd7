package classifier_test

import (
	"context"
	"errors"
	"math"
	"reflect"
	"runtime"
	"strings"
	"sync"
	"sync/atomic"
	"testing"

	"github.com/doccls/doccls/classifier"
	"github.com/doccls/doccls/corpora"
)

func TestStreamGivesOneResultForEachInputInOrder(t *testing.T) {
	m, docs := mustTrain(t, synthetic(1, 90, 3, false), classifier.Options{}), synthetic(2, 5000, 3, false)
	broken := errors.New("the disk is gone")
	input := func(yield func(corpora.Document, error) bool) {
		for i, doc := range docs {
			var err error
			if i%100 == 7 {
				err = &corpora.SkipError{ID: doc.ID, Err: errors.New("unreadable")}
			}
			if !yield(doc, err) {
				return
			}
		}
		yield(corpora.Document{}, broken)
	}
	decider, _ := m.Decider(classifier.Policy{Top: 2, MinConfidence: 0.8})
	i := 0
	for r, err := range decider.DecideAll(t.Context(), input, 3) {
		if i == len(docs) {
			if i++; !errors.Is(err, broken) {
				t.Fatalf("got %v at the end", err)
			}
			continue
		}
		want := m.Classify(docs[i].Text)
		if i%100 == 7 {
			want = classifier.Answer{Reason: classifier.Unreadable}
		} else if want.Familiarity < 0 {
			want.Label, want.Reason = "", classifier.Unfamiliar
		} else if want.Confidence < 0.8 {
			want.Label, want.Reason = "", classifier.LowConfidence
		}
		if err != nil || r.ID != docs[i].ID || !reflect.DeepEqual(r.Answer, want) || (len(r.Top) == 2) != (r.Err == nil) {
			t.Fatalf("input %d: got %+v, %v; want %+v", i, r, err, want)
		}
		i++
	}
	if i != len(docs)+1 {
		t.Errorf("got %d results", i)
	}
}

// The input waits for each answer, so a stream that held one back would hang.
func TestStreamAnswersBeforeMoreInputComes(t *testing.T) {
	m, answered := mustTrain(t, synthetic(1, 30, 3, false), classifier.Options{}), make(chan bool)
	input := func(yield func(corpora.Document, error) bool) {
		for _, doc := range synthetic(2, 20, 3, false) {
			if !yield(doc, nil) || !<-answered {
				return
			}
		}
	}
	decider, _ := m.Decider(classifier.Policy{})
	for r, err := range decider.DecideAll(t.Context(), input, 0) {
		if err != nil || !r.Last {
			t.Errorf("got %+v, %v", r, err)
		}
		answered <- true
	}
}

func TestStreamReadsOnlyALittleAheadAndStopsCleanly(t *testing.T) {
	decider, _ := mustTrain(t, synthetic(1, 30, 3, false), classifier.Options{}).Decider(classifier.Policy{})
	for _, leave := range []bool{true, false} {
		var read atomic.Int64
		endless := func(yield func(corpora.Document, error) bool) {
			for yield(corpora.Document{Text: "word1"}, nil) {
				read.Add(1)
			}
		}
		before, seen := runtime.NumGoroutine(), int64(0)
		ctx, cancel := context.WithCancel(t.Context())
		var last error
		for _, last = range decider.DecideAll(ctx, endless, 2) {
			if seen++; read.Load() > seen+2000 {
				t.Fatalf("read %d for %d results", read.Load(), seen)
			}
			if seen == 10_000 {
				if leave {
					break
				}
				cancel()
			}
		}
		if cancel(); errors.Is(last, context.Canceled) == leave {
			t.Errorf("ended with %v", last)
		}
		waitForGoroutines(t, before)
	}
}

func TestOneModelServesManyGoroutines(t *testing.T) {
	for _, k := range kinds {
		m, docs := mustTrain(t, synthetic(1, 44, k.classes, k.multi), k.opts), synthetic(2, 4, k.classes, k.multi)
		var want []classifier.Answer
		for _, doc := range docs {
			want = append(want, m.Classify(doc.Text))
		}
		var wg sync.WaitGroup
		for g := range 64 {
			wg.Go(func() {
				for i, doc := range docs {
					if got := m.Classify(doc.Text); !reflect.DeepEqual(got, want[i]) {
						t.Errorf("%s: got %+v, want %+v", k.name, got, want[i])
					}
				}
				if _, err := explain(m, docs[g%len(docs)], ""); err != nil {
					t.Error(err)
				}
			})
		}
		wg.Wait()
	}
}

func TestContributionsAddUpToTheScore(t *testing.T) {
	for _, k := range kinds {
		m, doc := mustTrain(t, synthetic(1, 44, k.classes, k.multi), k.opts), synthetic(2, 1, k.classes, k.multi)[0]
		doc.Text = strings.ToUpper(doc.Text)
		ranking := decide(t, m, doc).Top
		for _, candidate := range ranking[:2] {
			e, err := explain(m, doc, candidate.Label)
			sum := e.Bias
			for _, c := range e.Contributions {
				if sum += c.Value; !c.SupportVector && doc.Text[c.Spans[0][0]:c.Spans[0][1]] != c.Text {
					t.Errorf("%s: %+v is not in the text", k.name, c)
				}
			}
			if err != nil || len(e.Contributions) == 0 || math.Abs(sum-candidate.Score) > 1e-5 {
				t.Errorf("%s: the parts add up to %v, want %v; %v", k.name, sum, candidate.Score, err)
			}
		}
	}
}
