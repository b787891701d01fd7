//go:build !purego

package gunzip

import "golang.org/x/sys/cpu"

var hasAssembly = cpu.X86.HasBMI2

// headStart does what inflate does, but stops short of a literal or length code
// that is the block's end or is not valid. It reports whether all distances were.
func (z *Reader) headStart(limit uint) (valid bool) {
	return !hasAssembly || inflateBMI2(z, limit)
}

//go:noescape
func inflateBMI2(z *Reader, limit uint) (valid bool)
