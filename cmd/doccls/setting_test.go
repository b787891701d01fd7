package main

import (
	"io"
	"slices"
	"strings"
	"testing"

	"github.com/spf13/cobra"

	"github.com/doccls/doccls/internal/base/setting"
)

func TestEverySettingIsAFlag(t *testing.T) {
	verbs := newRootCommand(newApp(nil, io.Discard, io.Discard)).Commands()
	for _, s := range setting.All {
		name := strings.TrimPrefix(s.Flag(), "--")
		if !slices.ContainsFunc(verbs, func(verb *cobra.Command) bool { return verb.Flag(name) != nil }) {
			t.Errorf("no verb has %s, the flag of %v", s.Flag(), s)
		}
	}
}
