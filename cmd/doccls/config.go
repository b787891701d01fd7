package main

import (
	"errors"

	"github.com/spf13/cobra"
)

// applyConfig sets the flags of cmd that are not yet Changed from the file at path.
func applyConfig(*cobra.Command, string) (data []string, err error) {
	return nil, errors.ErrUnsupported
}
