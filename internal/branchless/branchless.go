// Package branchless turns conditions into numbers, for hot loops in which the
// processor could not predict a branch.
package branchless

// One returns 1 if b holds, and otherwise 0. It compiles to one instruction.
func One[T int | uint32 | uint64](b bool) T {
	if b {
		return 1
	}
	return 0
}
