package ngram

import (
	"cmp"
	"maps"
	"runtime"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/doccls/doccls/internal/feature/grams"
	"github.com/doccls/doccls/tokenize"
)

// wholeGrams is the plain twin of reading in pieces: it cuts the text at once.
func wholeGrams(s Spec, text string) []Gram {
	var units []Gram
	switch source := s.source(); {
	case s.Revcomp:
		reverse := appendChars(nil, source.Rules, text, 0, grams.Complement)
		slices.Reverse(reverse)
		units = slices.Concat(appendChars(nil, source.Rules, text, 0, grams.AsDNA), []Gram{{Hash: grams.Break}}, reverse)
	case s.Unit == Chars && !s.InWord:
		units = appendChars(nil, source.Rules, text, 0, func(r rune) rune { return r })
	default:
		units = appendWords(nil, source, text, 0)
	}
	var all []Gram
	s.roll(units, len(units), func(g Gram) bool {
		all = append(all, g)
		return true
	})
	return all
}

// firstPiece is the length of a piece of a text that may be cut anywhere.
var firstPiece = func() int {
	for _, piece := range (grams.Source{}).Pieces(strings.Repeat(" ", 1<<20)) {
		return len(piece)
	}
	return 0
}()

// longTexts have all that folds, joins or breaks round the ends of their pieces.
var longTexts = rapid.Custom(func(t *rapid.T) string {
	seams := rapid.SliceOfN(rapid.SampledFrom([]string{
		"a", "U", "g", "1", " ", "  ", "\r\n", "\u00a0", ".", ",", "'", "_", "<", "#", "-", "\u0338", "\u0301", "\u200d", "\u00ad",
		"İ", "ß", "½", "´", "中", "カ", "。", "、", "ก", "😀", "\xff", "\xe3\x80",
	}), 8, 24)
	var text strings.Builder
	for piece := range rapid.IntRange(1, 2).Draw(t, "cuts") {
		filler := max(0, (piece+1)*firstPiece-text.Len()-rapid.IntRange(0, 12).Draw(t, "early"))
		text.WriteString(strings.Repeat(" ", filler)) // It is quick to read, and leaves pieces with few symbols.
		text.WriteString(strings.Join(seams.Draw(t, "seam"), ""))
	}
	return text.String()
})

func TestReadingInPiecesEqualsReadingWhole(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		for range 2 {
			s, text := specs.Draw(t, "spec"), longTexts.Draw(t, "text")
			s.Rules, s.Case = tokenize.Rules(rapid.IntRange(0, 2).Draw(t, "rules")), rapid.Bool().Draw(t, "case")
			s.Revcomp = s.Unit == Chars && !s.InWord && rapid.Bool().Draw(t, "revcomp")
			want := wholeGrams(s, text)
			if got := slices.Collect(s.Grams(text)); !slices.Equal(got, want) {
				t.Fatalf("got the occurrences %v, want %v", got, want)
			}
			counts := make(map[uint64]float64)
			for _, g := range want {
				counts[g.Hash]++
			}
			v := s.Count(text)
			if !slices.Equal(v.Hashes, slices.SortedFunc(maps.Keys(counts), cmp.Compare)) {
				t.Fatalf("counted %d n-grams, want %d", len(v.Hashes), len(counts))
			}
			for i, h := range v.Hashes {
				if v.Values[i] != counts[h] {
					t.Fatalf("counted %v of an n-gram, want %v", v.Values[i], counts[h])
				}
			}
		}
	})
}

func TestCountingAllocatesLessThanALongTextOfFewNGrams(t *testing.T) {
	for _, c := range []struct {
		spec Spec
		unit string
	}{
		{Spec{Min: 1, Max: 3}, "the cat sat "},
		{Spec{Min: 1, Max: 3}, "the/cat/sat/"},
		{Spec{Unit: Chars, Min: 2, Max: 3, InWord: true}, "the cat sat "},
		{Spec{Unit: Chars, Min: 4, Max: 4}, "acgttgca"},
	} {
		text := strings.Repeat(c.unit, 4<<20/len(c.unit))
		var before, after runtime.MemStats
		runtime.ReadMemStats(&before)
		v := c.spec.Count(text)
		runtime.ReadMemStats(&after)
		if took := after.TotalAlloc - before.TotalAlloc; len(v.Hashes) == 0 || took > uint64(len(text)) {
			t.Errorf("%+v: %d n-grams of %q took %d bytes", c.spec, len(v.Hashes), c.unit, took)
		}
	}
}
