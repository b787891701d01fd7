//go:build !linux

package bulk

func populate([]byte) bool { return false }
