package perfecthash

import (
	"math/rand/v2"
	"testing"

	"pgregory.net/rapid"
)

func checkDistinct(t interface{ Fatalf(string, ...any) }, keys []uint64) Index {
	x, owners := Build(keys), make(map[int]uint64)
	for _, k := range keys {
		slot := x.Slot(k)
		if other, taken := owners[slot]; taken && other != k || slot >= x.Slots {
			t.Fatalf("keys %#x and %#x get slot %d of %d", k, other, slot, x.Slots)
		}
		owners[slot] = k
	}
	return x
}

// rapid favours small and repeated numbers, which crowd one bucket.
func TestAnyKeysGetDistinctSlots(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) { checkDistinct(t, rapid.SliceOfN(rapid.Uint64(), 0, 100).Draw(t, "keys")) })
}

func TestMixedKeysTakeThePredictedRoom(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	for _, n := range []int{0, 1, 2, 7, 100, 200_000} {
		keys := make([]uint64, n)
		for i := range keys {
			keys[i] = random.Uint64()
		}
		x := checkDistinct(t, keys)
		if pilots, slots := Size(n); len(x.Pilots) != pilots || x.Slots != slots {
			t.Errorf("%d keys take %d pilots and %d slots, want %d and %d", n, len(x.Pilots), x.Slots, pilots, slots)
		}
	}
}
