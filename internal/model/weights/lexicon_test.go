package weights

import (
	"fmt"
	"math"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/doccls/doccls/corpora"
	"github.com/doccls/doccls/internal/model"
)

func TestALexiconScoresAsTheListedFeaturesDoWhateverItHasMet(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		words := rapid.SampledFrom([]string{"", "norm(words(1..2)) + ", "norm(words(1, punct=true)) + ", "norm(chars(2)) + "}).Draw(t, "words")
		kernel := fmt.Sprintf("%snorm(chars(2..5, inword=true, punct=true, tf=binary, min_df=%d))", words, rapid.IntRange(0, 1).Draw(t, "min_df"))
		machines := rapid.SampledFrom([]int{1, 3, 77}).Draw(t, "machines")
		p := newPlainModel(t, kernel, machines, rapid.Uint64().Draw(t, "seed"))
		m := p.pack(t, Compression{Lossy: rapid.Bool().Draw(t, "lossy")}, 1)
		vocabulary := rapid.SampledFrom(append(strings.Fields(p.docs[0].Text+" "+p.docs[5].Text), "aaaaaa", "жжж", "!", "字", "unheard", "unheeded"))
		used, plain := m.scorer(), m.scorer()
		plain.vectorizer.Lexicon = nil
		for range 8 {
			doc := corpora.Document{Text: strings.Join(rapid.SliceOfN(vocabulary, 0, 20).Draw(t, "text"), " ")}
			if rapid.IntRange(0, 4).Draw(t, "full") == 0 {
				used.lexicons[len(m.tables)-4].size = lexiconBytes + 1
			}
			got, first, want := make([]float64, machines), make([]float64, machines), make([]float64, machines)
			read, err := used.score(t.Context(), &doc, got, nil)
			_, _ = m.scorer().score(t.Context(), &doc, first, nil)
			wantRead, _ := plain.score(t.Context(), &doc, want, nil)
			if err != nil || read != wantRead || !slices.EqualFunc(got, want, func(a, b float64) bool { return math.Abs(a-b) < 1e-5 }) {
				t.Fatalf("got %v %v, %v; want %v %v", got, read, err, want, wantRead)
			}
			if !slices.Equal(got, first) {
				t.Fatalf("got %v after other texts, and %v as the first", got, first)
			}
		}
	})
}

func TestATextScoresTheSameOnceTheStampsHaveGoneRound(t *testing.T) {
	p := newPlainModel(t, "chars(2..3, inword=true, tf=binary)", 3, 1)
	s, doc := p.pack(t, Compression{}, 1).scorer(), corpora.Document{Text: strings.Fields(p.docs[0].Text)[0]}
	got, want := make([]float64, 3), make([]float64, 3)
	for _, between := range []int{0, 253, 254, 255, 256} {
		for range between {
			_, _ = s.score(t.Context(), &corpora.Document{}, got, nil)
		}
		read, err := s.score(t.Context(), &doc, got, nil)
		if between == 0 {
			copy(want, got)
		}
		if err != nil || read.Evidence != model.Known || !slices.Equal(got, want) {
			t.Fatalf("after %d texts: got %v %v, %v; want %v", between, got, read, err, want)
		}
	}
}

func TestScoringAllocatesNothingOnceItsWordsAreKnown(t *testing.T) {
	p := newPlainModel(t, "norm(words(1..3, tf=binary)) + norm(chars(2..5, inword=true, tf=binary))", 40, 1)
	m, doc, scores := p.pack(t, Compression{Lossy: true}, 1), corpora.Document{Text: p.docs[0].Text[:50] + " unheard"}, make([]float64, 40)
	least := math.Inf(1) // Under the race detector, a pool drops some of what it is given.
	for range 20 {
		least = min(least, testing.AllocsPerRun(1, func() { _, _ = m.Score(t.Context(), doc, scores) }))
	}
	if least != 0 {
		t.Errorf("%v allocations", least)
	}
}

func TestALexiconStaysWithinItsSize(t *testing.T) {
	s, most := newPlainModel(t, "chars(2, inword=true, tf=binary)", 200, 1).pack(t, Compression{Lossy: true}, 1).scorer(), 0
	for i := range 3 * lexiconBytes / (4 * 200) {
		if _, err := s.score(t.Context(), &corpora.Document{Text: fmt.Sprint("w", i)}, make([]float64, 200), nil); err != nil {
			t.Fatal(err)
		}
		most = max(most, 4*len(s.lexicons[0].sums))
	}
	if most < lexiconBytes/2 || most > lexiconBytes {
		t.Errorf("its sums took up to %d bytes", most)
	}
}
