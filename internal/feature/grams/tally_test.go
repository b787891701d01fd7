package grams

import (
	"slices"
	"testing"

	"pgregory.net/rapid"
)

func TestTallyCountsAsAMapDoes(t *testing.T) {
	hashes := rapid.SliceOf(rapid.OneOf(rapid.Uint64Range(0, 20), rapid.Uint64()))
	var tally Tally // used again and again, as a Counter's is
	rapid.Check(t, func(t *rapid.T) {
		tally.Reset()
		var order []uint64
		want := map[uint64]uint32{}
		for _, added := range rapid.SliceOf(hashes).Draw(t, "additions") {
			var times []uint32
			if rapid.Bool().Draw(t, "weighted") {
				times = rapid.SliceOfN(rapid.Uint32Range(1, 9), len(added), len(added)).Draw(t, "times")
			}
			tally.Add(added, times)
			for i, h := range added {
				if want[h] == 0 {
					order = append(order, h)
				}
				if times == nil {
					want[h]++
				} else {
					want[h] += times[i]
				}
			}
		}
		if !slices.Equal(tally.Hashes, order) {
			t.Fatalf("got the hashes %v, want %v", tally.Hashes, order)
		}
		asked := append(hashes.Draw(t, "asked"), order...)
		counts, numbers := append([]uint32{0}, tally.Counts...), make([]uint32, len(asked))
		for _, table := range []*Tally{&tally, Numbering(order)} {
			table.Find(numbers, asked)
			for i, n := range numbers {
				if counts[n] != want[asked[i]] {
					t.Fatalf("%d is counted %d times, want %d", asked[i], counts[n], want[asked[i]])
				}
			}
		}
	})
}

func TestTallyGrowsWithTheDistinctHashesOnly(t *testing.T) {
	const distinct, rounds = batch + 7, 20
	var hashes []uint64
	var times []uint32
	for i := range distinct * rounds {
		hashes, times = append(hashes, uint64(i%distinct)), append(times, uint32(i%distinct))
	}
	var tally Tally
	tally.Add(hashes, times)
	if len(tally.Hashes) != distinct || cap(tally.Hashes) > 4*distinct || len(tally.slots) > 8*distinct {
		t.Fatalf("%d hashes have room for %d, and %d slots", len(tally.Hashes), cap(tally.Hashes), len(tally.slots))
	}
	for i, count := range tally.Counts {
		if int(count) != i*rounds {
			t.Fatalf("hash %d is counted %d times, want %d", i, count, i*rounds)
		}
	}
}
