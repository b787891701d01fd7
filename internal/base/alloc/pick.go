package alloc

// Pick returns a new slice of the elements at some positions, in that order.
func Pick[T any](all []T, positions []int) []T {
	picked := make([]T, len(positions))
	for i, at := range positions {
		picked[i] = all[at]
	}
	return picked
}
