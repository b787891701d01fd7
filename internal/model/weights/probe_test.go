package weights

import (
	"maps"
	"slices"
	"testing"

	"pgregory.net/rapid"
)

func TestAProbeEqualsItsPlainTwin(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		p := newPlainModel(t, "words(1)", rapid.IntRange(1, 2).Draw(t, "machines"), rapid.Uint64().Draw(t, "seed"))
		table := &p.pack(t, Compression{Lossy: true}, 1).tables[0]
		known := rapid.SampledFrom(slices.Sorted(maps.Keys(p.features[0])))
		hashes := rapid.SliceOfN(rapid.OneOf(known, known, rapid.Uint64()), rapid.IntRange(0, 130).Draw(t, "least"), 150).Draw(t, "hashes")
		marks := rapid.SliceOfN(rapid.Uint64(), len(table.slots)/64+1, len(table.slots)/64+1).Draw(t, "marks")
		var got probe
		got.lookUp(table, hashes, slices.Clone(marks), rapid.Bool().Draw(t, "marking"))
		list := func() []uint32 { return make([]uint32, len(hashes)) }
		want := probe{table: table, hashes: hashes, marks: marks, marking: got.marking, slots: list(), found: list(), payloads: list()}
		n := want.runPlain()
		if got.matches != want.matches || !slices.Equal(got.marks, marks) || !slices.Equal(got.slots, want.slots) ||
			!slices.Equal(got.found, want.found[:n]) || !slices.Equal(got.payloads, want.payloads[:n]) {
			t.Fatalf("got %v, want %v", got, want)
		}
	})
}
