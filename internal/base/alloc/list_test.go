package alloc

import (
	"slices"
	"testing"
)

func TestListEqualsAppending(t *testing.T) {
	var list List[int]
	for _, n := range []int{0, 1, blockLength - 1, blockLength, blockLength + 1, 40 * blockLength, 2} {
		var want []int
		for i := range n {
			list.Add(n - i)
			want = append(want, n-i)
		}
		if length, got := list.Len(), list.Take(); length != n || !slices.Equal(got, want) {
			t.Errorf("%d elements: the length is %d, and %d come back or differ", n, length, len(got))
		}
	}
}
