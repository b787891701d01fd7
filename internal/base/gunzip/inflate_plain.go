//go:build !amd64 || purego

package gunzip

var hasAssembly = false

func (z *Reader) headStart(uint) (valid bool) { return true }
