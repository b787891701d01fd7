package main

import (
	"github.com/spf13/pflag"

	"github.com/doccls/doccls/corpora"
)

// formatFlags are the flags for heavy file formats. They are part of [dataFlags].
type formatFlags struct{}

func (*formatFlags) register(*pflag.FlagSet) {}

// plug sets reader.Formats.
func (*formatFlags) plug(*app, *corpora.Reader) error { return nil }
