//go:build !linux

package atomicfile

import (
	"errors"
	"os"
)

// Only Linux has files without a name.

func createUnnamed(string, os.FileMode) *os.File { return nil }

func nameUnnamed(*os.File, string) error { return errors.ErrUnsupported }
