package copies

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"golang.org/x/text/unicode/norm"
	"pgregory.net/rapid"

	"github.com/doccls/doccls/internal/document"
)

func TestLinksJoinQuotationsAndNotSharedFooters(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 1))
	prose := func(words int) (text string) {
		for range words {
			text += fmt.Sprintf("%x ", random.IntN(1<<16))
		}
		return text
	}
	const pairs = 100
	footer, texts := prose(20), make([]string, 2*pairs)
	for i := range pairs {
		original := prose(10 + 3*i)
		texts[i], texts[pairs+i] = original+footer, prose(5+i)+"\n> "+strings.ReplaceAll(original, " ", "\n> ")+footer
	}
	links := Links(texts, 1)
	if slices.ContainsFunc(links, func(l Link) bool { return l.B != l.A+pairs }) || len(links) < 0.95*pairs || !slices.Equal(links, Links(texts, 3)) {
		t.Errorf("got %d links: %v", len(links), links)
	}
}

func TestComposedEqualsNFC(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		pieces := rapid.SampledFrom([]string{"a", "plain words ", "é", "\u02ff", "\u0300", "\u0301", "\u212b", "\u1100\u1161", "\xcc", "\x80"})
		if text := strings.Join(rapid.SliceOf(pieces).Draw(t, "pieces"), ""); composed(text) != norm.NFC.String(text) {
			t.Fatalf("%+q becomes %+q", text, composed(text))
		}
	})
}

func TestEarlierHoldersEqualThoseOfAPlainSearch(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		window := rapid.SampledFrom([]uint32{0, 1, 1 << 11, 1<<11 + 1, 1 << 22, 1<<32 - 1})
		sets := rapid.SliceOfN(rapid.SliceOfDistinct(window, rapid.ID), 0, 3*MostLinked).Draw(t, "samples")
		all, holders := make([]sample, len(sets)), map[uint32][]int32{}
		for i, set := range sets {
			all[i].hashes = slices.Sorted(slices.Values(set))
			for _, hash := range set {
				holders[hash] = append(holders[hash], int32(i))
			}
		}
		for i, got := range earlierHolders(all) {
			rare := slices.DeleteFunc(slices.Sorted(slices.Values(sets[i])), func(hash uint32) bool { return len(holders[hash]) > MostLinked })
			var want []int32
			for _, hash := range rare {
				want = append(want, holders[hash][:slices.Index(holders[hash], int32(i))]...)
			}
			if slices.Sort(want); !slices.Equal(slices.Sorted(slices.Values(got)), want) || !slices.Equal(all[i].hashes, rare) {
				t.Fatalf("text %d keeps %v and has the holders %v, want %v and %v", i, all[i].hashes, got, rare, want)
			}
		}
	})
}

func TestASketchOfManyDocumentsTellsOfAFairSample(t *testing.T) {
	var halves [2]Sketch
	const n = 5 * MostPrints
	for i := range n {
		halves[i%2].Add(Fingerprint(&document.Document{Text: fmt.Sprint(i)}))
	}
	halves[0].Merge(halves[1])
	s, told := halves[0].Trimmed(MostPrints), 0
	for i := range 2 * n {
		holds, tells := s.Holds(&document.Document{Text: fmt.Sprint(i)})
		if tells && i < n && !holds {
			t.Fatalf("document %d is forgotten", i)
		}
		if tells && !holds {
			told++
		}
	}
	if len(s.Prints) != MostPrints || told < MostPrints*95/100 || told > MostPrints*105/100 {
		t.Errorf("%d prints tell of %d new documents", len(s.Prints), told)
	}
}
