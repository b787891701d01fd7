package ngram

import (
	"maps"
	"math"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/doccls/doccls/internal/dev/testenv"
	"github.com/doccls/doccls/tokenize"
)

func TestMain(m *testing.M) {
	testenv.Seed()
	m.Run()
}

var (
	texts = rapid.Map(rapid.SliceOfN(rapid.SampledFrom([]string{
		"a", "b", "The ", "cat ", "sat", " ", "\n", ", ", "é", "ß", "½", "中", "\xff", "incomprehensibilities", "sixteen-bytes:ab",
	}), 0, 40), func(parts []string) string { return strings.Join(parts, "") })
	specs = rapid.Custom(func(t *rapid.T) Spec {
		s := rapid.SampledFrom([]Spec{{}, {Punct: true}, {Unit: Chars}, {Unit: Chars, InWord: true}, {Unit: Chars, InWord: true, Punct: true}}).Draw(t, "unit")
		s.Min = rapid.IntRange(1, 4).Draw(t, "min")
		s.Max = s.Min + rapid.IntRange(0, 3).Draw(t, "more")
		return s
	})
)

// spelled counts n-grams as strings.
func spelled(s Spec, text string) map[string]float64 {
	counts := make(map[string]float64)
	count := func(units []string) {
		for n := s.Min; n <= s.Max; n++ {
			for i := 0; i+n <= len(units); i++ {
				counts[strings.Join(units[i:i+n], "\x00")]++
			}
		}
	}
	tokens := tokenize.Words(text, s.Punct)
	if s.Unit == Chars && !s.InWord {
		tokens = tokenize.Chars(text)
	}
	var units []string
	for token := range tokens {
		if s.InWord {
			count(strings.Split(" "+token.Text+" ", ""))
		} else {
			units = append(units, token.Text)
		}
	}
	count(units)
	return counts
}

func TestSpectrumEqualsExplicitInnerProduct(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		s, a, b := specs.Draw(t, "spec"), texts.Draw(t, "a"), texts.Draw(t, "b")
		x, y := spelled(s, a), spelled(s, b)
		product, shared := 0.0, 0.0
		for gram, n := range x {
			product += n * y[gram]
			shared += min(1, y[gram])
		}
		u, v := s.Count(a), s.Count(b)
		if got := u.Dot(v); got != product || len(u.Hashes) != len(x) {
			t.Fatalf("got %v from %d n-grams, want %v from %d", got, len(u.Hashes), product, len(x))
		}
		vocabulary := NewVocabulary([]Vector{u, v})
		if got := vocabulary.Set(u).Dot(vocabulary.Set(v)); got != shared {
			t.Fatalf("the sets share %v, want %v", got, shared)
		}
	})
}

func TestGramsAreWhatCountCounts(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		s := specs.Draw(t, "spec")
		text := strings.Repeat(texts.Draw(t, "text"), rapid.SampledFrom([]int{1, 1, 1, 200}).Draw(t, "repeats"))
		want := make(map[uint64]float64)
		for g := range s.Grams(text) {
			want[g.Hash]++
		}
		v, got := s.Count(text), make(map[uint64]float64)
		for i, h := range v.Hashes {
			got[h] = v.Values[i]
		}
		if !maps.Equal(got, want) {
			t.Fatalf("got %v, want %v", got, want)
		}
	})
}

// Saved models hold these hashes. The values come from a separate
// implementation of the definition in docs/model-format.md.
func TestHashesNeverChange(t *testing.T) {
	for _, c := range []struct {
		spec Spec
		text string
		hash uint64
	}{
		{Spec{Min: 1, Max: 1}, "Cat", 0x7980eabf901ecea},
		{Spec{Min: 1, Max: 1}, "incomprehensibilities", 0x5519c24544572830},
		{Spec{Min: 3, Max: 3}, "the naïve classifier", 0xffdef7d267c0efaf},
		{Spec{Unit: Chars, Min: 3, Max: 3}, "a 字", 0x66293b596675371e},
		{Spec{Unit: Chars, Min: 4, Max: 4, InWord: true}, "ok", 0x8d61315aca0e603b},
	} {
		if got := c.spec.Count(c.text).Hashes; !slices.Equal(got, []uint64{c.hash}) {
			t.Errorf("%q: got %#x, want %#x", c.text, got, c.hash)
		}
	}
}

