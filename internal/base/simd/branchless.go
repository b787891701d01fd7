package simd

// One returns 1 if b holds, and otherwise 0. It compiles to one instruction,
// for hot loops in which the processor could not predict a branch.
func One[T int | uint32 | uint64 | float64](b bool) T {
	if b {
		return 1
	}
	return 0
}
