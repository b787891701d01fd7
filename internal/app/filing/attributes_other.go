//go:build !linux && !darwin

package filing

import "os"

func copyAttributes(_, _ *os.File) {}
