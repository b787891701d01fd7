package alloc

import (
	"slices"
	"testing"
)

func TestMakeGivesZeros(t *testing.T) {
	type odd [3]uint32 // some lie across two strides
	const size = 12
	for _, n := range []int{0, 1, large / size, large/size + 1, stride/size + 1, 3 * stride / size} {
		if got := Make[odd](n); !slices.Equal(got, make([]odd, n)) {
			t.Errorf("%d elements: %d come back, or some are not zero", n, len(got))
		}
	}
}
