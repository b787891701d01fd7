package main

import (
	"io"
	"slices"
	"strings"
	"testing"

	"github.com/spf13/cobra"

	"github.com/doccls/doccls/config"
	"github.com/doccls/doccls/internal/base/setting"
)

func someVerbHas(flag string) bool {
	verbs := newRootCommand(newApp(nil, io.Discard, io.Discard)).Commands()
	return slices.ContainsFunc(verbs, func(verb *cobra.Command) bool { return verb.Flag(flag) != nil })
}

func TestEverySettingIsAFlag(t *testing.T) {
	for _, s := range setting.All {
		if !someVerbHas(strings.TrimPrefix(s.Flag(), "--")) {
			t.Errorf("no verb has %s, the flag of %v", s.Flag(), s)
		}
	}
}

func TestEveryConfigKeyIsAFlagOrSaysThatItIsNone(t *testing.T) {
	for _, key := range slices.Concat(flagKeys("", config.File{}), flagKeys("data.", config.Data{})) {
		if !someVerbHas(key.flag) {
			t.Errorf(`no verb has --%s; add it, or tag %s with flag:"-"`, key.flag, key.key)
		}
	}
}
