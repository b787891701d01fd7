//go:build !linux

package alloc

func populate([]byte) bool { return false }
