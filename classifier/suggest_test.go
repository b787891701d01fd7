package classifier_test

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"log"
	"slices"
	"testing"

	"github.com/doccls/doccls/classifier"
	"github.com/doccls/doccls/corpora"
)

func ExampleSuggest() {
	ctx := context.Background()
	train, _ := corpora.Demo()
	model, err := classifier.Train(ctx, train, classifier.Options{})
	if err != nil {
		log.Fatal(err)
	}
	pile := corpora.Slice([]corpora.Document{{Text: "I forgot my password"}, {Text: "Lovely weather"}, {Text: "Refund my invoice"}})
	next, err := classifier.Suggest(ctx, model, pile, classifier.SuggestOptions{Top: 1})
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(next[0].Document.Text)
	// Output: Lovely weather
}

func suggest(t testing.TB, m *classifier.Model, pile []corpora.Document, opts classifier.SuggestOptions) []classifier.Suggestion {
	t.Helper()
	suggestions, err := classifier.Suggest(t.Context(), m, corpora.Slice(pile), opts)
	if err != nil {
		t.Fatal(err)
	}
	return suggestions
}

func TestSuggestionsHaveTheLeastMarginsOfALongStream(t *testing.T) {
	m, pile := mustTrain(t, synthetic(1, 60, 3, false), classifier.Options{}), synthetic(2, 6000, 3, false)
	margins, order := make([]float64, len(pile)), make([]int, len(pile))
	for i := range pile {
		pile[i].Text += fmt.Sprintf(" u%d v%[1]d w%[1]d", i) // no near copies
		if ranked := decide(t, m, pile[i]).Top; ranked != nil {
			margins[i] = ranked[0].Score - ranked[1].Score
		}
		order[i] = i
	}
	slices.SortStableFunc(order, func(a, b int) int { return cmp.Compare(margins[a], margins[b]) })
	var got []int
	// Each document comes twice, and the very best is known.
	for _, s := range suggest(t, m, slices.Concat(pile, pile), classifier.SuggestOptions{Top: 30, Except: pile[order[0]:][:1]}) {
		got = append(got, s.Position)
	}
	if !slices.Equal(got, order[1:31]) {
		t.Errorf("got %v, want %v", got, order[1:31])
	}
}

func TestWithoutAModelSuggestionsCoverTheTopics(t *testing.T) {
	const topics = 8
	var pile []corpora.Document
	for i := range 400 {
		topic := max(0, i%20-12) // Most of the pile is about one.
		text := fmt.Sprintf("a%d x%d b%[1]d y%[2]d c%[1]d", topic, i)
		pile = append(pile, corpora.Document{Text: text, Labels: []string{fmt.Sprint(topic)}})
	}
	seen := map[string]bool{}
	for _, s := range suggest(t, nil, pile, classifier.SuggestOptions{Top: topics - 1, Except: pile[13:14]}) {
		seen[s.Document.Labels[0]] = true
	}
	if len(seen) != topics-1 || seen["1"] {
		t.Errorf("got the topics %v, want all but the known 1", seen)
	}
	if n := len(suggest(t, nil, nil, classifier.SuggestOptions{})); n != 0 {
		t.Errorf("%d suggestions from nothing", n)
	}
}

func TestSuggestGoesOnAfterASkipAndStopsAtAnError(t *testing.T) {
	failure := errors.New("broken")
	stream := func(last error) func(func(corpora.Document, error) bool) {
		return func(yield func(corpora.Document, error) bool) {
			_ = yield(corpora.Document{}, &corpora.SkipError{ID: "x", Err: failure}) && yield(corpora.Document{Text: "a"}, last)
		}
	}
	skipped := 0
	got, err := classifier.Suggest(t.Context(), nil, stream(nil), classifier.SuggestOptions{Skipped: func(error) { skipped++ }})
	if err != nil || skipped != 1 || len(got) != 1 || got[0].Position != 1 {
		t.Errorf("got %v, %d skipped, error %v", got, skipped, err)
	}
	if _, err := classifier.Suggest(t.Context(), nil, stream(failure), classifier.SuggestOptions{}); !errors.Is(err, failure) {
		t.Errorf("got error %v", err)
	}
}
