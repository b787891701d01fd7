package explain

import (
	"slices"
	"strings"
	"testing"

	"github.com/doccls/doccls/classifier"
	"github.com/doccls/doccls/corpora"
)

func at(start, end int, value float64) classifier.Contribution {
	return classifier.Contribution{Spans: [][2]int{{start, end}}, Value: value}
}

func TestWordsAreMarkedByTheirNetWeight(t *testing.T) {
	const text = "Not good,\x1b but a Café"
	parts := []classifier.Contribution{
		at(0, 8, -4),   // "Not good": −2 each
		at(4, 8, 1),    // "good" is still against
		at(11, 14, .1), // "but" is too light
		at(16, 20, 3),  // " Caf" marks its whole word, and not the one before
	}
	for n, want := range map[int]string{9: `[-Not good-],\x1b but a [+Café+]`, 1: `Not good,\x1b but a [+Café+]`} {
		if got := Brackets.Render(text, LayOut(corpora.Document{Text: text}, parts).Words("", n), 0); got != want {
			t.Errorf("got %q, want %q", got, want)
		}
	}
}

func TestLongTextIsCutBetweenWordsAroundItsMarks(t *testing.T) {
	filler := strings.Repeat("one two ", 20)
	marks := []Mark{{Start: len(filler), End: len(filler) + 4, Value: 1}}
	if got, want := Brackets.Render(filler+"here "+filler, marks, 10), "… one two [+here+] one two …"; got != want {
		t.Errorf("got %q, want %q", got, want)
	}
}

func TestPiecesOfAWordAreOnePhraseUnlessItIsTooLongToBeAWord(t *testing.T) {
	doc := corpora.Document{Text: "Refund my\nrefund " + strings.Repeat("acgt", 10)}
	got := LayOut(doc, []classifier.Contribution{
		at(0, 3, 1),
		{Spans: [][2]int{{2, 6}, {12, 16}}, Value: 2},
		at(7, 16, -1),
		at(18, 21, 0.5),
		{Text: "mail/1.txt", SupportVector: true, Value: 0.25},
	}).Phrases()
	want := []Phrase{{Text: "Refund", Value: 3}, {Text: "cgt", Value: 0.5}, {Text: "mail/1.txt", Value: 0.25}, {Text: "my refund", Value: -1}}
	if !slices.EqualFunc(got, want, func(a, b Phrase) bool { return a.Text == b.Text && a.Value == b.Value }) {
		t.Errorf("got %v, want %v", got, want)
	}
}
