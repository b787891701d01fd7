//go:build !linux

package filing

// openForWriting cannot be asked here.
func openForWriting(string) bool { return false }
