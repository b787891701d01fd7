package sparsekernel_test

import (
	"fmt"
	"math"
	"math/bits"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/doccls/doccls/corpora"
	"github.com/doccls/doccls/internal/feature/grams"
	"github.com/doccls/doccls/sparsekernel"
)

var sequences = rapid.Custom(func(t *rapid.T) string {
	alphabet := rapid.SampledFrom([]string{"acgt", "aT", "ACGUnry", "aéc猫"}).Draw(t, "alphabet")
	return rapid.StringOfN(rapid.RuneFrom([]rune(alphabet)), 0, 45, -1).Draw(t, "sequence")
})

func reverseComplement(s string) string {
	paired := []rune(strings.NewReplacer("a", "t", "t", "a", "u", "a", "c", "g", "g", "c", "r", "y", "y", "r").Replace(strings.ToLower(s)))
	slices.Reverse(paired)
	return string(paired)
}

// enumerate counts a text's windows, written with _ where a mask ignores them.
func enumerate(text string, g int, masks []grams.Mask, revcomp bool) map[string]float64 {
	strands := []string{strings.ToLower(text)}
	if revcomp {
		strands = []string{strings.ReplaceAll(strands[0], "u", "t"), reverseComplement(text)}
	}
	counts := map[string]float64{}
	for _, strand := range strands {
		for letters := []rune(strand); len(letters) >= g; letters = letters[1:] {
			for _, mask := range masks {
				window := slices.Clone(letters[:g])
				for i := range window {
					if mask>>i&1 == 1 {
						window[i] = '_'
					}
				}
				counts[string(window)]++
			}
		}
	}
	return counts
}

func dot(x, y map[string]float64) (sum float64) {
	for feature, v := range x {
		sum += v * y[feature]
	}
	return sum
}

func TestGappedEqualsExplicitEnumeration(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		// Up to g = 6 the features are listed, and beyond that mostly not.
		g := rapid.SampledFrom([]int{1, 2, 3, 5, 8, 9, 10, 11}).Draw(t, "g")
		m, revcomp := rapid.IntRange(0, g-1).Draw(t, "m"), rapid.Bool().Draw(t, "revcomp")
		var masks []grams.Mask
		for mask := range uint(1) << g {
			if bits.OnesCount(mask) == m {
				masks = append(masks, grams.Mask(mask))
			}
		}
		x, y := sequences.Draw(t, "x"), sequences.Draw(t, "y")
		want := dot(enumerate(x, g, masks, revcomp), enumerate(y, g, masks, revcomp))
		for _, more := range []string{"", ", samples=1000"} {
			source := fmt.Sprintf("gapped(%d, %d, revcomp=%v%s)", g, m, revcomp, more)
			if got := must(value(source, x, y)); got != want {
				t.Fatalf("%s is %v, want %v", source, got, want)
			}
		}
	})
}

func TestSampledGappedEqualsEnumerationOfItsMasks(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		g := rapid.IntRange(4, 20).Draw(t, "g")
		m, n := rapid.IntRange(g/2, g-1).Draw(t, "m"), rapid.IntRange(1, 30).Draw(t, "samples")
		seed, revcomp := rapid.IntRange(0, 9).Draw(t, "seed"), rapid.Bool().Draw(t, "revcomp")
		masks := grams.SampleMasks(g, m, n, uint64(seed))
		distinct := slices.Compact(slices.Sorted(slices.Values(masks)))
		wrong := func(mask grams.Mask) bool { return bits.OnesCount64(uint64(mask)) != m || mask>>g != 0 }
		if float64(len(distinct)) != min(float64(n), grams.Choices(g, m)) || slices.ContainsFunc(masks, wrong) {
			t.Fatalf("the masks are %b", masks)
		}
		x, y := sequences.Draw(t, "x"), sequences.Draw(t, "y")
		source := fmt.Sprintf("gapped(%d, %d, revcomp=%v, samples=%d, seed=%d)", g, m, revcomp, n, seed)
		if got, want := must(value(source, x, y)), dot(enumerate(x, g, masks, revcomp), enumerate(y, g, masks, revcomp)); got != want {
			t.Fatalf("%s is %v, want %v", source, got, want)
		}
	})
}

func TestGappedWithWeightsBeyondSixteenBits(t *testing.T) {
	// Equal windows agree under all C(24, 12) choices, and those one apart under C(23, 11).
	x := strings.Repeat("acg", 8)
	if got := must(value("gapped(24, 12)", x, x[:23]+"t")); got != 1352078 {
		t.Errorf("got %v", got)
	}
}