func TestWeightsFollowTheirFormulas(t *testing.T) {
	words := Spec{Min: 1, Max: 1}
	train := []Vector{words.Count("a b"), words.Count("a c"), words.Count("a d"), words.Count("b d e f g h")}
	// The classes hold 4, 2 and 6 n-grams, so a document counts for 1, 2 and 2/3.
	classes := [][]int32{{0}, {0}, {1}, {2}}
	idf := func(df float64) float64 { return math.Log(5/(1+df)) + 1 }
	for _, c := range []struct {
		weighting Weighting
		text      string
		want      float64
	}{
		{Weighting{}, "a a a", 3},
		{Weighting{TF: Binary}, "a a a", 1},
		{Weighting{TF: Log, IDF: 1}, "a a a", (1 + math.Log(3)) * idf(3)},
		{Weighting{IDF: 0.5}, "unseen", math.Sqrt(idf(0))},
		{Weighting{Contrast: 1}, "a", math.Log(3.0/2) + 0.02},
		{Weighting{Contrast: 3, IDF: 2}, "d", math.Pow(math.Log(3/(1+1.0/3))+0.02, 3) * idf(2) * idf(2)},
		{Weighting{Contrast: 1}, "unseen", math.Log(2) + 0.02},
		{Weighting{MinDF: 1}, "unseen", 0},
		{Weighting{MinDF: 2}, "c", 0},
		{Weighting{MinDF: 2}, "b", 1},
	} {
		stored, err := c.weighting.Fit(train, classes).MarshalBinary()
		var w Weights
		if err != nil || w.UnmarshalBinary(stored) != nil || w.UnmarshalBinary(stored[:len(stored)-1]) == nil {
			t.Fatalf("%+v does not survive storage, or survives truncation", c.weighting)
		}
		v := w.Apply(words.Count(c.text))
		if got := math.Sqrt(v.Dot(v)); math.Abs(got-c.want) > 1e-12 {
			t.Errorf("%+v of %q: got %v, want %v", c.weighting, c.text, got, c.want)
		}
	}
}

// Enough n-grams for several buckets, with uniform hashes and with a caller's
// own small numbers, which all fall in one.
func TestFitOfManyNGramsFollowsTheFormulas(t *testing.T) {
	const ngrams = 51_000
	for _, multiplier := range []uint64{1, 0x9e3779b97f4a7c15} {
		// N-gram i is in the first i%3 + 1 documents. So the classes hold 5/3 and
		// 1/3 of ngrams, and a document counts for 3/5 and 3.
		train, classes, holders := make([]Vector, 3), [][]int32{{0}, {0}, {1}}, make(map[uint64]int)
		for i := range ngrams {
			holders[uint64(i)*multiplier] = i%3 + 1
		}
		for _, h := range slices.Sorted(maps.Keys(holders)) {
			for d := range holders[h] {
				train[d] = Vector{append(train[d].Hashes, h), append(train[d].Values, 1)}
			}
		}
		contrasts := []float64{math.Log(1.6), math.Log(2.2), math.Log(4 / 2.2)}
		v := Weighting{IDF: 1, Contrast: 1}.Fit(train, classes).Apply(train[0])
		if len(v.Hashes) != len(holders) {
			t.Fatalf("%d of %d n-grams are left", len(v.Hashes), len(holders))
		}
		for i, h := range v.Hashes {
			df := holders[h]
			want := (math.Log(4/float64(1+df)) + 1) * (contrasts[df-1] + 0.02)
			if math.Abs(v.Values[i]-want) > 1e-12 {
				t.Fatalf("an n-gram in %d documents has %v, want %v", df, v.Values[i], want)
			}
		}
	}
}
