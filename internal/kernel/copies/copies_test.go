package copies

import (
	"fmt"
	"math/rand/v2"
	"os"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/doccls/doccls/corpora"
	"github.com/doccls/doccls/internal/dev/testenv"
)

func TestMain(m *testing.M) {
	testenv.Seed()
	os.Exit(m.Run())
}

// jaccard compares texts of plain words by their trigrams as strings.
func jaccard(a, b string) float64 {
	sides := map[string]int{}
	for i, text := range []string{a, b} {
		words := strings.Fields(strings.ToLower(text))
		for n := min(3, len(words)); n > 0 && len(words) >= n; words = words[1:] {
			sides[strings.Join(words[:n], " ")] |= 1 << i
		}
	}
	both := 0
	for _, side := range sides {
		both += side / 3
	}
	return float64(both) / float64(max(len(sides), 1))
}

func TestTheIndexFindsWhatAllPairsDo(t *testing.T) {
	word := rapid.SampledFrom(strings.Fields("a A b c d e f g"))
	rapid.Check(t, func(t *rapid.T) {
		// Most documents are an earlier one with a few words changed.
		var all []corpora.Document
		for range rapid.IntRange(0, 25).Draw(t, "documents") {
			var words []string
			if len(all) == 0 || rapid.IntRange(0, 3).Draw(t, "new") == 3 {
				words = rapid.SliceOfN(word, rapid.IntRange(0, 20).Draw(t, "least"), 40).Draw(t, "words")
			} else {
				words = strings.Fields(rapid.SampledFrom(all).Draw(t, "original").Text)
				at := rapid.IntRange(0, len(words)).Draw(t, "at")
				words = slices.Insert(words, at, rapid.SliceOfN(word, 0, 2).Draw(t, "added")...)
			}
			all = append(all, corpora.Document{Text: strings.Join(words, " ")})
		}
		split := rapid.IntRange(0, len(all)).Draw(t, "split")
		data, other := all[:split], all[split:]
		threshold := rapid.SampledFrom([]float64{0.8, 0.1, 0.5, 0.7, 0.9, 1}).Draw(t, "threshold")
		copies, err := Find(t.Context(), data, other, threshold, rapid.IntRange(1, 3).Draw(t, "threads"))
		if err != nil {
			t.Fatal(err)
		}
		check := func(found []Copy, docs []corpora.Document, among func(int) []corpora.Document) {
			for i, d := range docs {
				similar := slices.ContainsFunc(among(i), func(o corpora.Document) bool { return jaccard(d.Text, o.Text) >= threshold })
				if listed := len(found) > 0 && found[0].Doc == i; listed != similar {
					t.Fatalf("%q: listed %v, similar to another %v", d.Text, listed, similar)
				} else if !listed {
					continue
				}
				c, original := found[0], among(i)[found[0].Of].Text
				exact := slices.ContainsFunc(among(i), func(o corpora.Document) bool { return o.Text == d.Text })
				if c.Similarity != jaccard(d.Text, original) || c.Similarity < threshold || c.Exact != exact || exact && original != d.Text {
					t.Fatalf("%q and %q: %+v", d.Text, original, c)
				}
				found = found[1:]
			}
		}
		check(copies.Duplicates, data, func(i int) []corpora.Document { return data[:i] })
		check(copies.InOther, data, func(int) []corpora.Document { return other })
		check(copies.InData, other, func(int) []corpora.Document { return data })
	})
}

// The fields are filled with so many values that few pairs, or none, reach the
// threshold, though all come close to it.
func TestDocumentsThatShareAFormAreNotComparedPairByPair(t *testing.T) {
	const n, fields = 2000, 6
	for _, values := range []int{30, 1 << 30} {
		random := rand.New(rand.NewPCG(1, 1))
		docs, words := make([]corpora.Document, n), make([]string, 120)
		for d := range docs {
			for i := range words {
				words[i] = fmt.Sprint("w", i)
			}
			for field := range fields {
				words[5+9*field] = fmt.Sprint("v", random.IntN(values))
			}
			docs[d].Text = strings.Join(words, " ")
		}
		x := &index{threshold: 0.85, split: n}
		if err := x.post(t.Context(), x.group(docs, nil), 1); err != nil {
			t.Fatal(err)
		}
		for d := range docs {
			x.match(d, 0, d)
		}
		if compared := x.compared.Load(); compared > 5*n {
			t.Errorf("with %d values a field, %d pairs were compared", values, compared)
		}
	}
}

func TestEqualNumericRowsAreCopies(t *testing.T) {
	row := func(x float64) corpora.Document {
		return corpora.Document{Vector: []corpora.Component{{Index: 1, Value: x}}}
	}
	copies, err := Find(t.Context(), []corpora.Document{row(1), row(2), {}, {}, row(2)}, nil, 0.8, 1)
	if want := []Copy{{Doc: 4, Of: 1, Similarity: 1, Exact: true}}; err != nil || !slices.Equal(copies.Duplicates, want) {
		t.Errorf("got %+v, error %v", copies, err)
	}
}

func corpus(t *testing.T, name string) (docs []corpora.Document) {
	t.Helper()
	if testing.Short() {
		t.Skip("reads a corpus")
	}
	for d, err := range corpora.Open(testenv.Shared(t, "corpora/"+name)) {
		if err != nil {
			t.Fatal(err)
		}
		docs = append(docs, d)
	}
	return docs
}

func Test123IMDBTestTextsOccurInTrain(t *testing.T) {
	copies, err := Find(t.Context(), corpus(t, "imdb/train.jsonl.gz"), corpus(t, "imdb/test.jsonl.gz"), 0.8, 0)
	if exact := slices.DeleteFunc(copies.InData, func(c Copy) bool { return !c.Exact }); err != nil || len(exact) != 123 {
		t.Errorf("%d exact leaks, error %v", len(exact), err)
	}
}