func TestRevcompCharsEqualExplicitEnumeration(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		x, y := sequences.Draw(t, "x"), sequences.Draw(t, "y")
		var want float64
		for n := 2; n <= 4; n++ {
			want += dot(enumerate(x, n, []grams.Mask{0}, true), enumerate(y, n, []grams.Mask{0}, true))
		}
		if got := must(value("chars(2..4, revcomp=true)", x, y)); got != want {
			t.Fatalf("got %v, want %v", got, want)
		}
	})
}

func TestRevcompMakesAStrandEqualItsReverseComplement(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		x, y := sequences.Draw(t, "x"), sequences.Draw(t, "y")
		for _, start := range []string{"chars(1..3", "gapped(5, 2", "gapped(10, 5", "gapped(10, 5, samples=3"} {
			source := start + ", revcomp=true)"
			if got, want := must(value(source, reverseComplement(x), y)), must(value(source, x, y)); got != want {
				t.Fatalf("%s is %v on one strand and %v on the other", source, want, got)
			}
		}
	})
}

func TestIntersectionEqualsExplicitEnumeration(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		x, y := sequences.Draw(t, "x"), sequences.Draw(t, "y")
		minima := func(n int, normalised bool) (sum float64) {
			a, b := enumerate(x, n, []grams.Mask{0}, false), enumerate(y, n, []grams.Mask{0}, false)
			la, lb := 1.0, 1.0
			if normalised {
				la, lb = math.Sqrt(dot(a, a)), math.Sqrt(max(1, dot(b, b)))
			}
			for feature, v := range a {
				sum += min(v/la, b[feature]/lb)
			}
			return sum
		}
		for source, want := range map[string]float64{
			"intersection(chars(1..2))":                 minima(1, false) + minima(2, false),
			"intersection(norm(chars(2)) + 4*chars(3))": minima(2, true) + 2*minima(3, false),
		} {
			if got := must(value(source, x, y)); !(math.Abs(got-want) <= 1e-12*want) {
				t.Fatalf("%s is %v, want %v", source, got, want)
			}
		}
	})
}

// So many documents bring the index's columns and bitmaps into use.
func TestIntersectionRowsFromALargeIndexEqualPairwiseValues(t *testing.T) {
	docs := make([]corpora.Document, 1500)
	for i := range docs {
		docs[i].Text = strings.Repeat("all ", 1+i%3) + fmt.Sprintf("tenth%d w%d w%d", i%10, i%400, i%7)
	}
	k := must(must(sparsekernel.Parse("intersection(words(1))")).Kernel())
	query := corpora.Document{Text: "all all tenth3 tenth3 w3 w3 w3 w77"}
	row := must(must(sparsekernel.NewIndex(background, k, docs, defaults)).Row(background, query))
	for j, doc := range docs {
		if want := must(k.Eval(query, doc)); row[j] != want {
			t.Fatalf("entry %d is %v, want %v", j, row[j], want)
		}
	}
}

func TestIntersectionRefusesWhatIsNotCounts(t *testing.T) {
	for _, source := range []string{"linear", "words(1) * words(2)", "gapped(11, 4)", "gaussian(words(1))"} {
		_, parsed := sparsekernel.Parse("intersection(" + source + ")")
		_, combined := sparsekernel.Intersection(must(must(sparsekernel.Parse(source)).Kernel())).Eval(corpora.Document{}, corpora.Document{})
		for _, err := range []error{parsed, combined} {
			if err == nil || !strings.Contains(err.Error(), "compares counts of n-grams") {
				t.Errorf("%s: %v", source, err)
			}
		}
	}
}

func TestCaseKeepsCapitalsApart(t *testing.T) {
	for _, c := range []struct {
		source, x, y string
		want         float64
	}{
		{"words(1)", "The cat, the ÉTÉ", "the été", 3},
		{"words(1, case=true)", "The cat, the ÉTÉ", "the été", 1},
		{"words(1, case=true)", "It’s E\u0301te\u0301", "It's Été", 2},
		{"chars(2, case=true)", "Abc", "abc", 1},
		{"chars(2, case=true)", "Ébc", "ébc", 1},
		{"chars(2, inword=true, case=true)", "Ab", "ab", 1},
	} {
		if got := must(value(c.source, c.x, c.y)); got != c.want {
			t.Errorf("%s on %q and %q is %v, want %v", c.source, c.x, c.y, got, c.want)
		}
	}
}
