package alloc

import (
	"slices"
	"testing"
)

func TestMakeOnEqualsMake(t *testing.T) {
	type odd [3]uint32 // some lie across two strides
	const size = 12
	for _, threads := range []int{1, 3} {
		for _, n := range []int{0, 1, large / size, large/size + 1, stride/size + 1, 3 * stride / size} {
			if got := MakeOn[odd](threads, n); !slices.Equal(got, make([]odd, n)) {
				t.Errorf("%d threads, %d elements: %d come back, or some are not zero", threads, n, len(got))
			}
		}
	}
}
