package main

import (
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"github.com/doccls/doccls/classifier"
	"github.com/doccls/doccls/config"
	"github.com/doccls/doccls/corpora"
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

func TestEveryFlagOfTrainAndSortIsAConfigKey(t *testing.T) {
	keys, root := flagKeys("", config.File{}), newRootCommand(newApp(nil, io.Discard, io.Discard))
	for _, name := range []string{"train", "sort"} {
		verb, _, err := root.Find([]string{name})
		noError(t, err)
		check := func(flag *pflag.Flag) {
			i := slices.IndexFunc(keys, func(k configValue) bool { return k.flag == flag.Name && (k.verb == "" || k.verb == name) })
			if i < 0 && flag.Name != "config" {
				t.Errorf("%s --%s has no key; add a field to config.File, and run go test ./config -update", name, flag.Name)
			}
		}
		verb.LocalFlags().VisitAll(check)
		verb.InheritedFlags().VisitAll(check)
	}
}

func TestARefusalNamesTheFlagAlsoWhenItIsQuotedInAnother(t *testing.T) {
	dir := t.TempDir()
	table := filepath.Join(dir, "long.csv")
	if err := os.WriteFile(table, []byte("text,label\ntoo long,a\n"), 0o600); err != nil {
		t.Fatal(err)
	}
	reader := corpora.Reader{MaxText: 3, SkipBadRows: true, Unlabelled: true}
	_, err := classifier.Train(t.Context(), reader.Open(table), classifier.Options{})
	if err == nil || !strings.HasSuffix(err.Error(), "Reader.MaxText") || !strings.HasSuffix(setting.WithFlags(err), "--max-text") {
		t.Errorf("got %v", err)
	}
}
